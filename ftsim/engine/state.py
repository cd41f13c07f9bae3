"""Everything that a battle consists of. A doctrine sees all of it but the fields marked Secret."""

from __future__ import annotations

from attrs import Factory

from ftsim.engine.memory.layout import Own, Region, Secret, Wide, struct
from ftsim.engine.terms import NOBODY

GUIDE = 32

# What no battle changes


@struct(Region.FIXED)
class Result:
    armour: int
    hull: int
    knock_out: bool
    threshold_check: int
    burn_out: bool
    backfire: bool
    harms: bool
    has_effect: bool


@struct(Region.FIXED)
class Odds:
    """One mount against one target at one range."""

    hit: float
    mean: float
    worth: float
    """The mean, plus an allowance for needle and EMP effects."""
    up_to: tuple[float, ...]
    """The chance of each result or an earlier one."""
    guide: tuple[int, ...]
    """For each of GUIDE equal slices of chance, the first result in it."""
    results: tuple[Result, ...]
    volley: tuple[int, ...]
    volley_armour: tuple[int, ...]


OddsTable = tuple[tuple[Odds, ...], ...]
"""By a target's profile, then by range step. Each row ends with no shot."""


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
    tables: tuple[OddsTable, ...] = ()
    """By the state of its own ship, if that makes a difference."""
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
    tally: Secret[WeaponTally]


@struct(Region.FIXED)
class Design:
    mass: int
    points: int
    hull: int
    station: bool
    merchant: bool
    reach: float
    """Of its longest gun."""
    row_ends: tuple[int, ...]
    thresholds: tuple[int, ...]
    crew_marks: tuple[int, ...]
    thrusts: tuple[int, ...]
    turn_limits: tuple[int, ...]
    screens: int
    profiles: tuple[int, ...]
    """By state: drive hits * (screens + 1) + working screens."""
    launches: int
    recoveries: int
    odds_vary: bool
    """Whether damage to the ship can change its weapons' odds."""


@struct(Region.FIXED)
class Rules:
    arc_sines: tuple[float, ...]
    arc_cosines: tuple[float, ...]
    """Of the lines between arcs, for half the circle."""
    steps_per_unit: float
    no_shot: Odds
    halted_pivot: bool
    simultaneous: bool
    most_ships_first: bool
    one_harder_check: bool
    parties_take_checks: bool
    repair_chances: tuple[float, ...]
    """By the number of parties on a job."""
    launch_needs_fire_control: bool
    carrier_holds_steady: bool
    rearm: tuple[int, ...]
    second_move: float
    contact: float
    endurance: bool
    home_within: int
    caught: tuple[int, ...]
    morale: bool
    morale_breaks_after: int
    lost_per_missile_killed: float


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


@struct(Region.FIXED)
class Doctrine:
    hooks: Secret[tuple[int, ...]]
    """The address of each Hook's function, or 0."""
    keys: tuple[int, ...]
    values: tuple[float, ...]


# What a batch adds up, and its working space


@struct(Region.BATCH)
class WeaponTally:
    number: int
    hits: Wide = 0
    damage: Wide = 0
    defence_shots: Wide = 0
    kills: Wide = 0
    ranges: list[int]
    """Shots at ships, by range rounded up."""


@struct(Region.BATCH)
class FlightTally:
    launched: Wide = 0
    struck: Wide = 0
    landed: Wide = 0
    expired: Wide = 0
    shot_down: list[int]
    """By WeaponTally.number."""


@struct(Region.BATCH)
class ShipTally:
    fates: list[int]
    destroyed_by: list[int]
    """By WeaponTally.number, and last by the scenario."""
    damage: Wide = 0
    repairs: Wide = 0


@struct(Region.BATCH)
class Shot:
    """Fire that has been declared and checked, but not yet rolled."""

    odds: Odds
    tally: WeaponTally
    key: Wide = 0
    control: Wide = 0
    distance: float = 0
    firer: int = 0
    system: int = 0
    type: int = 0
    count: int = 0
    target: int = 0
    named: int = 0


@struct(Region.BATCH)
class Entry:
    happening: int = 0
    actor: int = 0
    target: int = 0
    detail: int = 0
    amount: int = 0
    count: int = 0
    distance: float = 0


@struct(Region.BATCH)
class Desk:
    """Every phase finishes with one battle before the next, so they can share this."""

    shots: list[Shot]
    declared: int = 0
    log: list[Entry]
    logged: int = 0


@struct(Region.BATCH)
class Batch:
    battles: list[Battle]
    active: list[Battle]


# One battle


