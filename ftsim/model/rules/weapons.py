"""What a rule file says about a weapon or any other system."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Literal

from attrs import Factory, frozen

from ftsim.model.reading.formula import Facts, Formula, Number
from ftsim.model.reading.place import Place, place_field
from ftsim.model.reading.schema import NOT_NEGATIVE, Between, Count, Distance, Name, Reads, keys_of
from ftsim.model.rules.facts import (
    DESIGN_FACTS,
    HALF,
    HIT_FACTS,
    JUST_ONE,
    MOUNT_FACTS,
    ONE,
    ZERO,
    AsBuilt,
    ByClass,
    ByFirer,
    ByMount,
    ByShip,
    ByShot,
    ByTotal,
    HitShare,
    VolleyShare,
    spelt,
)
from ftsim.model.rules.gauges import Remembering
from ftsim.model.rules.rolls import DamageRoll, HitRoll, SecondRoll

SAYS_THE_TEST = Factory(lambda limit: f"needs {limit.ok.as_written()}", takes_self=True)
FlightKind = Literal["missiles", "salvos", "blasts"]


@frozen(kw_only=True)
class Attack:
    """One way to fire. Against fighters and missiles, its damage is kills."""

    range: ByClass | None = None
    band: ByClass | None = None
    bands: tuple[Distance, ...] = ()
    """The far edge of each band, where they are not all one width."""
    fires_when: ByShot | None = None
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
    inner_layers: Literal["next", "each", "none"] | None = None
    harms: Literal["hull", "systems"] = "hull"
    place: Place = place_field()

    @property
    def route(self) -> str:
        """Where the damage goes that the outer layer of armour may not stop."""
        if self.harms == "systems":
            return "systems"
        share = self.volley_armour or self.armour
        usual = "next" if share.says(HALF) else "each" if share.says(JUST_ONE) else "none"
        return self.inner_layers or usual


@frozen(kw_only=True)
class MountLimit:
    ok: ByMount
    says: str = SAYS_THE_TEST


@frozen(kw_only=True, slots=False)
class Fitted(Remembering):
    """What shipbuilding needs to know about anything that a design can list."""

    about: str = ""
    note: str = ""
    """A caution that goes with every result of a ship that carries it."""
    also_called: tuple[Name, ...] = ()
    tags: tuple[Name, ...] = ()
    mass: Annotated[Formula, Reads(MOUNT_FACTS, "class", limits=NOT_NEGATIVE)] = ZERO
    points: Annotated[Formula, Reads((*MOUNT_FACTS, "mass"), "class", limits=NOT_NEGATIVE)] = ZERO
    classes: Annotated[int, Between(0, 12)] = 0
    """The highest class, if it comes in classes."""
    usual_class: Annotated[int, Between(1, 12)] | None = None
    settings: tuple[Name, ...] = ()
    """The first is the usual one. Other names for one follow it, after a slash."""
    set_before_battle: bool = False
    limits: frozendict[Name, MountLimit] = frozendict()
    standard: Annotated[Formula, Reads(DESIGN_FACTS)] | None = None
    """How many every ship has for nothing or, if it comes in classes, one of which class."""
    check_modifier: AsBuilt | None = None
    lost_for_good: bool = False

    @property
    def setting_names(self) -> dict[str, str]:
        """Each setting, by any of its names."""
        names = [[name.strip("-") for name in entry.split("/")] for entry in self.settings]
        return {alias: own[0] for own in names for alias in own}

    @property
    def each_setting(self) -> list[str]:
        return [*dict.fromkeys(self.setting_names.values())] or [""]

    def facts(self, class_: int, setting: str = "") -> dict[str, Number]:
        """With no setting, the usual one."""
        if not self.settings:
            return {"class": class_}
        known = self.each_setting
        chosen = setting or known[0]
        tests = {f"setting.{spelt(name)}": int(name == chosen) for name in known}
        return {"class": class_, "setting": known.index(chosen) + 1, **tests}

    def label(self, name: str, class_: int | None, setting: str = "") -> str:
        usual = self.each_setting[0] if self.settings else ""
        is_shown = self.set_before_battle or setting not in ("", usual)
        return name + f"-{class_}" * bool(self.classes) + f"-{setting or usual}" * is_shown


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
        "screen",
        "turret",
        "device",
        "idle",
        "structure",
    ] = "device"
    """A device works through formulas alone. An idle system only takes threshold checks."""
    counts_as: Annotated[int, Between(1, 100)] = 1
    """So many fire controls."""
    reach: Distance = 0
    """Friends this near count it as their own, in formulas."""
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
    homes: bool = True
    aimed: tuple[Annotated[int, Between(1, 7)], ...] = ()
    """It names a ship at launch, and each missile needs this roll, by equal bands of `reach`."""
    counts_as: FlightKind | None = None
    """To point defence."""


@frozen(kw_only=True, slots=False)
class Area:
    spares_friends: bool = False
    hits_flights: bool = True


@frozen(kw_only=True)
class Blast(Area):
    radius: ByClass
    strength: ByClass = ONE
    """How many times each victim is attacked. Point defence takes it off a marker."""
    fades: Distance = 0
    """It loses 1 strength for each such distance, after the first."""


@frozen(kw_only=True)
class Strip(Area):
    width: ByClass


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
    blast: Blast | None = None
    strip: Strip | None = None
    ready_when: ByShip | None = None
    endurance: Annotated[int, Between(1, 100)] = 1
    """What a fighter group spends to attack a ship with it."""
    against_fighters: Attack | None = None
    against_missiles: Attack | None = None
    against_salvos: Attack | None = None
    against_blasts: Attack | None = None
    covers: Literal["own-ship", "with-area-fire-control", "friends", "area"] = "own-ship"
    covers_when: ByClass = ONE
    defends_when: ByFirer = ONE
    defends_in_arcs: bool = False
    defends_aft: bool = True
    defence_needs_fire_control: bool = False

    @property
    def is_mounted(self) -> bool:
        return not (self.fighters_only or self.hazard)

    @property
    def role(self) -> str:
        return "weapon"

    @property
    def flies_as(self) -> str | None:
        """The kind of target that it launches."""
        if self.salvo:
            return self.salvo.counts_as or ("blasts" if self.blast else "salvos")
        return "missiles" if self.flight else None

    def blast_radius(self, facts: Facts, most_if_placed: float) -> Number | float:
        """Vector movement caps that of a marker which is placed blind."""
        assert self.blast is not None
        radius, is_placed = self.blast.radius(facts), self.salvo and not self.salvo.homes
        return min(radius, most_if_placed) if is_placed else radius

    @property
    def is_sidearm(self) -> bool:
        """Point defence that can also be turned on ships."""
        is_free = self.fire_control == "none" and not self.shots
        return is_free and self.covers != "own-ship" and self.against_fighters is not None

    @cached_property
    def at_ships(self) -> Attack:
        """Without its price, arcs and the like, which make no difference to its dice."""
        return Attack(**{key: getattr(self, key) for key in keys_of(Attack)}, place=self.place)

    @property
    def attacks_made(self) -> list[Attack]:
        return [self.at_ships, *filter(None, self.defences.values())]

    @property
    def defences(self) -> dict[str, Attack | None]:
        return {
            "fighters": self.against_fighters,
            "missiles": self.against_missiles,
            "salvos": self.against_salvos,
            "blasts": self.against_blasts,
        }
