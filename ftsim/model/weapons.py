"""What a rule file says about a weapon or any other system."""

from typing import Annotated, Literal

from attrs import Factory, frozen

from ftsim.model.formula import Formula
from ftsim.model.place import Place, place_field
from ftsim.model.schema import Between, Count, Distance, Name, Reads

KINDS = ("warship", "merchant", "station")
UNIT_FACTS = ("mass", "thrust", "rated_thrust", "screens", "armour", "armour_boxes", "hull", *KINDS)
FIRER_FACTS = tuple(f"firer.{name}" for name in (*UNIT_FACTS, "tech_hit", "tech_damage"))
SHOT_FACTS = ("range", "band", "class", *FIRER_FACTS, *(f"target.{name}" for name in UNIT_FACTS))
DIE_FACTS = (*SHOT_FACTS, "margin", "first", "natural")
DESIGN_FACTS = ("mass", "thrust", "screens", "armour", "hull", "ftl", "advanced_drive", *KINDS)
MOUNT_FACTS = (
    *("class", "size", "arcs", "adjacent", "fore", "aft"),
    *(f"ship.{name}" for name in DESIGN_FACTS),
)
_SHARES = (("all", "damage"), ("half", "ceil(damage / 2)"), ("one", "1"), ("none", "0"))

ByClass = Annotated[Formula, Reads(("class",), "class")]
ByShot = Annotated[Formula, Reads(SHOT_FACTS, "band")]
ByHit = Annotated[Formula, Reads((*SHOT_FACTS, "margin"), "band")]
ByDie = Annotated[Formula, Reads(DIE_FACTS, "band")]
ByRoll = Annotated[Formula, Reads((*DIE_FACTS, "roll", "face"), "band")]
ByTotal = Annotated[Formula, Reads((*SHOT_FACTS, "total"), "band")]
Share = Annotated[Formula, Reads((*SHOT_FACTS, "damage"), words=_SHARES)]
ByMount = Annotated[Formula, Reads((*MOUNT_FACTS, "mass"), "class")]

ZERO, ONE = Formula.of(0), Formula.of(1)
Sides = Annotated[int, Between(1, 100)]


@frozen(kw_only=True)
class Dice:
    sides: Sides = 6
    best: ByShot | None = None
    """Keep only this many of the dice, the highest."""
    reroll_on: tuple[Sides, ...] = ()
    """Natural faces that count and earn another die."""
    rerolls: ByShot | None = None
    """The most re-rolls that one die can earn. There is no limit if this is not given."""
    place: Place = place_field()


@frozen(kw_only=True)
class HitRoll(Dice):
    """The dice are added up. One of `need`, `percent` and `hits` says what the total means."""

    dice: ByShot = ONE
    modifier: ByShot = ZERO
    need: ByShot | None = None
    percent: ByShot | None = None
    hits: tuple[Annotated[int, Between(0, 20)], ...] = ()
    """How many hits each face of one die scores."""


@frozen(kw_only=True)
class DamageRoll(Dice):
    """Each die is scored by itself, and the scores are added up."""

    dice: ByHit = ONE
    modifier: ByDie = ZERO
    faces: tuple[tuple[Count, ...] | Count, ...] = ()
    """The score for each modified roll, or several such rows."""
    row: ByDie = ZERO
    lowest: Annotated[int, Between(-100, 100)] = 1
    highest: Annotated[int, Between(-100, 200)] | None = None
    score: ByRoll = Formula.of("face")
    rerolls_pierce: bool = False
    knock_out: ByRoll = ZERO
    threshold_check: ByRoll = ZERO
    backfire: ByRoll = ZERO
    burn_out: ByRoll = ZERO
    burn_out_dice: Annotated[int, Between(1, 100)] = 1

    @property
    def rows(self) -> tuple[tuple[int, ...], ...]:
        flat = tuple(face for face in self.faces if isinstance(face, int))
        return (flat,) * bool(flat) + tuple(row for row in self.faces if isinstance(row, tuple))


@frozen(kw_only=True)
class Attack:
    """One way to fire. Against fighters and missiles, its damage is kills."""

    range: ByClass | None = None
    band: ByClass | None = None
    bands: tuple[Distance, ...] = ()
    """The far edge of each band, where they are not all one width."""
    hit: HitRoll | None = None
    damage: DamageRoll | None = None
    second_roll: DamageRoll | None = None
    armour: Share = Formula.of("damage")
    """How much of each hit armour boxes may stop."""
    volley: ByTotal | None = None
    volley_armour: Share | None = None
    place: Place = place_field()


@frozen(kw_only=True)
class MountLimit:
    ok: ByMount
    says: str


@frozen(kw_only=True, slots=False)
class Fitted:
    """What shipbuilding needs to know about anything that a design can list."""

    about: str = ""
    also_called: tuple[Name, ...] = ()
    tags: tuple[Name, ...] = ()
    mass: Annotated[Formula, Reads(MOUNT_FACTS, "class")] = ZERO
    points: ByMount = ZERO
    classes: Annotated[int, Between(0, 12)] = 0
    """The highest class, if it comes in classes."""
    limits: dict[Name, MountLimit] = Factory(dict)


@frozen(kw_only=True)
class Equipment(Fitted):
    role: Literal[
        "fire-control", "area-fire-control", "bay", "magazine", "repair-party", "idle", "structure"
    ]
    """An idle system takes threshold checks and does nothing. Structure does neither."""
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
    flight: Flight | None = None
    salvo: Salvo | None = None
    against_fighters: Attack | None = None
    against_missiles: Attack | None = None
    against_salvos: Attack | None = None
    covers: Literal["own-ship", "with-area-fire-control", "friends", "area"] = "own-ship"
    defends_when: Annotated[Formula, Reads(("class", *FIRER_FACTS))] = ONE
    defence_needs_fire_control: bool = False

    @property
    def defences(self) -> dict[str, Attack | None]:
        return {
            "fighters": self.against_fighters,
            "missiles": self.against_missiles,
            "salvos": self.against_salvos,
        }