@struct(Region.BATTLE)
class System:
    fit: Fit
    odds: OddsTable
    owner: int
    number: int
    """Its place in its owner's systems."""
    arcs: int
    shots: int
    """Shots left, or a magazine's loads. UNLIMITED for the rest."""
    ready_on: int = 0
    hits: int = 0
    lasting_hits: int = 0
    flight: int = NOBODY
    """The id of a bay's group or a launcher's first missile."""
    working: bool = True


@struct(Region.BATTLE)
class Ship:
    id: int
    x: float
    y: float
    course: int
    speed: int
    in_play: bool = False
    thrust: int = 0
    turn_limit: int = 0
    profile: int = 0
    damage: int = 0
    armour: int
    screens: int = 0
    fire_controls: int = 0
    controls_used: int = 0
    area_fire_controls: int = 0
    drive_hits: int = 0
    has_ftl: bool = False
    jumping: bool = False
    parties: int
    repair_jobs: int = 0
    fate: int
    side: Side
    design: Design
    weapons: list[System]
    """Those that can fire at ships."""
    command: Secret[View]
    turn: Secret[int] = 0
    accelerate: Secret[int] = 0
    jump: Secret[bool] = False
    urgency: Secret[float] = 0
    key: Secret[Wide]
    checks: Secret[int] = 0
    recovered: Secret[int] = 0
    destroyed_by: Secret[int] = 0
    scatter: Secret[float]
    tally: Secret[ShipTally]
    systems: list[System]
    """In the usual order of repair."""
    defences: list[System]
    launchers: list[System]
    bays: list[System]


@struct(Region.BATTLE)
class Flight:
    """A fighter group, a missile or a salvo."""

    id: int
    x: float = 0
    y: float = 0
    course: int = 12
    in_play: bool = False
    size: int
    profile: int
    craft: Craft
    odds: OddsTable
    side: Side
    endurance: int
    allowance: float = 0
    """How far it may go in the move that it is being asked for."""
    carrier: int
    bay: int
    ready_on: int = 0
    has_ordnance: bool
    homing: bool = False
    lost_on: int = 0
    """The turn at whose end a spent group is lost, or 0."""
    target: int = NOBODY
    foe: int = NOBODY
    """The group that it is in a dogfight with."""
    under_fire: float = 0
    """The kills expected of the point defence aimed at it so far this turn."""
    failed_morale: int = 0
    fought: bool = False
    named: Secret[int] = NOBODY
    launching: Secret[bool] = False
    key: Secret[Wide]
    command: Secret[View]


@struct(Region.BATTLE)
class Side:
    number: int
    enemy: Side
    goal: Goal
    ships: list[Ship]
    in_play: list[Ship]
    flying: list[Flight]
    flights: list[Flight]
    points: int
    points_lost: int = 0
    to_come: int
    exited: int = 0
    escaped: int = 0
    views: Secret[list[View]]
    firing_order: Secret[list[Ship]]
    next_to_fire: Secret[int] = 0


@struct(Region.BATTLE)
class Line:
    """One order on a doctrine's sheet. The engine trusts nothing on it."""

    act: int = 0
    owner: Wide = 0
    system: Wide = 0
    target: Wide = 0
    number: Wide = 0
    control: Wide = 0
    x: float = 0
    y: float = 0


@struct(Region.BATTLE)
class Sheet:
    lines: list[Line]
    written: int = 0
    controls: int = 0
    area_controls: int = 0
    luck: Wide = 0


@struct(Region.BATTLE)
class View:
    """What one doctrine sees."""

    turn: int = 0
    turns: int
    ships_have_moved: bool = False
    friends: list[Ship]
    enemies: list[Ship]
    """Those in play, in the scenario's order."""
    rules: Rules
    sheet: Own[Sheet]
    doctrine: Doctrine
    side: Side
    goal: Goal
    table: Table
    ships: list[Ship]
    """All of both sides, by id."""
    flights: list[Flight]
    """All of both sides. Their ids follow the ships'."""
    friendly_flights: list[Flight]
    enemy_flights: list[Flight]
    notes: Own[list[float]] = Factory(list)
    notes_on: Own[list[list[float]]] = Factory(list)


@struct(Region.BATTLE)
class Battle:
    number: Wide = 0
    key: Wide = 0
    luck: Wide = 0
    """The key of this turn's dice."""
    turn: int = 0
    turns: int
    over: bool = False
    logging: bool
    ships_have_moved: bool = False
    rules: Rules
    table: Table
    desk: Desk
    sides: list[Side]
    ships: list[Ship]
    flights: list[Flight]
    unit_turns: int = 0
    first_shot: int = 0
    winner: int = NOBODY
    reason: int = 0
    hook: int = 0
    subject: int = NOBODY
    asking: bool = False
    asked: View
    fault: int = 0
