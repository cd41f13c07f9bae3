"""One battle as it stands."""

from __future__ import annotations

from attrs import Factory

from ftsim.engine.native.memory.layout import Own, Region, Secret, Wide, struct
from ftsim.engine.state.counts import ShipTally, SideSurvey
from ftsim.engine.state.fixed import Craft, Design, Doctrine, Drive, Fit, Goal, Table
from ftsim.engine.state.layout import Layout
from ftsim.engine.state.odds import OddsTable
from ftsim.engine.state.rules import Feature, Hazard, Mine, Rules
from ftsim.engine.state.workings import Gauge, Record
from ftsim.engine.state.workspace import Workspace
from ftsim.engine.terms import NOBODY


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
    is_barred: bool = False
    """By a rule, for now."""
    is_doomed: Secret[bool] = False
    """It is knocked out at the end of the phase."""


@struct(Region.BATTLE)
class Ship:
    id: int
    x: float
    y: float
    course: int
    """Under vector movement, the nearest clock point to where it is going."""
    facing: int
    course_x: float
    course_y: float
    """Under vector movement, a step of 1 along its exact course. Otherwise both are 0."""
    is_vector: bool
    short_first_leg: bool
    speed: int
    in_play: bool = False
    thrust: int = 0
    turn_limit: int = 0
    drive: Drive
    profile: int = 0
    damage: Wide = 0
    """All that it has taken, overkill too."""
    armour: int
    screens: int = 0
    fire_controls: int = 0
    controls_used: int = 0
    area_fire_controls: int = 0
    drive_hits: int = 0
    has_ftl: bool = False
    jumping: bool = False
    out_of_control: bool = False
    is_inverted: bool = False
    goal_weight: float
    victory_points: float
    parties: int
    repair_jobs: int = 0
    fate: int
    side: Side
    design: Design
    weapons: list[System]
    """Those that can fire at ships."""
    command: Secret[View]
    commands: Secret[list[View]]
    """By its side's way, if that has several."""
    turn: Secret[int] = 0
    accelerate: Secret[Wide] = 0
    jump: Secret[bool] = False
    rolls: Secret[bool] = False
    arrives: Secret[int]
    jumps_in: Secret[bool]
    bridge_out_until: int = 0
    air_lasts_until: int = 0
    """Each is the last turn, once that core system has been hit."""
    urgency: Secret[float] = 0
    key: Secret[Wide]
    generators: int = 0
    """Working screen generators, spares included."""
    next_mark: Secret[int] = 0
    """The damage at which it next loses a row or a crew party."""
    checks: Secret[int] = 0
    recovered: Secret[int] = 0
    destroyed_by: Secret[int] = 0
    is_runner: bool
    """Whether its exit counts towards its side's goal."""
    has_fired: Secret[bool] = False
    is_disarmed: Secret[bool] = False
    shots_in_hand: Secret[int] = 0
    """These three are kept only by a survey."""
    scatter: Secret[float]
    tally: Secret[ShipTally]
    systems: list[System]
    """In the usual order of repair."""
    defences: list[System]
    launchers: list[System]
    bays: list[System]
    gauges: list[Gauge]
    record: Record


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
    is_second_move: bool = False
    """Whether that move is the extra one that costs endurance."""
    carrier: int
    bay: int
    ready_on: int = 0
    has_ordnance: bool
    homing: bool = False
    launched_on: int = 0
    lost_on: int = 0
    """The turn at whose end a spent group is lost, or 0."""
    target: int = NOBODY
    foe: int = NOBODY
    """The group that it is in a dogfight with."""
    under_fire: float = 0
    """The kills expected of the point defence aimed at it so far this turn."""
    failed_morale: int = 0
    fought: bool = False
    has_ace: bool = False
    screening: int = NOBODY
    """The ship that it travels with."""
    quarry: Secret[int] = NOBODY
    """The ship that an aimed salvo has named."""
    presses_on: Secret[bool] = False
    snipes: Secret[bool] = False
    named: Secret[int] = NOBODY
    launching: Secret[bool] = False
    key: Secret[Wide]
    command: Secret[View]
    commands: Secret[list[View]]
    """As a ship's, for a group that starts in flight."""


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
    mass: int
    mass_lost: int = 0
    mines: list[Mine]
    """Those on the table."""
    all_mines: Secret[list[Mine]]
    mine: Hazard
    to_come: int
    runners: int
    """Ships in play or to come whose exit would count towards the goal."""
    exited: int = 0
    escaped: int = 0
    views: Secret[list[View]]
    extras: Secret[tuple[int, ...]]
    """The ids of the ships that its budget buys in only some battles."""
    extra_shares: Secret[tuple[float, ...]]
    survey: Secret[SideSurvey]
    firepower: Secret[float] = -1
    """When a survey last took stock."""
    ways: Secret[tuple[float, ...]]
    """For each way in which a mix may fly it, the chance of that way or an earlier one."""
    way: Secret[int] = 0
    firing_order: Secret[list[Ship]]
    ranks_ships: Secret[bool] = False
    """Whether any of its doctrines chooses the firing order."""
    next_to_fire: Secret[int] = 0


@struct(Region.BATCH)
class Line:
    """One order on a doctrine's sheet. The engine trusts nothing on it, and reads it at once."""

    act: int = 0
    owner: Wide = 0
    system: Wide = 0
    target: Wide = 0
    number: Wide = 0
    control: Wide = 0
    amount: Wide = 0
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
    terrain: list[Feature]
    ships: list[Ship]
    """All of both sides, by id."""
    flights: list[Flight]
    """All of both sides. Their ids follow the ships'."""
    friendly_flights: list[Flight]
    enemy_flights: list[Flight]
    threats: list[Flight] = Factory(list)
    """In `defend`: the enemy flights near enough for the ship to have a shot at."""
    flies_in: Secret[tuple[int, ...]] = ()
    """By its side's way, whether it has anything to command."""
    expected: Own[list[list[float]]] = Factory(list)
    """By ship, what `expect` was last told: a turn, x and y. Empty in a battle with no flights."""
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
    surveying: Secret[bool]
    ships_have_moved: bool = False
    rules: Rules
    table: Table
    layout: Layout
    mines: list[Mine]
    workspace: Workspace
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


@struct(Region.BATCH)
class Batch:
    battles: list[Battle]
    active: list[Battle]
