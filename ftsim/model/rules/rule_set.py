"""A rule set: everything that a rule file can say, apart from the weapons' own keys."""

import math
from functools import cached_property
from typing import Annotated, Any, Literal

from attrs import field, frozen

from ftsim.model.reading.formula import Formula, Number, exact
from ftsim.model.reading.limits import MOST_TURNS, Turn
from ftsim.model.reading.place import Place, place_field
from ftsim.model.reading.schema import (
    NOT_NEGATIVE,
    SHARE,
    Between,
    Count,
    Distance,
    Name,
    Reads,
    every_formula,
    names_read,
    unstructure,
)
from ftsim.model.rules.facts import (
    DESIGN_FACTS,
    SHOT_FACTS,
    TARGET_FACTS,
    ZERO,
    ByFirer,
    ByShip,
    ByShot,
    ByTotal,
    spelt,
)
from ftsim.model.rules.gauges import Effect, Remembering
from ftsim.model.rules.weapons import SAYS_THE_TEST, Equipment, MountLimit, Weapon

Phase = Literal[
    "orders",
    "missiles",
    "movement",
    "fighters",
    "fighters-again",
    "targets",
    "dogfights",
    "point-defence",
    "fire",
    "strikes",
    "repairs",
]
HULL_VALUES = ("boxes", "rows", "fire_controls", "parties")
TALLY_FACTS = ("count.*", "mass_of.*")
_BUILT = (*DESIGN_FACTS, *HULL_VALUES, *TALLY_FACTS, "capacity")

ByHull = Annotated[Formula, Reads((*DESIGN_FACTS, *HULL_VALUES))]
ByDesign = Annotated[Formula, Reads(_BUILT)]
ByFit = Annotated[Formula, Reads((*_BUILT, "fitted_mass", "part.*"))]
Share = Annotated[Formula, Reads((), limits=SHARE)]
MINE, DUST = "mine", "dust"
"""The weapons whose dice these hazards roll."""
HEAVIEST = 10_000
Mass = Annotated[int, Between(1, HEAVIEST)]


@frozen(kw_only=True)
class Vector:
    """The defaults are Fleet Book 2's."""

    played: bool = False
    """The overlay sets it, so that changing another key cannot turn vector movement on."""
    separate_thrusters: bool = False
    """Whether rotations and pushes have half the thrust to themselves, or share all of it."""
    rotations: Annotated[int, Between(0, 6)] = 6
    pushes: Annotated[int, Between(0, 3)] = 3
    """Both are the most in a turn. No two pushes go the same way."""
    longest_push: Annotated[int, Between(0, 30)] = 1
    rotation_cost: Annotated[int, Between(0, 30)] = 1
    roll_cost: Annotated[int, Between(0, 30)] = 1
    advanced_any_way: bool = True
    """Whether an advanced drive may thrust towards any clock point without rotating."""
    salvo_reach: Annotated[float, Between(1, 500)] = 3
    blast_radius: Annotated[float, Between(1, 500)] = 4
    """The most, for a marker that does not home."""


@frozen(kw_only=True)
class Movement:
    turn: Annotated[Formula, Reads(("thrust", "advanced_drive"))]
    damaged_thrust: Annotated[Formula, Reads(("thrust",))]
    halted_pivot: bool = True
    short_first_leg: bool = False
    """Whether the first half of a turning move is rounded down."""
    vector: Vector | None = None
    rolling: bool = False
    jump_danger: bool = False
    """Of leaving near a ship or a rock. Jumping in is always dangerous."""

    @property
    def most_placed_blast(self) -> float:
        return self.vector.blast_radius if self.vector else math.inf


@frozen(kw_only=True)
class Fire:
    order: Literal["alternate", "simultaneous", "as-if-simultaneous", "random"] = "alternate"
    first: Literal["die", "most-ships"] = "die"
    blind_arcs: tuple[Name, ...] = ()
    launch_needs_fire_control: bool = False


@frozen(kw_only=True)
class SystemHits:
    """What comes of a phase's hits by weapons that harm systems."""

    lost_on: Annotated[Formula, Reads(("hits", "rows"))] = Formula.of("7 - min(3, hits) - rows")
    systems: tuple[Name, ...] = ("drive", "fire-control", "screen", "ftl")


@frozen(kw_only=True)
class Damage:
    armour: Literal["levels", "boxes"]
    most_screens: Annotated[int, Between(0, 10)]
    spare_boxes: Literal["top", "bottom"]
    several_rows: Literal["check-each", "one-harder-check"]
    checks: Literal["each-attack", "each-phase"] = "each-attack"
    armour_arcs: frozendict[Name, Annotated[int, Between(0, 1000)]] = frozendict()
    """The shares in which a design's boxes go to arcs, unless it says itself."""
    regeneration: tuple[Literal["lost", "nothing", "restored"], ...] = (
        *("lost", "nothing", "nothing", "nothing"),
        *("restored", "restored"),
    )
    system_hits: SystemHits = SystemHits()
    core_systems: bool = False
    striking_colours: bool = False


