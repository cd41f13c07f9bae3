"""Writing orders blind, and carrying them out together."""

from ftsim.engine.native.compiler import kernel, phase
from ftsim.engine.referee.consulting import ask, consult, fault
from ftsim.engine.referee.draws import derive
from ftsim.engine.referee.geometry import edges_crossed
from ftsim.engine.referee.legal import flight_of, is_loaded
from ftsim.engine.referee.log import note
from ftsim.engine.referee.rosters import remove_ship
from ftsim.engine.referee.sheets import system_fault
from ftsim.engine.rules.movement import carry_out, order_fault
from ftsim.engine.rules.orders import give_orders, hide_orders, note_gauges, reveal_orders
from ftsim.engine.rules.reactions import follow_up
from ftsim.engine.rules.rolling import begin_roll, hide_roll
from ftsim.engine.rules.victory import judge_exits
from ftsim.engine.state import Battle, Ship, Side
from ftsim.engine.terms import BY_FTL, NEVER, NOBODY, Act, Fate, Fault, Happening, Hook, Order, Role

# No legal order, so that a helm that returns nothing is caught.
_NO_ORDER = Order(0, NEVER)


@kernel
def _order_launches(battle: Battle, ship: Ship) -> bool:
    """Whether flight operations keep the ship on its course and speed."""
    view, launches, steady = ship.command, 0, False
    for at in range(consult(battle, Hook.LAUNCH_FIGHTERS, ship)):
        line = view.sheet.lines[at]
        if line.act == Act.HOLD_STEADY:
            steady = True
            continue
        if fault(battle, system_fault(ship, line, Act.LAUNCH)):
            break
        bay, launches = ship.systems[line.system], launches + 1
        is_ready = bay.fit.role == Role.BAY and is_loaded(view, ship, bay)
        if not is_ready or flight_of(view, bay.flight).launching:
            fault(battle, Fault.NOT_READY)
        elif launches > ship.design.launches:
            fault(battle, Fault.TOO_MANY_LAUNCHES)
        else:
            flight_of(view, bay.flight).launching = True
    return steady or (launches > 0 and ship.design.holds_steady)


@kernel
def _write_order(battle: Battle, ship: Ship) -> None:
    ship.controls_used = ship.recovered = 0
    order, ship.jump = Order(0, 0), False
    is_bound = ship.jumping or ship.out_of_control
    if not (is_bound or (len(ship.bays) and _order_launches(battle, ship))):
        rolls = battle.rules.options.rolling and begin_roll(battle, ship)
        order = ask(battle, Hook.HELM, ship.command, ship.id, ship, _NO_ORDER)
        if order.accelerate == NEVER:
            fault(battle, Fault.RAISED)
        fault(battle, order_fault(battle.rules, ship, order))
        for at in range(ship.command.sheet.written):
            ship.jump = True
            if ship.command.sheet.lines[at].act != Act.JUMP:
                fault(battle, Fault.WRONG_ORDER)
            elif order.turn or order.accelerate or not ship.has_ftl:
                fault(battle, Fault.CANNOT_JUMP)
        if rolls:
            hide_roll(battle, ship)
    ship.turn, ship.accelerate = order


@kernel
def _plan(battle: Battle, side: Side) -> None:
    battle.ships_have_moved = False
    battle.luck = derive(battle.key, battle.turn)
    battle.unit_turns += len(side.in_play)
    for view in side.views:
        view.turn, view.ships_have_moved = battle.turn, False
        if view.flies_in[side.way]:
            ask(battle, Hook.PLAN, view, NOBODY, view, 0)
        if view.sheet.written:
            fault(battle, Fault.WRONG_ORDER)


@phase
def orders_phase(battle: Battle) -> None:
    for side in battle.sides:
        _plan(battle, side)
        for ship in side.in_play:
            _write_order(battle, ship)


@phase
def full_orders_phase(battle: Battle) -> None:
    """With those that a rule file adds. All are revealed once the last has been written."""
    for side in battle.sides:
        _plan(battle, side)
        for ship in side.in_play:
            note_gauges(ship)
            has_orders = ship.design.workings.has_orders
            if has_orders and not (ship.jumping or ship.out_of_control):
                give_orders(battle, ship)
            _write_order(battle, ship)
            if has_orders:
                hide_orders(ship)
    for ship in battle.ships:
        if ship.in_play:
            reveal_orders(battle, ship)
    follow_up(battle, True)


@kernel
def begin_moving(battle: Battle) -> None:
    battle.ships_have_moved = True
    for side in battle.sides:
        for view in side.views:
            view.ships_have_moved = True


@kernel
def move_ship(battle: Battle, ship: Ship) -> bool:
    """A ship that spent last turn warming up its FTL drive goes half its move, and gives True."""
    jumps = ship.jumping and ship.has_ftl
    carry_out(ship, 0.5 if jumps else 1.0)
    ship.jumping = ship.jump
    happening = Happening.WARMS_UP if ship.jump else Happening.MOVES
    note(battle, happening, ship.id, ship.turn, ship.accelerate)
    return jumps


@kernel
def leave_if_gone(battle: Battle, ship: Ship, jumps: bool) -> None:
    way_out, goal = BY_FTL if jumps else edges_crossed(battle.table, ship), ship.side.goal
    if way_out:
        is_exit = way_out & goal.exit and ship.speed <= goal.speed_limit
        otherwise = Fate.JUMPED if jumps else Fate.LEFT_THE_TABLE
        remove_ship(battle, ship, Fate.EXITED if is_exit else otherwise)


@phase
def movement_phase(battle: Battle) -> None:
    """With nothing to meet on the way. passage.py has the other kind."""
    begin_moving(battle)
    for ship in battle.ships:
        if ship.in_play:
            leave_if_gone(battle, ship, move_ship(battle, ship))
    judge_exits(battle)
