"""The odds of every weapon in a battle against every target that the battle can produce."""

import math
from bisect import bisect_right
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import accumulate

from attrs import evolve, field, frozen

from ftsim.dice.armoury import Armoury, Unit
from ftsim.dice.gun import Gun
from ftsim.dice.outcome import NO_SHOT, Table
from ftsim.engine.memory.layout import Region, struct
from ftsim.engine.memory.packing import Memory
from ftsim.engine.state import GUIDE, Odds, OddsTable, Result
from ftsim.errors import InputError
from ftsim.model.formula import Facts, Number
from ftsim.model.rules import RuleSet
from ftsim.model.scenario import Tech
from ftsim.model.shipyard import Build

MOST_CELLS = 3_000_000
_SYSTEM_WORTH = 3
"""In hull boxes, for planning only."""

Target = tuple[str, Unit]
"""What it is fired at as ("ships", "fighters", "missiles" or "salvos"), and its facts."""


def states_of(build: Build, rules: RuleSet, tech: Tech) -> list[Unit]:
    """The design after each number of drive hits, with each number of working screens."""
    design = build.design
    whole = Unit(
        mass=design.mass,
        rated_thrust=design.thrust,
        armour=build.armour_levels,
        armour_boxes=build.armour_boxes,
        hull=sum(build.rows),
        kind=design.kind,
        tech=tech,
    )
    levels = range(min(design.screens, rules.damage.most_screens) + 1)
    return [
        evolve(whole, thrust=thrust, screens=level) for thrust in build.thrusts for level in levels
    ]


@frozen
class Needs:
    rules: RuleSet = field(hash=False)
    weapons: frozenset[tuple[str, int, Unit]]
    """Each (name, class, firer) that will be asked for."""
    targets: tuple[Target, ...]


@struct(Region.FIXED)
class _Shelf:
    tables: tuple[OddsTable, ...]


class Tables:
    def __init__(self, needs: Needs) -> None:
        self.armoury = Armoury(needs.rules)
        weapons, targets = needs.weapons, needs.targets
        kinds = dict.fromkeys(kind for kind, _ in targets)
        guns = {
            self.armoury.gun(name, size, kind, by) for name, size, by in weapons for kind in kinds
        }
        edges = [edge for gun in guns if gun for edge in gun.edges]
        self.steps_per_unit = math.lcm(*(Fraction(edge).denominator for edge in edges))
        read = sorted({name for gun in guns if gun for name in gun.reads if "target." in name})
        # Targets that no weapon can tell apart share a profile.
        self._profiles: list[tuple[str, Facts]] = []
        self.profile_of: dict[Target, int] = {}
        numbers: dict[tuple[object, ...], int] = {}
        for kind, unit in targets:
            facts = unit.facts("target")
            key = (kind, *(facts[name] for name in read))
            if key not in numbers:
                numbers[key] = len(self._profiles)
                self._profiles.append((kind, facts))
            self.profile_of[kind, unit] = numbers[key]
        self._odds = cache(_odds)
        self.no_shot = self._odds(NO_SHOT)
        self._nothing = (self.no_shot,)
        self._rows: dict[tuple[Gun, tuple[Number, ...]], tuple[Odds, ...]] = {}
        self._tables: dict[tuple[object, ...], OddsTable] = {}
        self._best: dict[int, float] = {}
        self._cells = 0

    def table(
        self, at_ships: str | None, at_flights: str | None, class_: int, by: Unit
    ) -> OddsTable:
        """For a mount or a flight that fires one weapon at ships, and one at everything else."""
        guns = {}
        for kind, _ in self._profiles:
            if kind not in guns:
                name = at_ships if kind == "ships" else at_flights
                guns[kind] = self.armoury.gun(name, class_, kind, by) if name else None
        firer = by.facts("firer")
        read = (firer[name] for gun in guns.values() if gun for name in gun.reads if name in firer)
        key = (*guns.values(), *read)
        if key not in self._tables:
            self._count(len(self._profiles))
            self._tables[key] = tuple(
                self._row(gun, {**firer, **target}) if (gun := guns[kind]) else self._nothing
                for kind, target in self._profiles
            )
        return self._tables[key]

    def best_worth(self, table: OddsTable) -> float:
        """Of one of these tables, against any ship at any range."""
        if id(table) not in self._best:
            rows = (table[at] for at, (kind, _) in enumerate(self._profiles) if kind == "ships")
            self._best[id(table)] = max(odds.worth for row in rows for odds in set(row))
        return self._best[id(table)]

    @cached_property
    def memory(self) -> Memory:
        """The tables asked for so far, packed once for every arena that uses them."""
        return Memory(_Shelf(tables=tuple(self._tables.values())))

    def _row(self, gun: Gun, units: Facts) -> tuple[Odds, ...]:
        key = (gun, tuple(units[name] for name in gun.reads if name in units))
        if key not in self._rows:
            per_unit = 2 * self.steps_per_unit
            row: list[Odds] = []
            for edge in gun.edges:
                steps = range(len(row), int(edge * per_unit) + 1)
                if "range" in gun.reads:
                    row += [self._odds(gun.table(Fraction(at, per_unit), units)) for at in steps]
                else:
                    row += [self._odds(gun.table(edge, units))] * len(steps)
            self._count(len(row))
            while row and row[-1] is self.no_shot:
                row.pop()
            self._rows[key] = (*row, self.no_shot)
        return self._rows[key]

    def _count(self, cells: int) -> None:
        self._cells += cells
        if self._cells > MOST_CELLS:
            raise InputError(
                f"{self.armoury.rules.name}: these weapons and designs need over {MOST_CELLS:,} "
                "odds tables. Use fewer different designs, or shorter or whole-number ranges."
            )


tables_for = lru_cache(maxsize=4)(Tables)
"""The cells of a tournament or a sweep mostly need the same tables."""


def _odds(table: Table) -> Odds:
    up_to = [float(chance) for chance in accumulate(chance for _, chance in table.chances)]
    effects = sum(
        float(chance) * (o.knock_out + (7 - o.threshold_check if o.threshold_check else 0))
        for o, chance in table.chances
    )
    results = tuple(
        Result(
            **o._asdict(),
            number=at,
            up_to=up_to[at],
            harms=o.harms,
            has_effect=bool(o.knock_out or o.threshold_check or o.burn_out),
        )
        for at, (o, _) in enumerate(table.chances)
    )
    return Odds(
        hit=float(table.hit),
        mean=float(table.mean),
        worth=float(table.mean) + _SYSTEM_WORTH * effects,
        guide=tuple(results[bisect_right(up_to, at / GUIDE)] for at in range(GUIDE)),
        results=results,
        volley=table.volley,
        volley_armour=table.volley_armour,
    )
