"""The odds of every weapon in a battle against every target that the battle can produce."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from attrs import frozen

from ftsim.dice.armoury import Armoury
from ftsim.dice.gun import Gun
from ftsim.dice.outcome import Table
from ftsim.dice.unit import Unit, first_alike
from ftsim.engine.build.shelf import Row, current_shelf
from ftsim.engine.state import OddsTable
from ftsim.errors import InputError
from ftsim.model.reading.formula import Formula, Number
from ftsim.model.rules.rule_set import RuleSet

MOST_CELLS = 3_000_000


@frozen
class Combatant:
    """A design, or a type of fighter or missile."""

    kind: str
    """What it is fired at as: "ships", "fighters", "missiles" or "salvos". "hazards" never are."""
    states: Sequence[Unit]
    weapons: Sequence[tuple[str, int]] = ()
    """Each name and class that it will ask for a table of."""


@frozen
class _Profile:
    """Stands for all the targets that no gun in the battle can tell apart."""

    kind: str
    target: Unit
    aspects: dict[Formula, Number]


class Tables:
    """`imagined` ships get odds too, but take no part, and so sway no doctrine."""

    def __init__(
        self, rules: RuleSet, combatants: Sequence[Combatant], imagined: Sequence[Unit] = ()
    ) -> None:
        self.armoury, self.shelf = Armoury(rules), current_shelf()
        self._kinds = list(
            dict.fromkeys(each.kind for each in combatants if each.kind != "hazards")
        )
        units = [unit for each in combatants for unit in each.states]
        weapons = {name for each in combatants for name, _ in each.weapons}
        choosing = self.armoury.facts_that_choose_a_gun(weapons)
        by_kind = self._guns(combatants, first_alike(units, choosing))
        guns = {gun for kind in self._kinds for gun in by_kind[kind]}
        read = {name for gun in guns for name in gun.reads}
        self.firer_of = first_alike(units, choosing | read)
        """One unit stands for all that fire alike."""
        self.steps_per_unit = math.lcm(*(edge.denominator for gun in guns for edge in gun.edges))
        self._profiles: list[_Profile] = []
        self.profile_of: dict[tuple[str, Unit], int] = {}
        for kind in self._kinds:
            targets = [unit for each in combatants if each.kind == kind for unit in each.states]
            numbers = self._add_profiles(kind, targets, by_kind[kind])
            self.profile_of |= {(kind, target): number for target, number in numbers.items()}
        self._real = len(self._profiles)
        self.imagined = self._add_profiles("ships", list(imagined), by_kind["ships"])
        self._rows: dict[object, Row] = {}
        self._tables: dict[object, OddsTable] = {}
        self._best: dict[int, float] = {}
        self._cells = 0

    def table(
        self, at_ships: str | None, at_flights: str | None, class_: int, by: Unit
    ) -> OddsTable:
        """For a mount or a flight that fires one weapon at ships, and one at everything else."""
        by = self.firer_of[by]
        guns = {
            kind: (gun, by.values_of(gun.firer_reads))
            for kind in self._kinds
            if (name := at_ships if kind == "ships" else at_flights)
            and (gun := self.armoury.gun(name, class_, kind, by))
        }
        key = tuple(guns.items())
        if key not in self._tables:
            self._count(len(self._profiles))
            rows = [
                self._row(*guns[each.kind], by, each)
                if each.kind in guns
                else self.shelf.out_of_reach
                for each in self._profiles
            ]
            table: Any = tuple(row.packed.address for row in rows)
            self._tables[key] = table
            self._best[id(table)] = max(
                row.best_worth
                for row, each in zip(rows, self._profiles[: self._real], strict=False)
                if each.kind == "ships"
            )
        return self._tables[key]

    def best_worth(self, table: OddsTable) -> float:
        """Of one of these tables, against any ship at any range."""
        return self._best[id(table)]

    def _guns(
        self, combatants: Iterable[Combatant], firer_of: dict[Unit, Unit]
    ) -> dict[str, list[Gun]]:
        """Those that can fire at each kind of target."""
        mounts = dict.fromkeys(
            (weapon, firer)
            for each in combatants
            for firer in dict.fromkeys(firer_of[unit] for unit in each.states)
            for weapon in each.weapons
        )
        return {
            kind: [
                gun
                for (name, class_), firer in mounts
                if (gun := self.armoury.gun(name, class_, kind, firer))
            ]
            for kind in self._kinds
        }

    def _add_profiles(self, kind: str, targets: list[Unit], guns: list[Gun]) -> dict[Unit, int]:
        if not targets:
            return {}
        aspects = list(dict.fromkeys(aspect for gun in guns for aspect in gun.aspects))
        columns = [self.armoury.measure(aspect, targets) for aspect in aspects]
        numbers: dict[object, int] = {}
        found = {}
        for target, *values in zip(targets, *columns, strict=True):
            number = numbers.setdefault(tuple(values), len(self._profiles))
            if number == len(self._profiles):
                measured = dict(zip(aspects, values, strict=True))
                self._profiles.append(_Profile(kind, target, measured))
            found[target] = number
        return found

    def _row(self, gun: Gun, firer_values: object, firer: Unit, profile: _Profile) -> Row:
        aspects = map(profile.aspects.__getitem__, gun.aspects)
        key = (gun.key, self.steps_per_unit, firer_values, *aspects)
        if key not in self._rows:
            row = self._rows[key] = self.shelf.row(
                key,
                lambda: self._by_step(gun, firer, profile.target),
            )
            self._count(row.cells)
        return self._rows[key]

    def _by_step(self, gun: Gun, firer: Unit, target: Unit) -> Iterator[Table]:
        per_unit, first = 2 * self.steps_per_unit, 0
        for edge in gun.edges:
            steps = range(first, int(edge * per_unit) + 1)
            if "range" in gun.reads:
                yield from (gun.table(Fraction(at, per_unit), firer, target) for at in steps)
            else:
                yield from [gun.table(edge, firer, target)] * len(steps)
            first = steps.stop

    def _count(self, cells: int) -> None:
        self._cells += cells
        if self._cells > MOST_CELLS:
            raise InputError(
                f"{self.armoury.rules.name}: these weapons and designs need over {MOST_CELLS:,} "
                "odds tables. Use fewer different designs, or shorter or whole-number ranges."
            )