@frozen(kw_only=True)
class Core:
    """Each list is by the face of a die."""

    bridge_turns: tuple[Turn, ...] = (1, 2, 3, 4, 5, MOST_TURNS)
    """Out of control, counting the turn of the hit."""
    life_support_turns: tuple[Turn, ...] = (1, 2, 3, 4, 5, 6)
    """Until it fails, counting from the next turn."""
    explodes: Share = Formula.of("1 / 3")
    """Each turn, for a damaged power core."""


@frozen(kw_only=True)
class Hazards:
    lock_on: Share = Formula.of("1 / 2")
    """The chance to fire at all through dust."""
    safe_speed: Count = 12
    """In dust."""
    speed_per_meteor_die: Annotated[int, Between(1, 1000)] = 6
    armour_stops_meteors: bool = False


@frozen(kw_only=True)
class Mines:
    fires_once: bool = True
    """Or else at every enemy that passes in that turn."""
    sweeping: tuple[Literal["attacks", "nothing", "swept"], ...] = (
        *("attacks", "nothing"),
        *("swept", "swept", "swept", "swept"),
    )


@frozen(kw_only=True)
class Repair:
    chance: Annotated[Formula, Reads(("parties",), "parties", limits=SHARE)]
    most_per_job: Annotated[int, Between(1, 100)] = 100
    parties_lost_to: Literal["threshold-checks", "hull-damage", "nothing"]


@frozen(kw_only=True)
class Victory:
    by_losses: bool = True
    """Whether losses decide a battle that runs out of turns with no goal met."""
    lead: Share = Formula.of("1 / 3")
    """By how much more of its points the loser must have lost."""
    protected_must_stay: bool = True
    fleet_morale: bool = False
    morale_share: Share = Formula.of("1 / 2")
    """Of its mass, whose loss makes a side withdraw."""


@frozen(kw_only=True)
class Hull:
    """One layer of a hull's make-up. Its formulas read what the layers before it came to."""

    boxes: ByHull | None = None
    rows: ByHull | None = None
    fire_controls: ByHull | None = None
    parties: ByHull | None = None
    thresholds: Annotated[Formula, Reads((*DESIGN_FACTS, "row"), "row")] | None = None
    fires_aft: bool | None = None


@frozen(kw_only=True)
class HullClass(Hull):
    from_: Mass = 1
    to: Mass = HEAVIEST
    place: Place = place_field()


@frozen(kw_only=True)
class FighterType:
    """A type states only how it differs from `standard`, so that types can be combined."""

    move: Distance | None = None
    endurance: Count | None = None
    screens: Annotated[int, Between(-3, 3)] | None = None
    group: Annotated[int, Between(1, 20)] | None = None
    skill: Annotated[int, Between(-10, 10)] | None = None
    ace: bool | None = None
    weapon: Name | None = None
    spent_weapon: Name | None = None
    ordnance: Name | None = None
    extra_points: Annotated[Formula, Reads(())] = ZERO
    place: Place = place_field()


Caught = Literal["no-reply", "escapes", "dogfight"]


@frozen(kw_only=True)
class Fighters:
    group: Annotated[int, Between(1, 20)] = 6
    points: Annotated[Formula, Reads((), limits=NOT_NEGATIVE)] = ZERO
    """What a standard group costs beyond its bay."""
    launch: ByDesign
    recover: ByDesign
    carrier_holds_steady: bool = True
    catapults: ByDesign = ZERO
    """A test for the designs that need not."""
    launch_move: Share = Formula.of(1)
    rearm: tuple[Count, ...] = (1,)
    """Turns aboard, by a die with this many faces. 0 is for good."""
    second_move: Distance = 0
    contact: Distance = 1
    endurance: bool = True
    home_within: Count = 0
    caught: tuple[Caught, ...] = ("dogfight",)
    morale: bool = False
    morale_breaks_after: Count = 0
    lost_per_missile_killed: Share = ZERO
    screening: bool = False
    may_press_on: bool = False
    """Whether a group that is caught on its attack run may go on with it."""
    aces: bool = False
    ace_chance: Share = Formula.of("1 / 6")
    types: frozendict[Name, FighterType]


@frozen(kw_only=True)
class Modifier:
    """A change to several weapons' shots at ships."""

    weapons: tuple[Name, ...]
    fires_when: ByShot | None = None
    range: Annotated[Formula, Reads(("range", *TARGET_FACTS))] | None = None
    """What the range counts as. It is never less."""
    hit: ByShot | None = None
    dice: ByShot | None = None
    damage: Annotated[Formula, Reads((*SHOT_FACTS, "first", "natural"), "band")] | None = None
    per_hit: ByTotal | None = None
    volley: ByTotal | None = None
    place: Place = place_field()


