"""Reading structs from ordinary Python, under the same rules as compiled code."""

import ctypes
import operator
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any, ClassVar

from ftsim.engine.native.memory.layout import WORD, Field, Kind, layout_of

_C_TYPES: dict[str, Any] = {
    "Q": ctypes.c_uint64,
    "q": ctypes.c_int64,
    "i": ctypes.c_int32,
    "d": ctypes.c_double,
    "?": ctypes.c_bool,
}
READ_ONLY = "is read-only: a doctrine changes the battle only through its orders"


class Handle:
    __slots__ = ("_address",)
    _address: int
    _kind: Kind
    _writable: bool
    _numba_type_: ClassVar[Any]


def _reader(kind: Kind, writable: bool, offset: int) -> Callable[[Handle], Any]:
    """Reads the value that lies this far into a handle's memory."""
    at, find = _C_TYPES[kind.code].from_address, _finder(kind, writable)
    if kind.code == "Q":
        return lambda holder: find(at(holder._address + offset).value)
    return lambda holder: at(holder._address + offset).value


def _write(kind: Kind, address: int, value: Any) -> None:
    value = value._address if kind.code == "Q" else int(value) if kind.code in "qi" else value
    _C_TYPES[kind.code].from_address(address).value = value


class _List(Handle):
    __slots__ = ()

    def __len__(self) -> int:
        return ctypes.c_int64.from_address(self._address).value

    def _item(self, index: int) -> tuple[Kind, int]:
        if not 0 <= operator.index(index) < len(self):
            raise IndexError(f"index {index} is outside a list of {len(self)}")
        assert self._kind.item is not None
        return self._kind.item, self._address + WORD * (2 + int(index))

    def __getitem__(self, index: int) -> Any:
        kind, address = self._item(index)
        value = _C_TYPES[kind.code].from_address(address).value
        return handle(kind, self._writable, value) if kind.code == "Q" else value

    def __setitem__(self, index: int, value: Any) -> None:
        if not self._writable:
            raise TypeError(f"this list {READ_ONLY}")
        _write(*self._item(index), value)

    def __iter__(self) -> Iterator[Any]:
        item = self._kind.item
        assert item is not None
        words = _C_TYPES[item.code] * len(self)
        values: list[Any] = words.from_address(self._address + 2 * WORD)[:]
        return map(_finder(item, self._writable), values) if item.code == "Q" else iter(values)

    def __repr__(self) -> str:
        return repr(list(self))


def _property(name: str, field: Field, writable: bool) -> property:
    def write(self: Handle, value: Any) -> None:
        if not writable:
            raise AttributeError(f"{name} {READ_ONLY}")
        _write(field.kind, self._address + field.offset, value)

    return property(_reader(field.kind, writable or field.own, field.offset), write)


@cache
def _handle_class(kind: Kind, writable: bool) -> type[Handle]:
    members: dict[str, Any] = {"__slots__": (), "_kind": kind, "_writable": writable}
    if kind.cls is None:
        return type("List", (_List,), members)
    fields = {n: f for n, f in layout_of(kind.cls).fields.items() if writable or not f.secret}
    members |= {name: _property(name, field, writable) for name, field in fields.items()}
    numbers = [name for name, field in fields.items() if field.kind.code != "Q"]
    title = kind.cls.__name__
    members["__repr__"] = lambda self: (
        f"{title}({', '.join(f'{name}={getattr(self, name)}' for name in numbers)})"
    )
    return type(title, (Handle,), members)


@cache
def _finder(kind: Kind, writable: bool) -> Callable[[int], Any]:
    @lru_cache(maxsize=1 << 16)
    def find(address: int) -> Any:
        made = _handle_class(kind, writable)()
        made._address = address
        return made

    return find


def handle(kind: Kind, writable: bool, address: int) -> Any:
    """One handle to an address, so that `is` means what it does in compiled code."""
    return _finder(kind, writable)(address)
