"""Laying a graph of struct objects out in memory, with as many copies of a battle as wanted."""

import struct
from typing import Any

import numpy as np

from ftsim.engine.memory.handles import handle
from ftsim.engine.memory.layout import REGIONS, WORD, Kind, Region, kind_of, layout_of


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
        self._objects: list[tuple[Any, Kind]] = []
        self._kind = kind_of(type(root))
        self._place_all(root)
        words = [size // WORD for size in self._sizes]
        copies = max(1, min(most_copies, most_bytes // max(1, self._sizes[Region.BATTLE])))
        self._fixed, self._batch = (np.zeros(count, np.int64) for count in words[:2])
        self._battles = np.zeros((copies, words[Region.BATTLE]), np.int64)
        self._moves = np.zeros(words[Region.BATTLE], np.int64)
        """1 for each word of a battle that points into that battle."""
        self._bases = [block.ctypes.data for block in (self._fixed, self._batch, self._battles)]
        for value, kind in self._objects:
            self._write(value, kind)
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

    def _is_shared(self, value: Any) -> bool:
        return self._shared is not None and id(value) in self._shared._places

    def _place_all(self, root: Any) -> None:
        # Depth first, so that a ship's systems lie beside it.
        waiting = [(root, self._kind, Region.FIXED)]
        while waiting:
            value, kind, holder = waiting.pop()
            if isinstance(value, int) or id(value) in self._places or self._is_shared(value):
                continue
            region = REGIONS[kind.cls] if kind.cls else Region.FIXED if kind.fixed else holder
            self._places[id(value)] = region, self._sizes[region]
            self._objects.append((value, kind))
            self._sizes[region] += layout_of(kind.cls).size if kind.cls else WORD * (2 + len(value))
            waiting += [(held, kind, region) for _, held, kind in _pointers(value, kind)][::-1]

    def _write(self, value: Any, kind: Kind) -> None:
        region, offset = self._places[id(value)]
        if kind.cls:
            layout = layout_of(kind.cls)
            code, values = layout.code, [getattr(value, name) for name in layout.fields]
        else:
            assert kind.item is not None
            code, values = f"=qq{len(value)}{kind.item.code}", [len(value), len(value), *value]
        for position, held, _ in _pointers(value, kind):
            if self._shared and self._is_shared(held):
                values[position] = self._shared.address_of(held)
            elif not isinstance(held, int):
                held_region, held_offset = self._places[id(held)]
                values[position] = self._bases[held_region] + held_offset
                if held_region is Region.BATTLE:
                    assert region is Region.BATTLE
                    self._moves[offset // WORD + position] = 1
        block = (self._fixed, self._batch, self._battles[0])[region]
        struct.pack_into(code, block.data, offset, *values)


def _pointers(value: Any, kind: Kind) -> list[tuple[int, Any, Kind]]:
    """What `value` points at, each with its word. The words of a struct come first in it."""
    if kind.cls:
        fields = enumerate(layout_of(kind.cls).fields.items())
        return [
            (at, getattr(value, name), f.kind) for at, (name, f) in fields if f.kind.code == "Q"
        ]
    if kind.item and kind.item.code == "Q":
        return [(at, item, kind.item) for at, item in enumerate(value, start=2)]
    return []
