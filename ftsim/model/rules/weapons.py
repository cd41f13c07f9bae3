"""What a rule file says about a weapon or any other system."""

import math
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from attrs import Factory, frozen

from ftsim.model.reading.formula import Formula
from ftsim.model.reading.place import Place, place_field
from ftsim.model.reading.schema import NOT_NEGATIVE, Between, Count, Distance, Name, Reads

KINDS = ("warship", "merchant", "station")
UNIT_FACTS = ("mass", "thrust", "rated_thrust", "screens", "armour", "armour_boxes", "hull", *KINDS)
FIRER_FACTS = tuple(f"firer.{name}" for name in (*UNIT_FACTS, "tech_hit", "tech_damage"))
SHOT_FACTS = ("range", "band", "class", *FIRER_FACTS, *(f"target.{name}" for name in UNIT_FACTS))
THROW_FACTS = ("margin", "hit_roll", "hit_doubles")
HIT_FACTS = (*SHOT_FACTS, *THROW_FACTS)
DIE_FACTS = (*HIT_FACTS, "damage", "first", "natural", "doubles")
DESIGN_FACTS = ("mass", "thrust", "screens", "armour", "hull", "ftl", "advanced_drive", *KINDS)
MOUNT_FACTS = (
    *("class", "size", "arcs", "adjacent", "fore", "aft"),
    *(f"ship.{name}" for name in DESIGN_FACTS),
)
_SHARES = (("all", "damage"), ("half", "ceil(damage / 2)"), ("one", "1"), ("none", "0"))

ByClass = Annotated[Formula, Reads(("class",), "class")]
ByShot = Annotated[Formula, Reads(SHOT_FACTS, "band")]
ByThrow = Annotated[Formula, Reads((*SHOT_FACTS, "natural", "doubles", "roll", "need"), "band")]
ByHit = Annotated[Formula, Reads((*HIT_FACTS, "damage"), "band")]
ByDie = Annotated[Formula, Reads(DIE_FACTS, "band")]
ByRoll = Annotated[Formula, Reads((*DIE_FACTS, "roll", "face"), "band")]
ByTotal = Annotated[Formula, Reads((*SHOT_FACTS, "total"), "band")]
HitShare = Annotated[Formula, Reads((*HIT_FACTS, "damage"), "band", _SHARES)]
VolleyShare = Annotated[Formula, Reads((*SHOT_FACTS, "damage"), "band", _SHARES)]
ByMount = Annotated[Formula, Reads((*MOUNT_FACTS, "mass"), "class")]

ZERO, ONE = Formula.of(0), Formula.of(1)
SAYS_THE_TEST = Factory(lambda limit: f"needs {limit.ok.as_written()}", takes_self=True)
MOST_SIDES = 100
Sides = Annotated[int, Between(1, MOST_SIDES)]
Faces = tuple[tuple[Count, ...] | Count, ...]


def rows_of(faces: Faces) -> tuple[tuple[int, ...], ...]:
    flat = tuple(face for face in faces if isinstance(face, int))
    return (flat,) * bool(flat) + tuple(row for row in faces if isinstance(row, tuple))


@frozen(kw_only=True)
class Dice:
    sides: ByShot = Formula.of(6)
    best: ByShot | None = None
    """Keep only this many of the dice, the highest."""
    worst: ByShot | None = None
    retry_on: tuple[Sides, ...] = ()
    """Natural faces that do not count: the die is thrown once more, and that stands."""
    reroll_on: tuple[Sides, ...] = ()
    """Natural faces that count and earn another die."""
    reroll_when: Annotated[Formula, Reads((*SHOT_FACTS, "natural", "sides"), "band")] | None = None
    """A test for further such faces."""
    rerolls: ByShot | None = None
    """The most re-rolls that one die can earn. There is no limit if this is not given."""
    place: Place = place_field()


@frozen(kw_only=True)
class HitRoll(Dice):
    """The dice's total against `need` or `when`, each die by its `hits`, or a plain `percent`."""

    dice: ByShot = ONE
    modifier: ByShot = ZERO
    need: ByShot | None = None
    when: ByThrow | None = None
    percent: (
        Annotated[Formula, Reads(SHOT_FACTS, "band", limits=Between(-math.inf, 100))] | None
    ) = None
    hits: Faces = ()
    """How many hits each face scores, or several such rows."""
    row: Annotated[Formula, Reads((*SHOT_FACTS, "first"), "band")] = ZERO
    tries: ByShot = ONE
    burn_out: ByThrow | None = None


