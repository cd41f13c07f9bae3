"""Odds in the engine's memory, kept from one match to the next."""

import math
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from itertools import accumulate
from typing import Any

from attrs import frozen

from ftsim.dice import outcome
from ftsim.dice.outcome import NO_SHOT, Outcome, Table
from ftsim.engine.native.memory.packing import Packed, pack
from ftsim.engine.referee.draws import TICKETS
from ftsim.engine.state import GUIDE, Branch, Odds, Result, Step
from ftsim.engine.terms import Route

MOST_BYTES = 32_000_000
_PYTHON_BYTES = 500
"""Roughly what Python itself holds for each row, table and result."""
_SYSTEM_WORTH = 3
"""In hull boxes, for planning only."""


@frozen
class Row:
    """One gun's odds against one kind of target, by range step."""

    packed: Packed
    cells: int
    best_worth: float


class Shelf:
    """Its addresses are good for as long as it is held."""

    def __init__(self) -> None:
        self.bytes = 0
        self._rows: dict[Hashable, Row] = {}
        self._odds: dict[Table, tuple[Packed, float]] = {}
        self.no_shot = self.odds(NO_SHOT)
        self.out_of_reach = self.row(None, tuple)

    def row(self, key: Hashable, work_out: Callable[[], Iterable[Table]]) -> Row:
        """`key` must hold all that the tables depend on."""
        if row := self._rows.get(key):
            return row
        tables = list(work_out())
        cells = len(tables)
        while tables and tables[-1] is NO_SHOT:
            tables.pop()
        odds = [self._odds_of(table) for table in (*tables, NO_SHOT)]
        packed = self._pack(tuple(each.address for each, _ in odds), tuple[Odds, ...], 1)
        return self._rows.setdefault(key, Row(packed, cells, max(worth for _, worth in odds)))

    def odds(self, table: Table) -> Any:
        """The address of its Odds."""
        return self._odds_of(table)[0].address

    def _odds_of(self, table: Table) -> tuple[Packed, float]:
        if table not in self._odds:
            odds = _odds(table)
            packed = self._pack(odds, Odds, 1 + len(table.chances))
            # Of two threads that got this far, the first one's address may be in use.
            self._odds.setdefault(table, (packed, odds.worth))
        return self._odds[table]

    def _pack(self, value: Any, hint: Any, objects: int) -> Packed:
        packed = pack(value, hint)
        self.bytes += packed.block.nbytes + _PYTHON_BYTES * objects
        return packed


_shelves: list[Shelf] = []


def current_shelf() -> Shelf:
    """A full shelf is left to the arenas that use it, and goes with the last of them."""
    if not _shelves or _shelves[0].bytes > MOST_BYTES:
        _shelves[:] = [Shelf()]
    return _shelves[0]


def _up_to(chances: Iterable[Fraction]) -> list[float]:
    return [float(chance) for chance in accumulate(chances)]


def _result(outcome: Outcome, number: int, up_to: float) -> Result:
    has_effect = bool(outcome.knock_out or outcome.threshold_check or outcome.burn_out)
    return Result(
        **outcome._asdict(),
        number=number,
        up_to=math.ceil(up_to * TICKETS),
        harms=outcome.harms,
        has_effect=has_effect,
    )


def _step(step: outcome.Step, made: dict[outcome.Step, Step]) -> Step:
    if step not in made:
        limits = _up_to(branch.chance for branch in step.branches)
        branches = (
            Branch(
                up_to=up_to,
                result=_result(branch.outcome, 0, up_to),
                rest=branch.rest,
                then=tuple(_step(each, made) for each in branch.then),
                deeper=tuple(_step(each, made) for each in branch.deeper),
            )
            for branch, up_to in zip(step.branches, limits, strict=True)
        )
        made[step] = Step(branches=tuple(branches))
    return made[step]


def _odds(table: Table) -> Odds:
    up_to = _up_to(chance for _, chance in table.chances)
    effects = sum(
        float(chance) * (o.knock_out + (7 - o.threshold_check if o.threshold_check else 0))
        for o, chance in table.chances
    )
    results = tuple(_result(o, at, up_to[at]) for at, (o, _) in enumerate(table.chances))
    return Odds(
        hit=float(table.hit),
        mean=float(table.mean),
        worth=float(table.mean) + _SYSTEM_WORTH * effects,
        guide=tuple(results[bisect_right(up_to, at / GUIDE)] for at in range(GUIDE)),
        results=results,
        is_totalled=bool(table.volley),
        is_simple=not (table.volley or any(result.has_effect for result in results)),
        volley=table.volley,
        volley_armour=table.volley_armour,
        route=Route.of(table.route),
        steps=(_step(table.steps, {}),) if table.steps else (),
    )
