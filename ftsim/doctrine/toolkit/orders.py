"""The orders that a doctrine writes on its sheet. The engine checks each one again."""

import math

from ftsim.engine.native.compiler import entry
from ftsim.engine.referee.geometry import COS, SIN, Located, distance, sight, towards
from ftsim.engine.referee.legal import (
    control_for,
    defence_control,
    is_loaded,
    is_ready,
    takes_a_control,
)
from ftsim.engine.referee.odds import defence_odds, shot_odds
from ftsim.engine.state import Flight, Line, Ship, System, View
from ftsim.engine.terms import NOBODY, USUAL, Act, Order, Role
from ftsim.model.scenario.starts import EPSILON


@entry
def write(view: View, act: Act) -> Line:
    """A sheet has a line to spare, so an order that overwrites the last is illegal anyway."""
    sheet = view.sheet
    sheet.written = min(sheet.written + 1, len(sheet.lines))
    line = sheet.lines[sheet.written - 1]
    line.act = act
    return line


@entry
def _write_for(view: View, act: Act, system: System) -> Line:
    line = write(view, act)
    line.owner, line.system, line.amount = system.owner, system.number, USUAL
    return line


@entry
def _has_control(view: View, ship: Ship, control: int) -> bool:
    sheet = view.sheet
    if not takes_a_control(sheet.lines, 0, sheet.written, control):
        return True
    if control < 0:
        return sheet.area_controls < ship.area_fire_controls
    return sheet.controls + ship.controls_used < ship.fire_controls


@entry
def _aim(view: View, weapon: System, target: int, named: int, control: int) -> None:
    sheet = view.sheet
    if takes_a_control(sheet.lines, 0, sheet.written, control):
        sheet.controls += control > 0
        sheet.area_controls += control < 0
    line = _write_for(view, Act.AIM, weapon)
    line.target, line.number, line.control = target, named, control


@entry
def _has_order(view: View, weapon: System) -> bool:
    for at in range(view.sheet.written):
        line = view.sheet.lines[at]
        if line.system == weapon.number and line.act != Act.HOLD_STEADY:
            return True
    return False


@entry
def has_control_for(
    view: View, ship: Ship, weapon: System, target: Ship, system: int = NOBODY
) -> bool:
    """Whether a fire control is free for this shot, or already on this target."""
    return _has_control(view, ship, control_for(weapon, target.id, system))


@entry
def can_fire(view: View, ship: Ship, weapon: System, target: Ship, system: int = NOBODY) -> bool:
    """Whether `aim` would be legal, given what the ship has aimed so far."""
    return (
        is_ready(view, weapon)
        and shot_odds(view.rules, weapon, target, sight(view.rules, ship, target)).hit > 0
        and has_control_for(view, ship, weapon, target, system)
        and not _has_order(view, weapon)
    )


@entry
def aim(view: View, weapon: System, target: Ship, system: int = NOBODY) -> None:
    """In `fire`. A needle may name one of target.systems by its number."""
    _aim(view, weapon, target.id, system, control_for(weapon, target.id, system))


@entry
def aim_all(view: View, target: Ship) -> None:
    """In `fire`, after any `aim`: every other weapon that can fire at this ship does."""
    line = write(view, Act.AIM_ALL)
    line.system, line.target, line.number, line.control = NOBODY, target.id, NOBODY, 0


@entry
def can_defend(view: View, ship: Ship, weapon: System, flight: Flight) -> bool:
    """Whether `defend_against` would be legal, given what the ship has aimed so far."""
    return (
        is_ready(view, weapon)
        and defence_odds(view, ship, weapon, flight).hit > 0
        and _has_control(view, ship, defence_control(view, ship, weapon, flight))
        and not _has_order(view, weapon)
    )


@entry
def defend_against(view: View, ship: Ship, weapon: System, flight: Flight) -> None:
    """In `defend`."""
    _aim(view, weapon, flight.id, NOBODY, defence_control(view, ship, weapon, flight))


@entry
def jump(view: View) -> Order:
    """In `helm`, as `return jump(view)`: a turn with no thrust or fire, and gone on the next."""
    write(view, Act.JUMP)
    return Order(0, 0)


@entry
def invert(view: View) -> None:
    """In `roll_over`: roll, so that port and starboard change places until it rolls again."""
    write(view, Act.ROLL)


@entry
def can_lay(view: View, system: System) -> bool:
    """Whether it is a minelayer with a mine to lay, given what the ship has laid so far."""
    is_loaded = system.fit.role == Role.MINELAYER and system.shots > 0
    return is_loaded and is_ready(view, system) and not _has_order(view, system)


