"""The odds of every weapon in a battle against every target that the battle can produce."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from attrs import frozen

from ftsim.dice.armoury import Arm, Armoury
from ftsim.dice.gun import Gun
from ftsim.dice.outcome import Table
from ftsim.dice.unit import Unit
from ftsim.engine.build.shelf import Row, current_shelf
from ftsim.engine.build.slants import Slants
from ftsim.engine.state import OddsTable
from ftsim.errors import InputError
from ftsim.model.reading.formula import Formula, Number, values_of
from ftsim.model.rules.rule_set import RuleSet

MOST_CELLS = 3_000_000
_CELLS_FOR_A_PAIR = 10
"""What it counts for to work out a formula that reads both firer and target."""
_FINE = 6
"""Steps to a unit where ranges are stretched, which makes halves and thirds exact."""


@frozen
class Combatant:
    """A design, or a type of fighter or missile."""

    kind: str
    """What it is fired at as, or "" if it never is."""
    states: Sequence[Unit]
    arms: Sequence[Arm] = ()
    """Those that it will ask for a table of."""


@frozen
class _Target:
    """Stands for all the targets that no gun in the battle can tell apart."""

    kind: str
    unit: Unit
    values: dict[Formula, Number | None]
    is_real: bool


class Tables:
    def __init__(self, rules: RuleSet, combatants: Sequence[Combatant], slants: Slants) -> None:
        units = [unit for each in combatants for unit in each.states]
        self.armoury = Armoury(rules, any(unit.armour_layers > 1 for unit in units))
        self.shelf, self._slants = current_shelf(), slants
        self._kinds = list(dict.fromkeys(each.kind for each in combatants if each.kind))
        choosing = self.armoury.facts_that_choose_a_gun(
            {arm.weapon for each in combatants for arm in each.arms}
        )
        by_kind = self._guns(combatants, choosing)
        guns = {gun for kind in self._kinds for gun in by_kind[kind]}
        self._read = sorted({*choosing, *(name for gun in guns for name in gun.reading.firer)})
        self._firers: dict[object, Unit] = {}
        self._targets: list[_Target] = []
        """By profile and slant."""
        self.profile_of: dict[tuple[str, Unit], int] = {}
        for kind in self._kinds:
            targets = (unit for each in combatants if each.kind == kind for unit in each.states)
            self._add_profiles(kind, dict.fromkeys(targets), by_kind[kind])
        stretching = [gun for gun in by_kind["ships"] if gun.reading.stretches]
        is_fine = any(gun.is_stretched(each.unit) for gun in stretching for each in self._targets)
        edges = (edge for gun in guns for edge in gun.edges)
        self.steps_per_unit = math.lcm(_FINE if is_fine else 1, *(e.denominator for e in edges))
        blank: Any = (self.shelf.out_of_reach.packed.address,) * len(self._targets)
        self.blank: OddsTable = blank
        self._rows: dict[object, Row] = {}
        self._tables: dict[object, OddsTable] = {}
        self._best: dict[int, float] = {}
        self._cells = 0

    def firer_for(self, unit: Unit) -> Unit:
        """One unit stands for all that fire alike."""
        return self._firers.setdefault(unit.values_of(self._read), unit)

    def table(self, at_ships: Arm | None, at_flights: Arm | None, by: Unit) -> OddsTable:
        """For a mount or a flight that fires one weapon at ships, and one at everything else."""
        by = self.firer_for(by)
        arms = {kind: at_ships if kind == "ships" else at_flights for kind in self._kinds}
        return self._table(
            {kind: arm and self.armoury.gun(arm, kind, by) for kind, arm in arms.items()}, by
        )

    def splash(self, arm: Arm, by: Unit) -> OddsTable:
        """A blast's or a strip's dice for ships, turned on flights."""
        return self._table(dict.fromkeys(self._kinds, self.armoury.gun(arm, "ships", by)), by)

    def best_worth(self, table: OddsTable) -> float:
        """Of one of these tables, against any ship at any range."""
        return self._best[id(table)]

    def _table(self, by_kind: dict[str, Gun | None], by: Unit) -> OddsTable:
        guns = {
            kind: (gun, gun.values_for(gun.reading.of_firer, by, by) if gun.reading.firer else ())
            for kind, gun in by_kind.items()
            if gun
        }
        key = tuple(guns.items())
        if key not in self._tables:
            is_mixed = any(gun.reading.is_mixed for gun, _ in guns.values())
            self._count(len(self._targets) * (_CELLS_FOR_A_PAIR if is_mixed else 1))
            rows = [
                self._row(*guns[each.kind], by, each)
                if each.kind in guns
                else self.shelf.out_of_reach
                for each in self._targets
            ]
            table: Any = tuple(row.packed.address for row in rows)
            self._tables[key] = table
            self._best[id(table)] = max(
                row.best_worth
                for row, each in zip(rows, self._targets, strict=True)
                if each.kind == "ships" and each.is_real
            )
        return self._tables[key]

    def _guns(self, combatants: Iterable[Combatant], choosing: list[str]) -> dict[str, list[Gun]]:
        """Those that can reach each kind of target."""
        firers: dict[object, Unit] = {}
        mounts = dict.fromkeys(
            (arm, firer)
            for each in combatants
            for firer in {
                firers.setdefault(unit.values_of(choosing), unit): 0 for unit in each.states
            }
            for arm in each.arms
        )
        weapons, gun = self.armoury.rules.weapons, self.armoury.gun
        spreading = [
            (a, by) for a, by in mounts if weapons[a.weapon].blast or weapons[a.weapon].strip
        ]
        splashes = [gun(arm, "ships", firer) for arm, firer in spreading]
        return {
            kind: [*filter(None, [*(gun(arm, kind, firer) for arm, firer in mounts), *splashes])]
            for kind in self._kinds
        }

    def _add_profiles(self, kind: str, units: Iterable[Unit], guns: list[Gun]) -> None:
        parts = list(dict.fromkeys(part for gun in guns for part in gun.reading.of_target))
        names = list(dict.fromkeys(name for gun in guns for name in gun.reading.target))
        switches, slants, numbers = self.armoury.switches, self._slants, dict[object, int]()
        measure = cache(
            lambda facts: values_of(parts, dict(zip(names, facts, strict=True)) | switches)
        )
        for unit in units:
            seen = slants.of(unit) if kind == "ships" else [unit] * slants.count
            values = tuple(measure(each.values_of(names)) for each in seen)
            self.profile_of[kind, unit] = numbers.setdefault(values, len(self._targets))
            if self.profile_of[kind, unit] == len(self._targets):
                self._targets += [
                    _Target(kind, each, dict(zip(parts, own, strict=True)), at < slants.real)
                    for at, (each, own) in enumerate(zip(seen, values, strict=True))
                ]

    def _row(self, gun: Gun, firer_values: object, firer: Unit, target: _Target) -> Row:
        reading = gun.reading
        if reading.is_mixed:
            values = gun.values_for(reading.of_both, firer, target.unit)
        else:
            values = (firer_values, *map(target.values.__getitem__, reading.of_target))
        key = (gun.key, self.steps_per_unit, values)
        if key not in self._rows:
            self._rows[key] = self.shelf.row(key, lambda: self._by_step(gun, firer, target.unit))
            self._count(self._rows[key].cells)
        return self._rows[key]

    def _by_step(self, gun: Gun, firer: Unit, target: Unit) -> Iterator[Table]:
        per_unit, first = 2 * self.steps_per_unit, 0
        if gun.changes_within_bands(target):
            steps = range(int(gun.reach * per_unit) + 1)
            yield from gun.tables((Fraction(at, per_unit) for at in steps), firer, target)
            return
        for edge, table in zip(gun.edges, gun.tables(gun.edges, firer, target), strict=True):
            yield from [table] * (int(edge * per_unit) + 1 - first)
            first = int(edge * per_unit) + 1

    def _count(self, cells: int) -> None:
        self._cells += cells
        if self._cells > MOST_CELLS:
            raise InputError(
                f"{self.armoury.rules.name}: these weapons and designs need over {MOST_CELLS:,} "
                "odds tables. Use fewer different designs, shorter or whole-number ranges, or "
                "formulas that tell fewer states apart, as in min(3, target.speed // 6)."
            )
