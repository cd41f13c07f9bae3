"""What each kind of formula may read. A * stands for names that the rule set itself gives."""

from typing import Annotated

from ftsim.model.reading.formula import Formula
from ftsim.model.reading.schema import Reads

KINDS = ("warship", "merchant", "station")
UNIT_FACTS = (
    *("mass", "thrust", "rated_thrust", "screens", "armour", "armour_boxes", "hull", *KINDS),
    *("armour_layers", "skill"),
)
RECORD_FACTS = (
    *("speed", "turned", "damage", "hull_left", "rows_lost", "armour_left", "fire_controls"),
)
"""Those that change in play, as `thrust` and `screens` do."""
TECH_FACTS = ("tech_hit", "tech_damage")


def _of(role: str, *names: str) -> tuple[str, ...]:
    return tuple(f"{role}.{name}" for name in (*UNIT_FACTS, *RECORD_FACTS, "*", *names))


SETTING, OWN, ANGLES = "setting*", "own*", "angles*"
"""A mount's setting; its gauges, or the ship's; and the turn, with the arcs of a shot."""
FIRER_FACTS = _of("firer", *TECH_FACTS)
TARGET_FACTS = _of("target")
SHOT_FACTS = ("range", "band", "class", SETTING, OWN, ANGLES, *FIRER_FACTS, *TARGET_FACTS)
SHIP_FACTS = ("class", SETTING, OWN, *_of("ship"))
THROW_FACTS = ("margin", "hit_roll", "hit_doubles")
HIT_FACTS = (*SHOT_FACTS, *THROW_FACTS)
DIE_FACTS = (*HIT_FACTS, "damage", "first", "natural", "doubles")
DESIGN_FACTS = (
    *("mass", "thrust", "screens", "armour", "hull", "ftl", "advanced_drive", *KINDS),
    *("armour_depth", "regenerating"),
)
MOUNT_FACTS = (
    *("class", "size", "arcs", "adjacent", "fore", "aft", SETTING),
    *(f"ship.{name}" for name in DESIGN_FACTS),
)
HALF, JUST_ONE = "ceil(damage / 2)", "1"
_SHARES = (("all", "damage"), ("half", HALF), ("one", JUST_ONE), ("none", "0"))

ByClass = Annotated[Formula, Reads(("class", SETTING), "class")]
ByFirer = Annotated[Formula, Reads(("class", SETTING, *FIRER_FACTS))]
ByShot = Annotated[Formula, Reads(SHOT_FACTS, "band")]
ByThrow = Annotated[Formula, Reads((*SHOT_FACTS, "natural", "doubles", "roll", "need"), "band")]
ByHit = Annotated[Formula, Reads((*HIT_FACTS, "damage"), "band")]
ByDie = Annotated[Formula, Reads(DIE_FACTS, "band")]
ByRoll = Annotated[Formula, Reads((*DIE_FACTS, "roll", "face"), "band")]
ByTotal = Annotated[Formula, Reads((*SHOT_FACTS, "total"), "band")]
HitShare = Annotated[Formula, Reads((*HIT_FACTS, "damage"), "band", _SHARES)]
VolleyShare = Annotated[Formula, Reads((*SHOT_FACTS, "damage"), "band", _SHARES)]
ByMount = Annotated[Formula, Reads((*MOUNT_FACTS, "mass"), "class")]
ByShip = Annotated[Formula, Reads(SHIP_FACTS)]
AsBuilt = Annotated[Formula, Reads((*MOUNT_FACTS, "count.*"), "class")]

ZERO, ONE = Formula.of(0), Formula.of(1)


def spelt(name: str) -> str:
    """As a formula must write it."""
    return name.replace("-", "_")
