"""Reading structs from ordinary Python, under the same rules as compiled code."""

import ctypes
import operator
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from ftsim.engine.memory.layout import WORD, Field, Kind, layout_of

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


def _read(kind: Kind, writable: bool, address: int) -> Any:
    value = _C_TYPES[kind.code].from_address(address).value
    return handle(kind, writable, value) if kind.code == "Q" else value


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
        return _read(kind, self._writable, address)

    def __setitem__(self, index: int, value: Any) -> None:
        if not self._writable:
            raise TypeError(f"this list {READ_ONLY}")
        _write(*self._item(index), value)

    def __iter__(self) -> Iterator[Any]:
        item = self._kind.item
        assert item is not None
        values: list[Any] = (_C_TYPES[item.code] * len(self)).from_address(
            self._address + 2 * WORD
        )[:]
        if item.code != "Q":
            return iter(values)
        return (handle(item, self._writable, address) for address in values)

    def __repr__(self) -> str:
        return repr(list(self))


def _property(name: str, field: Field, writable: bool) -> property:
    inner = writable or field.own

    def write(self: Handle, value: Any) -> None:
        if not writable:
            raise AttributeError(f"{name} {READ_ONLY}")
        _write(field.kind, self._address + field.offset, value)

    return property(lambda self: _read(field.kind, inner, self._address + field.offset), write)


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


@lru_cache(maxsize=1 << 17)
def handle(kind: Kind, writable: bool, address: int) -> Any:
    """One handle to an address, so that `is` means what it does in compiled code."""
    made = _handle_class(kind, writable)()
    made._address = address
    return made
