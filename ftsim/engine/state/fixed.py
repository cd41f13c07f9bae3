"""What no battle changes: designs, the table and the goals."""

from ftsim.engine.native.memory.layout import Region, Secret, Wide, struct
from ftsim.engine.state.counts import FlightTally, WeaponTally
from ftsim.engine.state.odds import OddsTable
from ftsim.engine.state.workings import Area, Figure, Mounting, Reaction
from ftsim.engine.terms import NOBODY


@struct(Region.FIXED)
class Craft:
    """A type of fighter, missile or salvo."""

    kind: int
    size: int
    move: float
    """A salvo's is how far from its ship it may be placed."""
    turn: int
    endurance: int
    """Turns of combat for fighters, and of flight for the rest."""
    reach: float
    profile: int
    blind_arcs: int
    type: int
    has_ordnance: bool
    has_ace: bool = False
    effort: int = 1
    """The endurance that an attack on a ship costs."""
    locks_on: bool = False
    """Whether a die says how many of a salvo's missiles find the target."""
    homes: bool = True
    is_picky: bool = False
    """Whether a salvo passes over ships at which it has no shot."""
    aimed: tuple[int, ...] = ()
    area: Area
    fresh: OddsTable
    guns: OddsTable
    spent: OddsTable
    tally: Secret[FlightTally]
    guns_tally: Secret[WeaponTally]
    ordnance_tally: Secret[WeaponTally]


@struct(Region.FIXED)
class Fit:
    """One system of a design."""

    role: int
    key: Secret[Wide]
    type: int = NOBODY
    reach: float = 0
    best_worth: float = 0
    """The most that it can expect of one shot at an enemy ship."""
    mounting: Mounting
    counts_as: int = 1
    lends_within: float = 0
    check_modifier: int = 0
    loses_its_shots: bool = False
    takes_system_hits: bool = False
    is_rationed: bool = False
    """Whether it has few shots, and no order that says how many to fire."""
    is_sidearm: bool = False
    defends_in_arcs: bool = False
    spare_arcs: int = 0
    """Those that it covers only as point defence."""
    channel: int = NOBODY
    """Weapons share a fire control only on one channel. NOBODY needs none."""
    names_a_system: bool = False
    covers: int = 0
    cover_range: float = 0
    defence_needs_fire_control: bool = False
    flights: int = 0
    feeds: tuple[int, ...] = ()
    """The numbers of a launcher's magazines."""
    uses_magazine: bool = False
    is_core: bool = False
    tally: Secret[WeaponTally]


@struct(Region.FIXED)
class Drive:
    """What a ship may order under vector movement, in one state of repair."""

    thrust: int
    thrusters: int
    """The points that rotations and pushes may take."""
    is_shared: bool
    """Whether those come out of its thrust."""
    rotations: int
    """The most that it may make and can pay for."""
    rotation_cost: int
    pushes: int
    longest_push: int
    any_way: bool


@struct(Region.FIXED)
class Workings:
    """What follows from a ship's state, in an intricate battle."""

    profile: Figure
    has_effects: bool
    thrust: Figure
    turn_limit: Figure
    screens: Figure
    drives: tuple[Drive, ...]
    rolling_drives: tuple[Drive, ...]
    """Both by thrust."""
    mountings: tuple[Mounting, ...]
    reactions: tuple[Reaction, ...]
    moments: int
    """Those at which it has a reaction."""
    drifts: bool
    """Whether its figures can change though no system is lost or mended."""
    fires_in_detail: bool
    """Whether its shots can take orders, or change anything aboard."""
    has_orders: bool
    soaks: bool
    lends: bool


@struct(Region.FIXED)
class Design:
    mass: int
    points: int
    hull: int
    station: bool
    merchant: bool
    reach: float
    """Of its longest gun."""
    cover_reach: float
    """Of its point defence, against flights that are not attacking it."""
    row_ends: tuple[int, ...]
    thresholds: tuple[int, ...]
    crew_marks: tuple[int, ...]
    thrusts: tuple[int, ...]
    turn_limits: tuple[int, ...]
    advanced_drive: bool
    drives: tuple[Drive, ...]
    rolling_drives: tuple[Drive, ...]
    """What a roll leaves of each. Neither is read under cinematic movement."""
    roll_cost: int
    screens: int
    profiles: tuple[int, ...]
    """By state: drive hits * (screens + 1) + working screens."""
    workings: Workings
    holds_steady: bool
    launches: int
    recoveries: int
    odds_vary: bool
    """Whether anything depends on its state, but for its drive hits and screens as a target."""


@struct(Region.FIXED)
class Table:
    """Open space is a table without bounds."""

    bounded: bool
    width: float
    height: float


@struct(Region.FIXED)
class Goal:
    exit: int
    """NORTH, EAST, SOUTH, WEST, BY_FTL or 0."""
    ships: int
    destroy: tuple[int, ...]
    protect: tuple[int, ...]
    hold_out: int
    """The turn to last until, or 0."""
    points: bool
    breaks_at: float
    breaks_at_mass: float
    speed_limit: int
    """Of an exit that counts, or NEVER."""
    is_scored: bool
    own_shares: tuple[float, ...]
    enemy_shares: tuple[float, ...]
    """By Standing, the share of a ship's victory points that this side scores."""
    score_is_share: bool


@struct(Region.FIXED)
class Doctrine:
    hooks: Secret[tuple[int, ...]]
    """The address of each Hook's function, or 0."""
    keys: tuple[int, ...]
    values: tuple[float, ...]
    """A hash table of its parameters, whose length is a power of two. NOBODY is an empty slot."""