@frozen(kw_only=True)
class DamageRoll(Dice):
    """Each die is scored by itself, unless they `add_up` to one roll."""

    dice: ByHit = ONE
    add_up: bool = False
    modifier: ByDie = ZERO
    faces: Faces = ()
    """The score for each modified roll, or several such rows."""
    row: ByDie = ZERO
    lowest: Annotated[int, Between(-100, 100)] = 1
    highest: Annotated[int, Between(-100, 200)] | None = None
    score: ByRoll = Formula.of("face")
    pierce: ByRoll | None = None
    rerolls_pierce: bool = False
    knock_out: ByRoll = ZERO
    threshold_check: ByRoll | None = None
    backfire: ByRoll | None = None
    burn_out: ByRoll | None = None
    burn_out_dice: Annotated[int, Between(1, 100)] = 1

    @staticmethod
    def from_word(word: str, place: Place) -> dict[str, Any]:
        if not (dice := re.fullmatch(r"([0-9]{0,4})d([0-9]{1,4})", word.strip().lower())):
            raise place.error(
                'must be plain dice, as "2d6", or a table, as '
                '{ dice = 2, sides = 6, modifier = 1 } or { score = "2 * class" }.'
            )
        return {"dice": int(dice[1] or 1), "sides": int(dice[2])}


@frozen(kw_only=True)
class SecondRoll(DamageRoll):
    """Its formulas read the first roll's total as `damage`."""

    after: ByRoll | None = None
    """It is made once for each die of the first roll that passes this test, or else once."""
    instead: bool = False
    """Its score replaces the first roll's."""


@frozen(kw_only=True)
class Attack:
    """One way to fire. Against fighters and missiles, its damage is kills."""

    range: ByClass | None = None
    band: ByClass | None = None
    bands: tuple[Distance, ...] = ()
    """The far edge of each band, where they are not all one width."""
    attacks: ByShot = ONE
    """How many times one mount rolls to hit and for damage."""
    hit: HitRoll | None = None
    damage: DamageRoll | None = None
    second_roll: SecondRoll | None = None
    per_hit: Annotated[Formula, Reads((*HIT_FACTS, "total"), "band")] | None = None
    armour: HitShare = Formula.of("damage")
    """How much of each hit armour boxes may stop."""
    volley: ByTotal | None = None
    volley_armour: VolleyShare | None = None
    place: Place = place_field()


@frozen(kw_only=True)
class MountLimit:
    ok: ByMount
    says: str = SAYS_THE_TEST


@frozen(kw_only=True, slots=False)
class Fitted:
    """What shipbuilding needs to know about anything that a design can list."""

    about: str = ""
    also_called: tuple[Name, ...] = ()
    tags: tuple[Name, ...] = ()
    mass: Annotated[Formula, Reads(MOUNT_FACTS, "class", limits=NOT_NEGATIVE)] = ZERO
    points: Annotated[Formula, Reads((*MOUNT_FACTS, "mass"), "class", limits=NOT_NEGATIVE)] = ZERO
    classes: Annotated[int, Between(0, 12)] = 0
    """The highest class, if it comes in classes."""
    limits: frozendict[Name, MountLimit] = frozendict()


def by_any_name(rules: Mapping[str, Fitted]) -> dict[str, str]:
    """Each one's own name, by that and by whatever it is also called."""
    return {alias: name for name, rule in rules.items() for alias in (name, *rule.also_called)}


@frozen(kw_only=True)
class Equipment(Fitted):
    role: Literal[
        "fire-control",
        "area-fire-control",
        "bay",
        "magazine",
        "repair-party",
        "minelayer",
        "minesweeper",
        "idle",
        "structure",
    ]
    """An idle system takes threshold checks and does nothing. Structure does neither."""
    holds: Count | None = None
    """A minelayer's mines, unless each design gives its `size`."""
    place: Place = place_field()


@frozen(kw_only=True)
class Flight:
    """Makes a weapon a missile, which flies to its target."""

    move: Distance
    turn: Annotated[int, Between(0, 6)]
    turns: Annotated[int, Between(1, 1000)]
    attacks_astern: bool = False


@frozen(kw_only=True)
class Salvo:
    """Makes a weapon a salvo, which is placed before ships move."""

    reach: Distance
    missiles: Annotated[int, Between(1, 20)] = 6
    magazine: Name = ""


@frozen(kw_only=True)
class Weapon(Attack, Fitted):
    arcs: tuple[Name, ...] = ()
    """The arcs of a mount that names none. Empty is all round."""
    all_round_to_class: Annotated[int, Between(0, 12)] = 0
    fires_aft: bool = False
    shots: Annotated[int, Between(1, 1000)] | None = None
    fire_control: Literal["shared", "own", "none"] = "shared"
    fighters_only: bool = False
    hazard: bool = False
    """It lies on the table, as a mine does, and no design can list it."""
    flight: Flight | None = None
    salvo: Salvo | None = None
    against_fighters: Attack | None = None
    against_missiles: Attack | None = None
    against_salvos: Attack | None = None
    covers: Literal["own-ship", "with-area-fire-control", "friends", "area"] = "own-ship"
    defends_when: Annotated[Formula, Reads(("class", *FIRER_FACTS))] = ONE
    defence_needs_fire_control: bool = False

    @property
    def is_mounted(self) -> bool:
        return not (self.fighters_only or self.hazard)

    @property
    def role(self) -> str:
        return "weapon"

    @property
    def defences(self) -> dict[str, Attack | None]:
        return {
            "fighters": self.against_fighters,
            "missiles": self.against_missiles,
            "salvos": self.against_salvos,
        }
