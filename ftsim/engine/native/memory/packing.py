"""Laying a graph of struct objects out in memory, with as many copies of a battle as wanted."""

import struct
from functools import cache, cached_property, lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ftsim.engine.native.compiler import bulk
from ftsim.engine.native.memory.handles import handle
from ftsim.engine.native.memory.layout import REGIONS, WORD, Kind, Region, kind_of, layout_of

_TAG = 60
"""Until the blocks exist, a pointer is an offset with 1 + its region from this bit up."""


class _Plan:
    """How to pack one kind of struct or list, worked out once."""

    def __init__(self, kind: Kind) -> None:
        self.kind, self.size = kind, 0
        """A list's size is 0, since it depends on the length."""
        self.region = REGIONS[kind.cls] if kind.cls else Region.FIXED if kind.fixed else None
        """Without one, a list lies wherever its holder does."""
        if kind.cls:
            fields, self.size, code = layout_of(kind.cls)
            read = attrgetter(*fields)
            self.read = read if len(fields) > 1 else lambda value: (read(value),)
            self.pack = struct.Struct(f"{code}{self.size - struct.calcsize(code)}x").pack
            # The words of a struct come first in it, so a pointer's place is also its word.
            is_pointer = bytes(field.kind.code == "Q" for field in fields.values())
            self.is_pointer = is_pointer.ljust(self.size // WORD, b"\0")[: self.size // WORD]

    @cached_property
    def pointers(self) -> list[tuple[int, _Plan]]:
        """The place of each among a struct's values, with what it points at."""
        kinds = enumerate(field.kind for field in layout_of(self.kind.cls).fields.values())
        return [(at, _plan_for(kind)) for at, kind in kinds if kind.code == "Q"]

    @cached_property
    def item(self) -> _Plan:
        return _plan_for(self.kind.item)


_plan_for = cache(_Plan)


@lru_cache(maxsize=256)
def _list_form(code: str, count: int) -> tuple[struct.Struct, bytes]:
    """How to pack a list of this length, and which of its words are pointers."""
    return struct.Struct(f"=qq{count}{code}"), bytes(2) + bytes([code == "Q"]) * count


class _Draft:
    """The words of each region, with pointers that are still tagged offsets."""

    def __init__(self, root: Any, plan: _Plan) -> None:
        self.places: dict[int, int] = {}
        self.words = [bytearray() for _ in Region]
        self.is_pointer = [bytearray() for _ in Region]
        self._ends = [region + 1 << _TAG for region in Region]
        self._queue: list[tuple[Any, _Plan, Region]] = []
        self._place(root, plan, Region.FIXED)
        # In the order that they were placed, which keeps a ship's systems side by side.
        for value, plan, region in self._queue:
            (self._write_struct if plan.size else self._write_list)(value, plan, region)

    def _place(self, value: Any, plan: _Plan, holder: Region) -> int:
        if type(value) is int:
            return value
        region = holder if plan.region is None else plan.region
        # An empty list has no room to grow, so no battle needs a copy.
        region = region if plan.size or value else Region.FIXED
        place = self.places[id(value)] = self._ends[region]
        self._ends[region] += plan.size or WORD * (2 + len(value))
        self._queue.append((value, plan, region))
        return place

    def _write_struct(self, value: Any, plan: _Plan, region: Region) -> None:
        values, placed = [*plan.read(value)], self.places.get
        for at, held in plan.pointers:
            values[at] = placed(id(values[at])) or self._place(values[at], held, region)
        self.words[region] += plan.pack(*values)
        self.is_pointer[region] += plan.is_pointer

    def _write_list(self, items: Any, plan: _Plan, region: Region) -> None:
        count, item, placed = len(items), plan.item, self.places.get
        code = item.kind.code
        if code == "Q":
            items = [placed(id(each)) or self._place(each, item, region) for each in items]
        form, is_pointer = _list_form(code, count)
        self.words[region] += form.pack(count, count, *items)
        self.is_pointer[region] += is_pointer


@bulk
def _copy_out(
    first: NDArray[np.int64], moves: NDArray[np.bool_], copies: NDArray[np.int64]
) -> None:
    """One source serves all, so a batch and what it is reset from fit a core's cache together."""
    for number in range(len(copies)):
        copy, shift = copies[number], number * first.nbytes
        for at in range(len(first)):
            copy[at] = first[at] + (shift if moves[at] else 0)


class Memory:
    """`root` and all that it reaches. An int in place of a struct is an address already."""

    def __init__(
        self, root: Any, most_copies: int = 1, most_bytes: int = 1 << 62, hint: Any = None
    ) -> None:
        self._root = root
        """Held, so that no id in `_places` is used again."""
        draft = _Draft(root, _plan_for(kind_of(hint or type(root))))
        self._places = draft.places
        self._fixed, self._batch, battle = (np.frombuffer(each, np.int64) for each in draft.words)
        copies = max(1, min(most_copies, most_bytes // max(1, battle.nbytes)))
        self._battles = np.zeros((copies, len(battle)), np.int64)
        self._battles[0] = battle
        blocks = (self._fixed, self._batch, self._battles[0])
        self._shifts = [0, *(b.ctypes.data - (r + 1 << _TAG) for r, b in enumerate(blocks))]
        """By tag, what makes a pointer an address."""
        *others, self._moves = map(self._link, blocks, draft.is_pointer, strict=True)
        """True for each word of a battle that points into that battle."""
        assert not any(words.any() for words in others)
        self._fresh_batch = self._batch.copy()
        self.remember()
        first = self.address_of(root)
        self.addresses = [first + battle.nbytes * copy for copy in range(copies)]
        """Of each copy of the root."""

    def address_of(self, value: Any) -> int:
        place = self._places[id(value)]
        return int(place + self._shifts[place >> _TAG])

    def handle_of(self, value: Any) -> Any:
        """The packed form of a struct, in the first copy."""
        return handle(kind_of(type(value)), True, self.address_of(value))

    def remember(self) -> None:
        """Make the first copy, as it stands, the one that all are reset to."""
        self._fresh_battle = self._battles[0].copy()

    def reset_batch(self) -> None:
        self._batch[:] = self._fresh_batch

    def reset_battles(self, copies: int) -> None:
        """A copy other than the first holds nothing until it has been reset."""
        _copy_out(self._fresh_battle, self._moves, self._battles[:copies])

    def _link(self, block: NDArray[np.int64], is_pointer: bytearray) -> NDArray[np.bool_]:
        """Turn a block's pointers into addresses. Gives those that point into the battle."""
        tags = (block >> _TAG) * np.frombuffer(is_pointer, np.bool_)
        block += np.array(self._shifts)[tags]
        into_battle: NDArray[np.bool_] = tags == Region.BATTLE + 1
        return into_battle


class Packed(NamedTuple):
    address: Any
    """Stands for the value in any struct, for as long as the block is held."""
    block: NDArray[np.int64]


def pack(value: Any, hint: Any) -> Packed:
    """A value that no battle changes, for several Memories to point at. `hint` is its type."""
    memory = Memory(value, hint=hint)
    return Packed(memory.addresses[0], memory._fixed)
