"""Rules that remember: gauges, the orders that set them, and what changes them or follows."""

from typing import Annotated, Literal

from attrs import frozen

from ftsim.model.reading.formula import Formula
from ftsim.model.reading.place import Place, place_field
from ftsim.model.reading.schema import Name, Reads
from ftsim.model.rules.facts import MOUNT_FACTS, ONE, OWN, ZERO, AsBuilt, ByShip, HitShare
from ftsim.model.rules.rolls import Amount

MOST_IN_A_GAUGE = 500
MOST_IN_AN_ORDER = 60
THRUST, SHOTS = "thrust", "shots"
"""What an order may cost, besides gauges."""
OF_A_HIT = ("taken", "overflow")

Moment = Literal[
    "turn-start",
    "orders",
    "firing",
    "hit",
    "threshold",
    "failed-check",
    "knocked-out",
    "repair",
    "destroyed",
    "turn-end",
]


@frozen(kw_only=True)
class Gauge:
    """A whole number from 0 to `most` that lasts from turn to turn."""

    most: AsBuilt
    start: AsBuilt = ZERO
    soaks: tuple[Name, ...] = ()
    """The weapons whose damage it takes in the ship's place."""
    arcs: tuple[Name, ...] = ()
    """Those through which it does. None is all."""
    place: Place = place_field()


@frozen(kw_only=True)
class Order:
    """A number that a doctrine chooses, and that formulas read as they do a gauge."""

    at: Literal["orders", "firing"] = "orders"
    least: AsBuilt | None = None
    most: AsBuilt = ONE
    costs: frozendict[Name, Annotated[Formula, Reads((*MOUNT_FACTS, OWN))]] = frozendict()
    when: ByShip = ONE
    lasts: bool = False
    """Whether it stands until it is changed."""
    place: Place = place_field()


@frozen(kw_only=True)
class Reaction:
    """One thing that happens at a moment."""

    at: tuple[Moment, ...]
    when: ByShip = ONE
    even_if_lost: bool = False
    gauge: Name = ""
    add: Amount | None = None
    take: Amount | None = None
    set: Amount | None = None
    damage: Amount | None = None
    armour: HitShare = Formula.of("damage")
    radius: AsBuilt | None = None
    """Every other ship this near takes such damage too."""
    mend: Amount | None = None
    """Hull boxes."""
    check: Amount | None = None
    """The roll on which its system is lost or, for a ship's reaction, each system."""
    place: Place = place_field()

    @property
    def deeds(self) -> dict[str, Amount]:
        keys = ("add", "take", "set", "damage", "mend", "check")
        return {key: amount for key in keys if (amount := getattr(self, key))}


@frozen(kw_only=True)
class Effect:
    """What holds for a ship while a test does."""

    when: ByShip = ONE
    thrust: ByShip | None = None
    turn: ByShip | None = None
    screens: ByShip | None = None
    silences: tuple[Name, ...] = ()
    """Weapons and bays that cannot be used."""
    place: Place = place_field()


@frozen(kw_only=True, slots=False)
class Remembering:
    """A ship, a weapon or a system."""

    gauges: frozendict[Name, Gauge] = frozendict()
    orders: frozendict[Name, Order] = frozendict()
    reactions: frozendict[Name, Reaction] = frozendict()

    @property
    def remembers(self) -> bool:
        return bool(self.gauges or self.orders or self.reactions)

    def gauge_of(self, reaction: Reaction) -> str:
        """A reaction need not name the only gauge."""
        return reaction.gauge or (next(iter(self.gauges)) if len(self.gauges) == 1 else "")
