"""Declaring structs, and where each field lies."""

from collections.abc import Callable
from enum import Enum, IntEnum
from functools import cache
from typing import Annotated, Any, NamedTuple, TypeVar, dataclass_transform, get_args, get_origin
from typing import get_type_hints as type_hints

import attrs

WORD = 8


class Region(IntEnum):
    FIXED = 0
    """Never written. Tuples are here too."""
    BATCH = 1
    """One copy serves all the battles of a batch."""
    BATTLE = 2


class _Mark(Enum):
    WIDE = 0
    SECRET = 1
    OWN = 2


Wide = Annotated[int, _Mark.WIDE]
"""A 64-bit number. A plain int has 32."""
# Not `type` statements, which would hide the marks from `layout_of`.
_T = TypeVar("_T")
Secret = Annotated[_T, _Mark.SECRET]
"""A field that does not exist for a doctrine."""
Own = Annotated[_T, _Mark.OWN]
"""A field through which a doctrine may write."""

REGIONS: dict[type, Region] = {}


@dataclass_transform(kw_only_default=True, field_specifiers=(attrs.field,))
def struct[T](region: Region) -> Callable[[type[T]], type[T]]:
    def declare(cls: type[T]) -> type[T]:
        declared = attrs.define(cls, eq=False, repr=False, kw_only=True, slots=False)
        REGIONS[declared] = region
        return declared

    return declare


class Kind(NamedTuple):
    """What a field or a list's item holds."""

    code: str
    """Its format for the struct module. "Q" is a pointer."""
    cls: type | None = None
    item: Kind | None = None
    fixed: bool = False


class Field(NamedTuple):
    offset: int
    kind: Kind
    secret: bool
    own: bool


class Layout(NamedTuple):
    fields: dict[str, Field]
    size: int
    code: str


_SIZES = {"Q": 8, "q": 8, "d": 8, "i": 4, "?": 1}


def kind_of(hint: Any) -> Kind:
    if get_origin(hint) is Annotated:
        return Kind("q") if _Mark.WIDE in hint.__metadata__ else kind_of(get_args(hint)[0])
    if get_origin(hint) in (list, tuple):
        item = kind_of(get_args(hint)[0])
        # Every item fills a word, so that one stride serves all lists.
        item = Kind("q") if item.code in "i?" else item
        return Kind("Q", item=item, fixed=get_origin(hint) is tuple)
    if hint in REGIONS:
        return Kind("Q", cls=hint, fixed=REGIONS[hint] is Region.FIXED)
    return Kind({float: "d", bool: "?"}.get(hint, "i"))


@cache
def layout_of(cls: type) -> Layout:
    hints = type_hints(cls, include_extras=True)
    kinds = {name: kind_of(hint) for name, hint in hints.items()}
    fields, offset = {}, 0
    # Widest first leaves every field aligned without padding.
    for name in sorted(kinds, key=lambda name: -_SIZES[kinds[name].code]):
        marks = getattr(hints[name], "__metadata__", ())
        fields[name] = Field(offset, kinds[name], _Mark.SECRET in marks, _Mark.OWN in marks)
        offset += _SIZES[kinds[name].code]
    code = "=" + "".join(field.kind.code for field in fields.values())
    return Layout(fields, -(-offset // WORD) * WORD, code)
