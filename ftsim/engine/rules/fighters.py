"""Launching, flying and recovering fighter groups."""

from ftsim.engine.native.compiler import kernel, phase, subroutine
from ftsim.engine.referee.consulting import consult, fault
from ftsim.engine.referee.draws import For, roll
from ftsim.engine.referee.geometry import Located, Point, distance, towards
from ftsim.engine.referee.legal import flight_of
from ftsim.engine.referee.log import new_entry, note
from ftsim.engine.referee.odds import strike_odds
from ftsim.engine.referee.rosters import set_flying
from ftsim.engine.rules.initiative import initiative
from ftsim.engine.rules.movement import midway
from ftsim.engine.rules.shots import declare_strike, resolve_on_flights
from ftsim.engine.state import Battle, Flight, Side
from ftsim.engine.terms import NEVER, NOBODY, Act, Fault, Happening, Hook, Kind
from ftsim.model.scenario.starts import EPSILON


@kernel
def spend_endurance(battle: Battle, group: Flight) -> None:
    if battle.rules.endurance and group.endurance > 0:
        group.endurance -= 1
        if group.endurance == 0:
            group.homing, group.odds = True, group.craft.spent
            within = battle.rules.home_within
            group.lost_on = battle.turn + within if within else 0


@kernel
def _launch(battle: Battle, group: Flight) -> None:
    """A group appears at the midpoint of its carrier's move, if that has been made."""
    carrier = battle.ships[group.carrier]
    group.launching = False
    if carrier.in_play and group.size:
        group.x, group.y, group.course = carrier.x, carrier.y, carrier.facing
        if battle.ships_have_moved:
            group.x, group.y, group.course = midway(carrier)
        group.command, group.launched_on = carrier.command, battle.turn
        set_flying(group, True)
        group.craft.tally.launched += group.size
        note(battle, Happening.LAUNCHES, group.id, carrier.id, group.size)


@kernel
def _land(battle: Battle, group: Flight) -> None:
    craft, rearm = group.craft, battle.rules.rearm
    battle.ships[group.carrier].recovered += 1
    turns = rearm[roll(battle.luck ^ group.key, For.REARM.value, len(rearm)) - 1]
    broken = 0 < battle.rules.morale_breaks_after <= group.failed_morale
    group.ready_on = NEVER if broken or turns == 0 else battle.turn + turns
    group.endurance, group.has_ordnance = craft.endurance, craft.has_ordnance
    group.odds, group.homing, group.lost_on = craft.fresh, False, 0
    set_flying(group, False)
    craft.tally.landed += group.size
    note(battle, Happening.LANDS, group.id, group.carrier, group.size)


@kernel
def in_contact(battle: Battle, group: Flight, other: Located) -> bool:
    return distance(group, other) <= battle.rules.contact + EPSILON


@kernel
def _is_dogfighting(battle: Battle, group: Flight) -> bool:
    if group.foe == NOBODY:
        return False
    foe = flight_of(battle, group.foe)
    return foe.in_play and in_contact(battle, foe, group)


@subroutine
def fly_group_to(battle: Battle, group: Flight, goal: Point) -> None:
    """A group that breaks off a dogfight suffers a parting shot."""
    if _is_dogfighting(battle, group):
        foe = flight_of(battle, group.foe)
        if not in_contact(battle, foe, goal):
            odds = strike_odds(battle.rules, foe, group)
            shot = declare_strike(battle, foe, group.id, odds, distance(foe, group))
            shot.key += For.PARTING_SHOT + group.id
            resolve_on_flights(battle)
    if group.in_play:
        group.x, group.y = goal
        note(battle, Happening.FLIES, group.id, 0, 0)


@kernel
def _head_home(battle: Battle, group: Flight) -> None:
    """A group returns to its own bay. With no carrier to go to, it stays where it is."""
    if group.carrier == NOBODY or not battle.ships[group.carrier].in_play:
        return
    carrier = battle.ships[group.carrier]
    fly_group_to(battle, group, towards(group, carrier, group.allowance))
    must_wait = carrier.design.holds_steady and (carrier.turn != 0 or carrier.accelerate != 0)
    has_room = carrier.systems[group.bay].working and carrier.recovered < carrier.design.recoveries
    if group.in_play and has_room and not must_wait and distance(group, carrier) <= EPSILON:
        _land(battle, group)


@subroutine
def _join(battle: Battle, group: Flight, ship_id: int) -> Point:
    """Where a group flies to screen a ship. Once that is in reach, screens.py takes it along."""
    here, is_a_ship = Point(group.x, group.y), 0 <= ship_id < len(battle.ships)
    if not battle.rules.options.screening:
        fault(battle, Fault.NOT_IN_THE_RULES)
    elif not (
        is_a_ship and battle.ships[ship_id].in_play and battle.ships[ship_id].side is group.side
    ):
        fault(battle, Fault.NOT_A_FRIEND)
    elif group.screening != ship_id:
        ship, group.screening = battle.ships[ship_id], NOBODY
        if group.is_second_move or distance(group, ship) > group.allowance + EPSILON:
            return towards(group, ship, group.allowance)
        group.screening = ship_id
        if battle.logging:
            new_entry(battle, Happening.SCREENS, group.id, ship_id)
    return here


@kernel
def _fly(battle: Battle, group: Flight, is_second_move: bool) -> None:
    is_held = group.homing or group.screening != NOBODY
    if is_second_move and (is_held or _is_dogfighting(battle, group)):
        return
    group.is_second_move = is_second_move
    group.allowance = battle.rules.second_move if is_second_move else group.craft.move
    if group.launched_on == battle.turn and not is_second_move:
        group.allowance *= battle.rules.options.launch_move
    goal, goes_home = Point(group.x, group.y), group.homing
    for at in range(0 if group.homing else consult(battle, Hook.FLY_FIGHTERS, group)):
        line = group.command.sheet.lines[at]
        goes_home = line.act == Act.GO_HOME
        if line.act == Act.FLY and distance(group, line) <= group.allowance + EPSILON:
            goal, group.screening = Point(line.x, line.y), NOBODY
        elif line.act == Act.SCREEN:
            goal = _join(battle, group, line.target)
        elif not goes_home:
            fault(battle, Fault.TOO_FAR if line.act == Act.FLY else Fault.WRONG_ORDER)
    if goes_home:
        group.screening = NOBODY
        if not is_second_move:
            _head_home(battle, group)
    elif distance(group, goal) > EPSILON:
        fly_group_to(battle, group, goal)
        if is_second_move:
            spend_endurance(battle, group)


@kernel
def _fly_next(battle: Battle, side: Side, start: int, is_second_move: bool) -> int:
    """Fly the first group in the air from side.flights[start] on, and give the place after it."""
    for at in range(start, len(side.flights)):
        group = side.flights[at]
        if group.in_play and group.craft.kind == Kind.FIGHTERS:
            _fly(battle, group, is_second_move)
            return at + 1
    return len(side.flights)


@subroutine
def _fly_all(battle: Battle, is_second_move: bool) -> None:
    """Sides alternate a group at a time, the loser of the initiative first."""
    for group in battle.flights:
        if group.launching:
            _launch(battle, group)
    side = initiative(battle).enemy
    ours, theirs = 0, 0
    while ours < len(side.flights) or theirs < len(side.enemy.flights):
        ours, theirs = theirs, _fly_next(battle, side, ours, is_second_move)
        side = side.enemy


@phase
def fighters_phase(battle: Battle) -> None:
    _fly_all(battle, False)


@phase
def second_move_phase(battle: Battle) -> None:
    _fly_all(battle, True)
