"""The rules as the engine reads them, and what lies on the table."""

from ftsim.engine.native.memory.layout import Region, Secret, Wide, struct
from ftsim.engine.state.counts import WeaponTally
from ftsim.engine.state.odds import Odds, OddsTable
from ftsim.engine.terms import NEVER, NOBODY


@struct(Region.BATTLE)
class Feature:
    """A disc of terrain. It has moved for the turn before any orders are written."""

    kind: int
    x: float = 0
    y: float = 0
    radius: float = 0
    step_x: float = 0
    step_y: float = 0
    """How far it moves each turn."""
    safe_speed: int


@struct(Region.BATTLE)
class Mine:
    id: int
    x: float = 0
    y: float = 0
    in_play: bool = False
    live_on: int = NEVER
    """The first turn on which it can fire, once it has been laid."""
    layer: Secret[int] = NOBODY
    share: Secret[float] = 0
    """The ship that is laying it, and how far through its move."""
    key: Secret[Wide]


@struct(Region.FIXED)
class Hazard:
    """The dice of a side's mines, or of dust."""

    odds: OddsTable
    reach: float
    tally: Secret[WeaponTally]


@struct(Region.FIXED)
class Options:
    """The rules that most battles do without."""

    rolling: bool
    jump_danger: bool
    striking_colours: bool
    bridge_turns: tuple[int, ...]
    life_support_turns: tuple[int, ...]
    core_explodes: float
    screening: bool
    may_press_on: bool
    ace_chance: float
    lock_on: float
    dust: Hazard
    speed_per_meteor_die: int
    armour_stops_meteors: bool
    mines_fire_once: bool
    sweeping: tuple[int, ...]
    launch_move: float
    checks_each_phase: bool
    has_lenders: bool
    has_blasts: bool
    regeneration: tuple[int, ...]
    system_checks: tuple[tuple[int, ...], ...]
    """By system hits and by rows lost, the roll that loses a system."""
    leaving: tuple[int, ...]
    striking: tuple[int, ...]
    """What a shot's angle at each end adds to a profile. Empty if no dice read one."""
    veiled: int
    unscreened: int
    bare: int
    """What dust adds to a profile; and for a survey, having no screens, and no armour either."""
    fighter_weapons: Secret[tuple[int, ...]]
    """The numbers of their tallies."""
    first_cause: Secret[int]
    """The number of the first Cause."""


@struct(Region.BATTLE)
class Rules:
    """Each battle has a copy, since every line of sight depends on where its terrain lies."""

    arc_sines: tuple[float, ...]
    arc_cosines: tuple[float, ...]
    """Of the lines between arcs, for half the circle."""
    steps_per_unit: float
    no_shot: Odds
    halted_pivot: bool
    simultaneous: bool
    last_shots: bool
    """Whether a ship that is lost in the fire phase still has its go."""
    most_ships_first: bool
    one_harder_check: bool
    parties_take_checks: bool
    repair_chances: tuple[float, ...]
    """By the number of parties on a job."""
    launch_needs_fire_control: bool
    rearm: tuple[int, ...]
    second_move: float
    contact: float
    endurance: bool
    home_within: int
    caught: tuple[int, ...]
    morale: bool
    morale_breaks_after: int
    lost_per_missile_killed: float
    wins_by_losses: bool
    winning_lead: float
    protected_must_stay: bool
    options: Options
    terrain: list[Feature]
    has_cover: bool
    """Whether any terrain blocks or veils fire."""
    is_oblique: bool
    """Whether there is more to a line of sight than its range and arc."""
    is_intricate: bool
    has_hazards: bool
    """Whether anything but an edge can make a move unwise."""
