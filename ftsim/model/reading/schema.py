"""Raw tables to attrs values and back, with errors that name the file, the key and the remedy."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import cache
from types import NoneType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import attrs
from attrs import frozen

from ftsim.model.reading.formula import Formula, Number
from ftsim.model.reading.names import find, plain
from ftsim.model.reading.place import KeyPath, Place

MOST_CHARACTERS = 2000
TABLES = (dict, frozendict)
_OTHER_WORDS = {
    "cost": "points",
    "price": "points",
    "weight": "mass",
    "to-hit": "hit",
    "explode": "reroll_on",
    "explodes": "reroll_on",
    "explode-on": "reroll_on",
    "keep": "best",
    "best-of": "best",
    "max-range": "range",
    "reach": "range",
    "heading": "course",
    "minefield": "mines",
    "minefields": "mines",
    **dict.fromkeys(("asteroid", "asteroids", "dust", "nebula", "meteors", "debris"), "terrain"),
    "position": "at",
    "ammo": "shots",
    "shields": "screens",
}


@frozen
class Between:
    """Marks the least and the most that a number may be."""

    low: float
    high: float

    def check(self, value: Number, place: Place) -> None:
        if not self.low <= value <= self.high:
            limit = f"least {self.low:g}" if value < self.low else f"most {self.high:g}"
            raise place.error(f"comes to {float(value):g}, but must be at {limit}.")


@frozen
class Reads:
    """Marks the facts that a formula may read, and what a list in its place is listed by."""

    names: tuple[str, ...]
    listed_by: str = ""
    words: tuple[tuple[str, str], ...] = ()
    """Words that stand for a formula, such as "half"."""
    limits: Between | None = None


Name = Annotated[str, plain]
"""A name that is kept in its plain form."""
Count = Annotated[int, Between(0, 1000)]
Distance = Annotated[float, Between(0, 500)]
SHARE, NOT_NEGATIVE = Between(0, 1), Between(0, math.inf)


def structure[T](raw: Any, kind: type[T], place: Place) -> T:
    value: T = _convert(raw, kind, place)
    return value


@cache
def keys_of(kind: type) -> dict[str, attrs.Attribute[Any]]:
    """A class's fields by their keys in a file: `class_` is written `class`.

    A field that is left out of comparisons, such as `place`, is no key.
    """
    fields = attrs.fields(attrs.resolve_types(kind, include_extras=True))
    return {field.name.rstrip("_"): field for field in fields if field.eq}


def kind_at(kind: Any, path: KeyPath) -> Any:
    """The type of the value at `path` within a table of this kind, or None if there is none."""
    while get_origin(kind) is Union:
        kind = [member for member in get_args(kind) if member is not NoneType][-1]
    if not path:
        return kind
    if get_origin(kind) in (*TABLES, tuple):
        return kind_at(get_args(kind)[get_origin(kind) in TABLES], path[1:])
    key = find(str(path[0]), keys_of(kind)) if is_table(kind) else None
    return None if key is None else kind_at(keys_of(kind)[key].type, path[1:])


def is_table(kind: Any) -> bool:
    """Whether a file writes it as a table of fixed keys."""
    return isinstance(kind, type) and attrs.has(kind) and kind is not Formula


def unstructure(value: Any, defaults: bool = False) -> Any:
    """What a file would hold for `value`. Defaults are left out unless they are asked for."""
    if isinstance(value, Formula):
        return value.as_written()
    if attrs.has(type(value)):
        kind: type = type(value)
        held = ((key, f, getattr(value, f.name)) for key, f in keys_of(kind).items())
        return {
            key: unstructure(item, defaults)
            for key, field, item in held
            if item != {} and (item is not None if defaults else item != field.default)
        }
    if isinstance(value, Mapping):
        return {key: unstructure(item, defaults) for key, item in value.items()}
    return [unstructure(item, defaults) for item in value] if isinstance(value, tuple) else value


def formulas_in(value: Any, reads: Reads | None = None) -> Iterator[tuple[Formula, Reads]]:
    """Every formula anywhere inside `value`, with what it may read."""
    if isinstance(value, Formula):
        assert reads is not None
        yield value, reads
    elif isinstance(value, TABLES):
        for item in value.values():
            yield from formulas_in(item, reads)
    elif attrs.has(type(value)):
        kind: type = type(value)
        for name, inner in _formula_fields(kind):
            if (item := getattr(value, name)) and not isinstance(item, int | str | tuple):
                yield from formulas_in(item, inner)


def every_formula(*values: Any) -> frozenset[Formula]:
    """Those that are among these values, or inside them."""
    found = formulas_in(frozendict(enumerate(values)), Reads(()))
    return frozenset(formula for formula, _ in found)


def names_read(*values: Any) -> frozenset[str]:
    return frozenset[str]().union(*(formula.names for formula in every_formula(*values)))


@cache
def _formula_fields(kind: type) -> list[tuple[str, Reads | None]]:
    return [(field.name, _reads_in(field.type)) for field in keys_of(kind).values()]


def _reads_in(kind: Any) -> Reads | None:
    if isinstance(kind, Reads):
        return kind
    return next(filter(None, map(_reads_in, get_args(kind))), None)


def _wrong(raw: Any, wanted: str, place: Place) -> Exception:
    if isinstance(raw, dict | list):
        found = "a table" if isinstance(raw, dict) else "a list"
    elif isinstance(raw, str):
        found = f'the text "{raw[:60]}"'
    else:
        found = "a huge number" if isinstance(raw, int) and abs(raw) > 1e30 else str(raw).lower()
    return place.error(f"must be {wanted}, not {found}.")


def _convert(raw: Any, kind: Any, place: Place) -> Any:
    mark = None
    if get_origin(kind) is Annotated:
        kind, mark = get_args(kind)
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Union:
        if bool in inner and isinstance(raw, str) and str not in inner:
            raise _wrong(raw, "true, false or a number, without quotes", place)
        return _convert(raw, _member_for(raw, inner), place)
    if origin is Literal:
        return place.choose(_convert(raw, str, place), inner, "choice")
    if origin is tuple:
        return _list(raw, inner, place)
    if origin in TABLES:
        return origin(_named(raw, inner[0], inner[1], place))
    if kind is Formula:
        assert isinstance(mark, Reads)
        return _formula(raw, mark, place)
    if attrs.has(kind):
        return _table(raw, kind, place)
    if kind in (int, float):
        return checked_number(raw, kind, mark or Between(-1e6, 1e6), place)
    if kind is bool and not isinstance(raw, bool):
        raise _wrong(raw, "true or false, without quotes", place)
    if kind is str:
        if not isinstance(raw, str):
            raise _wrong(raw, "text in quotes", place)
        if len(raw) > MOST_CHARACTERS:
            raise place.error(f"is over the limit of {MOST_CHARACTERS:,} characters.")
        return plain(raw) if mark else raw.strip()
    return raw


def _member_for(raw: Any, members: tuple[Any, ...]) -> Any:
    """The member of a union that `raw` is written as, or else the last."""
    options = [member for member in members if member is not NoneType]
    written = tuple if isinstance(raw, list) else frozendict if isinstance(raw, dict) else type(raw)
    return next((o for o in options if (get_origin(o) or o) is written), options[-1])


def checked_number(raw: Any, kind: type, limits: Between, place: Place) -> Any:
    what = "a whole number" if kind is int else "a number"
    wanted = f"{what} from {limits.low:,.10g} to {limits.high:,.10g}"
    if isinstance(raw, bool) or not isinstance(raw, int | float):
        raise _wrong(raw, wanted + (", without quotes" if isinstance(raw, str) else ""), place)
    if not limits.low <= raw <= limits.high or kind(raw) != raw:
        raise _wrong(raw, wanted, place)
    return kind(raw)


def _formula(raw: Any, reads: Reads, place: Place) -> Formula:
    listed = isinstance(raw, list) and bool(raw) and bool(reads.listed_by)
    entries = []
    for entry in raw if listed else [raw]:
        if isinstance(entry, str):
            # Players write a roll that is needed as 4+, and a chance as 40%.
            per_cent = r"\1 / 100" if reads.limits == SHARE and "%" in entry else r"\1"
            text = re.sub(r"^\s*([0-9]+)\s*[+%]\s*$", per_cent, entry)
            words = dict(reads.words)
            if words and (word := text.strip(" .").lower()).isalpha() and word not in reads.names:
                text = words[place.choose(word, words, "choice")]
            entries.append(text)
        elif isinstance(entry, int | float) and abs(entry) < 1e9 and math.isfinite(entry):
            entries.append(str(entry).lower())
        else:
            raise _wrong(entry, "a number or a formula in quotes", place)
    return Formula(tuple(entries), reads.listed_by if listed else "", place=place)


def _list(raw: Any, inner: tuple[Any, ...], place: Place) -> tuple[Any, ...]:
    if inner[-1] is Ellipsis:
        # A lone item stands for a list of one: arcs = "fore".
        if not isinstance(raw, list):
            return (_convert(raw, inner[0], place),)
        inner = inner[:1] * len(raw)
    if not isinstance(raw, list) or len(raw) != len(inner):
        raise _wrong(raw, f"a list of exactly {len(inner)} values in [brackets]", place)
    return tuple(_convert(item, inner[at], place / at) for at, item in enumerate(raw))


def checked_table(raw: Any, place: Place) -> dict[str, Any]:
    """`raw`, which must be a table in which no two keys differ only in spelling."""
    if not isinstance(raw, dict):
        raise _wrong(raw, "a table of key = value pairs", place)
    seen: dict[str, str] = {}
    for key in raw:
        if seen.setdefault(plain(key), key) != key:
            raise (place / key).error(f'is the same key as "{seen[plain(key)]}". Keep one.')
    return raw


def _named(raw: Any, key_kind: Any, item_kind: Any, place: Place) -> dict[str, Any]:
    return {
        _convert(key, key_kind, place): _convert(item, item_kind, place / key)
        for key, item in checked_table(raw, place).items()
    }


def _key_meant(key: str, kind: type, place: Place) -> str:
    fields = keys_of(kind)
    if found := find(key, fields):
        return found
    word = _OTHER_WORDS.get(plain(key), key)
    meant = [name for name in [find(word, fields)] if name] or [
        f"{outer}.{name}"
        for outer, field in fields.items()
        for inner in (field.type, *get_args(field.type))
        if isinstance(inner, type) and attrs.has(inner)
        if get_origin(field.type) in (None, Union)
        if (name := find(word, keys_of(inner)))
    ]
    if meant:
        choices = " or ".join(f'"{name}"' for name in meant[:2])
        raise place.error(f'no key "{key}" here. Did you mean {choices}?')
    return place.choose(key, fields, "key")


def _table(raw: Any, kind: Any, place: Place) -> Any:
    if isinstance(raw, str) and hasattr(kind, "from_word"):
        raw = kind.from_word(raw, place)
    elif type(raw) in (int, float) and hasattr(kind, "from_number"):
        raw = kind.from_number(raw)
    fields = keys_of(kind)
    values: dict[str, Any] = {"place": place} if hasattr(attrs.fields(kind), "place") else {}
    for key, item in checked_table(raw, place).items():
        if plain(key) in getattr(kind, "UNPLAYED_KEYS", ()):
            raise (place / key).error(f"ftsim does not play {key} yet. Leave it out.")
        field = fields.get(key) or fields[_key_meant(key, kind, place / key)]
        values[field.name] = _convert(item, field.type, place / key)
    for key, field in fields.items():
        if field.default is attrs.NOTHING and field.name not in values:
            raise (place / key).error(f"is missing. Add {key} = ...")
    return kind(**values)
