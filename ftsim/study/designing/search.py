"""The search: each generation's blueprints race, and the best few breed the next.

Designs are whole numbers and choices, most changes are illegal, and a score is a noisy thing that
costs battles. No general optimiser fits that, and racing spends those battles on the contenders.
"""

import math
from collections.abc import Sequence
from itertools import islice, repeat
from statistics import fmean
from typing import Any

from attrs import Factory, define

from ftsim.model.ships.design import Design
from ftsim.study.best.ways import Pick, alone
from ftsim.study.designing.breeding import Breeder
from ftsim.study.designing.drawing_office import Blueprint, DrawingOffice
from ftsim.study.engagements.fleets import Fleet
from ftsim.study.engagements.flying import ways_of
from ftsim.study.engagements.ground import Bout, Ground, equal_points, within_odds
from ftsim.study.stats.even_odds import USUAL_SLOPE

_CHILDREN, _CONTENDERS = 24, 5
LEADERS, _OTHERS = 4, 2
"""Parents: the best, and the best with other chief weapons, so that one find hides no other."""
_HEAT, _FINAL, _BATTLES = 3, 8, 8
"""The bouts of a newcomer, the bouts of a contender, and the battles of a bout."""
BATTLES = (_CHILDREN * _HEAT + (LEADERS + _OTHERS + _CONTENDERS) * _FINAL) * _BATTLES
"""In a generation."""
_MEMORY = 0.5
"""How far a parent's standing in earlier generations counts."""
_MOST_TRIES = 20
DICE = 0xD_E516_0D1CE
"""Sets the search's seed apart from the final's."""


@define(eq=False)
class _Runner:
    blueprint: Blueprint
    fleet: Fleet
    pick: Pick
    weapon: str
    merits: list[float] = Factory(list)
    standing: float | None = None
    """Its merit above the parents' mean."""


def _chosen(ranked: Sequence[_Runner], leaders: int, others: int) -> list[_Runner]:
    chosen = list(ranked[:leaders])
    for runner in ranked[leaders:]:
        if len(chosen) < leaders + others and all(runner.weapon != each.weapon for each in chosen):
            chosen.append(runner)
    return chosen


class Search:
    """For the designs that do best against these opponents, each flown as given."""

    def __init__(
        self, ground: Ground, office: DrawingOffice, breeder: Breeder, opponents: dict[Fleet, Pick]
    ) -> None:
        self._ground, self._office, self._breeder = ground, office, breeder
        self._opponents = [*opponents.items()]
        self._handicap = 1.0
        """What the candidates' prices are multiplied by, so that the best do not win every time."""
        self._bouts = 0
        self._seen: set[tuple[Design, Pick]] = set()
        self._parents: list[_Runner] = []

    def run(self, founders: Sequence[Blueprint], generations: int) -> list[Blueprint]:
        """The leaders, best first, and then the others."""
        self._select([*filter(None, map(self._runner, founders))])
        for _ in range(generations * bool(self._parents)):
            parents = [parent.blueprint for parent in self._parents]
            tries = map(self._breeder.child, repeat(parents, _CHILDREN * _MOST_TRIES))
            self._select([*islice(filter(None, map(self._runner, tries)), _CHILDREN)])
        # Twice more with no newcomers, to settle their order.
        self._select([])
        self._select([])
        return [parent.blueprint for parent in self._parents]

    def _runner(self, blueprint: Blueprint) -> _Runner | None:
        """None if it is illegal, or has been tried."""
        if (built := self._office.built(blueprint)) is None:
            return None
        fleet = Fleet.of("candidate", [built])
        pick: Pick = ()
        if self._ground.is_best:
            ways = ways_of(self._ground, Bout(fleet, fleet, 1, 0, 0))
            pick = alone(ways[blueprint.way % len(ways)])
        if (built.design, pick) in self._seen:
            return None
        self._seen.add((built.design, pick))
        return _Runner(blueprint, fleet, pick, self._office.chief_weapon(built.design))

    def _select(self, newcomers: list[_Runner]) -> None:
        self._race(newcomers, _HEAT)
        newcomers.sort(key=lambda runner: -fmean(runner.merits))
        runners = self._parents + _chosen(
            newcomers, _CONTENDERS * (1 if self._parents else 3) - 1, 1
        )
        for runner in runners:
            runner.merits = []
        self._race(runners, _FINAL)
        level = fmean(fmean(each.merits) for each in self._parents or runners) if runners else 0
        for runner in runners:
            lead, before = fmean(runner.merits) - level, runner.standing or 0
            runner.standing = _MEMORY * before + (1 - _MEMORY) * lead
        # One design flown in two ways counts once.
        ranked = sorted(runners, key=lambda runner: -(runner.standing or 0))
        distinct = sorted({r.fleet.key: r for r in reversed(ranked)}.values(), key=ranked.index)
        self._parents = _chosen(distinct, LEADERS, _OTHERS)
        if leaders := self._parents[:LEADERS]:
            mean = fmean(each.standing or 0 for each in self._parents)
            for parent in self._parents:
                parent.standing = (parent.standing or 0) - mean
            score = min(0.9, max(0.1, fmean(fmean(each.merits) for each in leaders)))
            self._handicap *= math.exp(math.log(score / (1 - score)) / USUAL_SLOPE)

    def _race(self, runners: Sequence[_Runner], count: int) -> None:
        """All meet the same opponents, in the same engagements, on the same dice."""
        ground, bouts = self._ground, []
        for runner in runners:
            for number in range(self._bouts, self._bouts + count):
                foe, pick = self._opponents[number % len(self._opponents)]
                ratio = equal_points(runner.fleet, foe) / self._handicap
                ratio = within_odds(runner.fleet, foe, float(f"{ratio:.4g}"))
                engagement = number + number // len(self._opponents)
                bouts.append(
                    Bout(runner.fleet, foe, ratio, engagement, number, (runner.pick, pick))
                )
        self._bouts += count
        seed = ground.brief.study.seed ^ DICE

        def play() -> Any:
            return [round(tally.merit(0), 4) for tally in ground.spar(bouts, _BATTLES, seed)]

        merits = iter(ground.noted([seed, [bout.facts for bout in bouts]], play))
        for runner in runners:
            runner.merits += islice(merits, count)
