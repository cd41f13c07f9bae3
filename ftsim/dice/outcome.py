"""What one shot can do, and the table of everything that it can do."""

from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from attrs import frozen


class Outcome(NamedTuple):
    armour: int = 0
    """Damage that armour boxes may stop. Against fighters and missiles, damage is kills."""
    hull: int = 0
    knock_out: bool = False
    threshold_check: int = 0
    """The roll on which each of the target's systems is lost, or 0 for no check."""
    burn_out: bool = False
    backfire: bool = False

    @property
    def damage(self) -> int:
        return self.armour + self.hull

    @property
    def harms(self) -> bool:
        return bool(self.damage or self.knock_out or self.threshold_check)


class Branch(NamedTuple):
    """One result of a Step."""

    chance: Fraction
    outcome: Outcome = Outcome()
    rest: int = 0
    """Damage that the first layer met may not stop, and that goes by the table's route."""
    then: tuple[Step, ...] = ()
    deeper: tuple[Step, ...] = ()
    """Rolls that follow: on the same layer, and on the next."""


@frozen(eq=False)
class Step:
    """One roll of a shot at armour in layers. All its results together would be too many."""

    branches: tuple[Branch, ...]


MOST_VOLLEY = 500
"""A weapon with a volley rule counts totals up to this."""


@frozen(slots=False, eq=False)
class Table:
    hit: Fraction
    """The chance that the roll to hit succeeds or, with no such roll, of any harm."""
    chances: tuple[tuple[Outcome, Fraction], ...]
    """Least damage first, so that the same luck does much the same under two rule sets."""
    volley: tuple[int, ...] = ()
    """What each total of a volley counts as. Empty if the weapon has no volley rule."""
    volley_armour: tuple[int, ...] = ()
    """How much of each such total armour boxes may stop."""
    route: str = "none"
    """As an attack's."""
    steps: Step | None = None
    """The same shot, for a target with several layers of armour left."""

    @cached_property
    def distribution(self) -> dict[int, Fraction]:
        """The chance of each amount of damage from one mount firing alone."""
        totals: dict[int, Fraction] = {}
        for outcome, chance in self.chances:
            total = self.volley[min(outcome.damage, MOST_VOLLEY)] if self.volley else outcome.damage
            totals[total] = totals.get(total, Fraction(0)) + chance
        return dict(sorted(totals.items()))

    @cached_property
    def effects(self) -> dict[str, Fraction]:
        """The chance of each side effect that the shot can have."""
        chances = {
            name: Fraction(sum(chance for each, chance in self.chances if getattr(each, name)))
            for name in ("knock_out", "threshold_check", "burn_out", "backfire")
        }
        return {name: chance for name, chance in chances.items() if chance}

    @cached_property
    def mean(self) -> Fraction:
        return sum((total * chance for total, chance in self.distribution.items()), Fraction(0))


NO_SHOT = Table(Fraction(0), ((Outcome(), Fraction(1)),))
