"""Laying a graph of struct objects out in memory, with as many copies of a battle as wanted."""

import struct
from functools import cache
from typing import Any

import numpy as np

from ftsim.engine.memory.handles import handle
from ftsim.engine.memory.layout import REGIONS, WORD, Kind, Region, kind_of, layout_of

_Pointers = list[tuple[int, Kind]]
"""The place of each among a struct's or a list's values, with what it points at."""
_Placed = tuple[Region, int, str, list[Any], _Pointers]


class Memory:
    """`root` and all that it reaches. An int in place of a struct is an address already.

    What `shared` holds is pointed at and not packed again.
    """

    def __init__(
        self,
        root: Any,
        most_copies: int = 1,
        most_bytes: int = 1 << 62,
        shared: "Memory | None" = None,
    ) -> None:
        self._shared = shared
        self._sizes = [0] * len(Region)
        self._places: dict[int, tuple[Region, int]] = {}
        self._root = root
        """Held, so that no id in `_places` is used again."""
        placed = self._place_all(root)
        words = [size // WORD for size in self._sizes]
        copies = max(1, min(most_copies, most_bytes // max(1, self._sizes[Region.BATTLE])))
        self._fixed, self._batch = (np.zeros(count, np.int64) for count in words[:2])
        self._battles = np.zeros((copies, words[Region.BATTLE]), np.int64)
        self._moves = np.zeros(words[Region.BATTLE], np.int64)
        """1 for each word of a battle that points into that battle."""
        self._bases = [block.ctypes.data for block in (self._fixed, self._batch, self._battles)]
        self._write(placed)
        self._fresh_batch = self._batch.copy()
        self.remember()
        first, stride = self.address_of(root), self._sizes[Region.BATTLE]
        self.addresses = [first + stride * copy for copy in range(copies)]
        """Of each copy of the root."""

    def address_of(self, value: Any) -> int:
        region, offset = self._places[id(value)]
        return int(self._bases[region] + offset)

    def handle_of(self, value: Any) -> Any:
        """The packed form of a struct, in the first copy."""
        return handle(kind_of(type(value)), True, self.address_of(value))

    def remember(self) -> None:
        """Make the first copy, as it stands, the one that all are reset to."""
        shifts = np.arange(len(self._battles)) * self._sizes[Region.BATTLE]
        self._fresh_battles = self._battles[0] + np.outer(shifts, self._moves)

    def reset_batch(self) -> None:
        self._batch[:] = self._fresh_batch

    def reset_battles(self, copies: int) -> None:
        self._battles[:copies] = self._fresh_battles[:copies]

    def _place_all(self, root: Any) -> list[_Placed]:
        placed, shared = [], self._shared._places if self._shared else {}
        # Depth first, so that a ship's systems lie beside it.
        waiting = [(root, kind_of(type(root)), Region.FIXED)]
        while waiting:
            value, kind, holder = waiting.pop()
            if isinstance(value, int) or id(value) in self._places or id(value) in shared:
                continue
            region = REGIONS[kind.cls] if kind.cls else Region.FIXED if kind.fixed else holder
            self._places[id(value)] = region, self._sizes[region]
            size, code, values, pointers = _contents(value, kind)
            placed.append((region, self._sizes[region], code, values, pointers))
            self._sizes[region] += size
            for at, held in reversed(pointers):
                waiting.append((values[at], held, region))
        return placed

    def _write(self, placed: list[_Placed]) -> None:
        blocks = [block.data for block in (self._fixed, self._batch, self._battles[0])]
        for region, offset, code, values, pointers in placed:
            for at, _ in pointers:
                if place := self._places.get(id(values[at])):
                    held_region, held_offset = place
                    values[at] = self._bases[held_region] + held_offset
                    if held_region is Region.BATTLE:
                        assert region is Region.BATTLE
                        self._moves[offset // WORD + at] = 1
                elif self._shared and not isinstance(values[at], int):
                    values[at] = self._shared.address_of(values[at])
            struct.pack_into(code, blocks[region], offset, *values)


def _contents(value: Any, kind: Kind) -> tuple[int, str, list[Any], _Pointers]:
    """The size of `value`, its format for the struct module, what it holds, and its pointers."""
    if kind.cls:
        layout = layout_of(kind.cls)
        values = [getattr(value, name) for name in layout.fields]
        return layout.size, layout.code, values, _pointers_of(kind.cls)
    item, values = kind.item, [len(value), len(value), *value]
    assert item is not None
    pointers = [(at, item) for at in range(2, len(values))] if item.code == "Q" else []
    return WORD * len(values), f"=qq{len(value)}{item.code}", values, pointers


@cache
def _pointers_of(cls: type) -> _Pointers:
    """The words of a struct come first in it, so a pointer's place is also its word."""
    fields = enumerate(layout_of(cls).fields.values())
    return [(at, field.kind) for at, field in fields if field.kind.code == "Q"]