@frozen(kw_only=True)
class Flak:
    """Lets ship guns fire at fighters and missiles, at full range. A hit kills one."""

    weapons: tuple[Name, ...]
    when: ByFirer
    fighters: ByShot
    missiles: ByShot
    place: Place = place_field()


@frozen(kw_only=True)
class DesignLimit:
    ok: ByFit
    says: str = SAYS_THE_TEST


@frozen(kw_only=True)
class Construction:
    capacity: ByHull
    mass: frozendict[Name, ByDesign] = frozendict()
    points: frozendict[Name, ByFit] = frozendict()
    adjustment: Annotated[Formula, Reads((*_BUILT, "total"))] | None = None
    """Added to the total of all other points."""
    limits: frozendict[Name, DesignLimit] = frozendict()
    weapon_limits: frozendict[Name, MountLimit] = frozendict()
    fighters_in_price: bool = True
    other_prices: tuple[Name, ...] = ()
    """Switches under which `check` prices a design again."""
    builder: Literal["fleet-book", "continuum"] = "fleet-book"
    """How the ship builder's files are read."""


@frozen(kw_only=True)
class RuleSet(Remembering):
    name: str
    about: str = ""
    edition: Name
    switches: frozendict[Name, bool | float] = frozendict()
    arcs: tuple[Name, ...]
    """Equal arcs, clockwise from the one centred on the bow."""
    sequence: tuple[Phase, ...]
    movement: Movement
    fire: Fire
    damage: Damage
    repair: Repair
    victory: Victory = Victory()
    core: Core = Core()
    hazards: Hazards = Hazards()
    mines: Mines = Mines()
    hull: Hull
    classes: frozendict[Name, HullClass] = frozendict()
    kinds: frozendict[Literal["warship", "merchant", "station"], Hull] = frozendict()
    fighters: Fighters
    weapons: frozendict[Name, Weapon]
    systems: frozendict[Name, Equipment]
    modifiers: frozendict[Name, Modifier] = frozendict()
    facts: frozendict[Name, ByShip] = frozendict()
    effects: frozendict[Name, Effect] = frozendict()
    flak: Flak | None = None
    construction: Construction
    not_played: tuple[Name, ...] = ()
    place: Place = place_field()
    files: tuple[str, ...] = field(default=(), eq=False)
    """The user's own, of those that it was stacked from."""

    @cached_property
    def as_written(self) -> Any:
        """Kept, since the thousands of matches in a study share a few rule sets."""
        return unstructure(self)

    @cached_property
    def switch_facts(self) -> dict[str, Number]:
        return {spelt(name): exact(value) for name, value in self.switches.items()}

    @cached_property
    def fittings(self) -> dict[str, Weapon | Equipment]:
        """What a design may list, by name."""
        mounted = {name: item for name, item in self.weapons.items() if item.is_mounted}
        return {**mounted, **self.systems}

    @property
    def designs_state_hull(self) -> bool:
        """Whether a design says how many hull boxes it has, or its mass decides."""
        return self.hull.boxes is not None and "hull" in self.hull.boxes.names

    def labels(self, name: str) -> set[str]:
        """The words by which a rule can pick out a weapon or system: its name, its tags, "all"."""
        if weapon := self.weapons.get(name):
            return {name, *["all"] * (not weapon.hazard), *weapon.tags}
        return {name, *self.systems[name].tags}

    def modifiers_of(self, weapon: str) -> tuple[Modifier, ...]:
        labels = self.labels(weapon)
        return tuple(each for each in self.modifiers.values() if labels.intersection(each.weapons))

    @cached_property
    def angles(self) -> frozenset[str]:
        """The facts that tell how a shot leaves one ship and strikes another."""
        names = ("bearing", *map(spelt, self.arcs))
        return frozenset(f"{role}.{name}" for role in ("firer", "target") for name in names)

    @cached_property
    def weapon_formulas(self) -> dict[str, frozenset[Formula]]:
        """By weapon, all that can bear on its shots."""
        return {
            name: every_formula(
                *weapon.attacks_made, weapon.defends_when, *self.modifiers_of(name), self.flak
            )
            for name, weapon in self.weapons.items()
        }

    @cached_property
    def read_in_play(self) -> frozenset[str]:
        """The facts of ships that any formula reads during a battle."""
        read = names_read(
            self.fittings,
            self.weapons,
            self.modifiers,
            self.flak,
            self.orders,
            self.facts,
            self.effects,
            self.reactions,
        )
        return frozenset(name for name in read if name.startswith(("ship.", "firer.", "target.")))

    def arc_mask(self, arcs: tuple[str, ...]) -> int:
        """One bit for each arc, the bow's lowest."""
        return sum(1 << self.arcs.index(arc) for arc in set(arcs))