@entry
def lay(view: View, layer: System, share: float = 0.5) -> None:
    """In `lay_mines`: drop one this far through the ship's move, from 0 to 1."""
    _write_for(view, Act.LAY, layer).x = share


@entry
def assign(view: View, system: System, parties: int) -> None:
    """In `repair`."""
    _write_for(view, Act.ASSIGN, system).number = parties


@entry
def can_launch(view: View, ship: Ship, system: System) -> bool:
    """Whether a bay or launcher can launch, given what the ship has launched so far."""
    if not is_loaded(view, ship, system) or _has_order(view, system):
        return False
    own = system.fit
    left = ship.design.launches if own.role == Role.BAY else int(not own.uses_magazine)
    for number in own.feeds:
        left += ship.systems[number].shots * ship.systems[number].working
    for at in range(view.sheet.written):
        line = view.sheet.lines[at]
        if line.act == Act.LAUNCH:
            fit = ship.systems[line.system].fit
            same_feed = len(fit.feeds) and len(own.feeds) and fit.feeds[0] == own.feeds[0]
            left -= fit.role == Role.BAY or bool(same_feed)
    return left > 0


@entry
def launch(view: View, system: System, x: float = 0.0, y: float = 0.0) -> None:
    """A bay, in `launch_fighters`, or a launcher, in `launch_missiles`. A salvo goes to x, y."""
    line = _write_for(view, Act.LAUNCH, system)
    line.x, line.y = x, y


@entry
def hold_steady(view: View) -> None:
    """In `launch_fighters`: keep course and speed, so that fighters can land."""
    write(view, Act.HOLD_STEADY)


@entry
def fly_to(view: View, place: Located) -> None:
    """In `fly_fighters`. The place must be within group.allowance."""
    line = write(view, Act.FLY)
    line.x, line.y = place.x, place.y


@entry
def fly_towards(view: View, group: Flight, place: Located, short: float = 0.0) -> None:
    """In `fly_fighters`: straight at the place as far as may be, stopping `short` of it."""
    fly_to(view, towards(group, place, min(group.allowance, distance(group, place) - short)))


@entry
def go_home(view: View) -> None:
    """In `fly_fighters`: make for the carrier, and land if it can take the group."""
    write(view, Act.GO_HOME)


@entry
def screen(view: View, ship: Ship) -> None:
    """In `fly_fighters`: join a friend and travel with it, until the group is flown elsewhere."""
    write(view, Act.SCREEN).target = ship.id


@entry
def steer(view: View, turn: int, length: float) -> None:
    """In `fly_missile`: go this far, turning this many points to starboard halfway."""
    line = write(view, Act.STEER)
    line.number, line.x = turn, length


@entry
def steer_towards(view: View, missile: Flight, place: Located, short: float = 0.0) -> None:
    """In `fly_missile`: end as near as may be to the point `short` of the place."""
    goal = towards(missile, place, distance(missile, place) - short)
    east, north = goal.x - missile.x, goal.y - missile.y
    best_turn, best_length, least = 0, 0.0, math.inf
    for attempt in range(2 * missile.craft.turn + 1):
        turn = (attempt + 1) // 2 * (1 if attempt % 2 else -1)
        first, second = missile.course % 12, (missile.course + turn) % 12
        sin, cos = (SIN[first] + SIN[second]) / 2, (COS[first] + COS[second]) / 2
        length = (east * sin + north * cos) / max(sin * sin + cos * cos, EPSILON)
        length = max(0.0, min(missile.allowance, length))
        miss = math.sqrt((east - sin * length) ** 2 + (north - cos * length) ** 2)
        # A missile that cannot get nearer at least turns the right way.
        miss -= 100 * EPSILON * (east * SIN[second] + north * COS[second]) * (length == 0)
        if miss < least - EPSILON:
            best_turn, best_length, least = turn, length, miss
    steer(view, best_turn, best_length)


@entry
def strike(view: View, target: Ship | Flight, system: int = NOBODY) -> None:
    """In `attack`. A needle may name one of a ship's systems by its number."""
    line = write(view, Act.STRIKE)
    line.target, line.number = target.id, system


@entry
def snipe(view: View, target: Ship, system: int) -> None:
    """In `attack`, in place of `strike`: the group's ace takes a needle die at this system."""
    line = write(view, Act.SNIPE)
    line.target, line.number = target.id, system


@entry
def press_on(view: View) -> None:
    """In `attack`, beside `strike`: if fighters catch the group, it strikes and does not reply."""
    write(view, Act.PRESS_ON)
