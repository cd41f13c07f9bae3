"""What the rules allow. The engine checks orders with these, and doctrines plan with them."""

from ftsim.engine.compiler import entry
from ftsim.engine.geometry import Located, Sight, distance, is_within, odds_at, sight, step_of
from ftsim.engine.state import Battle, Flight, Line, Odds, Rules, Ship, Shot, System, View
from ftsim.engine.terms import NOBODY, Covers, Fault, Kind, Order, Role

_PLACES = 1 << 12


@entry
def order_fault(rules: Rules, ship: Ship, order: Order) -> Fault:
    turn, accelerate = order.turn, order.accelerate
    if rules.halted_pivot and ship.speed == 0 and accelerate == 0 and -6 <= turn <= 6:
        return Fault.NONE
    if not -ship.turn_limit <= turn <= ship.turn_limit:
        return Fault.TOO_SHARP
    if not abs(turn) - ship.thrust <= accelerate <= ship.thrust - abs(turn):
        return Fault.TOO_MUCH_THRUST
    return Fault.BACKWARDS if ship.speed + accelerate < 0 else Fault.NONE


@entry
def is_ready(view: View, system: System) -> bool:
    """Working, with a shot left, and not yet used this turn."""
    return system.ready_on <= view.turn


@entry
def shot_odds(rules: Rules, weapon: System, target: Ship, line: Sight) -> Odds:
    """The weapon's odds along a line of sight, whether or not it is ready."""
    if weapon.arcs & line.arcs:
        return odds_at(weapon.odds, target.profile, line.step)
    return rules.no_shot


@entry
def strike_odds(rules: Rules, flight: Flight, target: Ship | Flight) -> Odds:
    """The odds of each fighter or missile of a flight."""
    line = sight(rules, flight, target)
    if line.arcs & ~flight.craft.blind_arcs:
        return odds_at(flight.odds, target.profile, line.step)
    return rules.no_shot


@entry
def guards_friend(view: View, ship: Ship, flight: Flight) -> bool:
    """Whether firing at this flight would defend a ship other than `ship`."""
    return flight.target != ship.id and 0 <= flight.target < len(view.ships)


@entry
def defence_odds(view: View, ship: Ship, weapon: System, flight: Flight) -> Odds:
    """The weapon's odds against a flight, whether or not it is ready."""
    rules, fit = view.rules, weapon.fit
    if flight.foe != NOBODY:
        return rules.no_shot
    if fit.covers == Covers.FLAK:
        line = sight(rules, ship, flight)
        bears = weapon.arcs & line.arcs and not ship.jumping
        return odds_at(weapon.odds, flight.profile, line.step) if bears else rules.no_shot
    apart = distance(ship, flight)
    covered = flight.target == ship.id or fit.covers == Covers.AREA
    may_guard = fit.covers != Covers.OWN_SHIP and guards_friend(view, ship, flight)
    if may_guard and is_within(ship, view.ships[flight.target], fit.cover_range):
        covered, apart = True, min(apart, fit.cover_range)
    if not covered or (fit.defence_needs_fire_control and ship.fire_controls == 0):
        return rules.no_shot
    return odds_at(weapon.odds, flight.profile, step_of(rules, apart))


@entry
def control_for(weapon: System, target: int, named: int) -> int:
    """Shots with the same number share a fire control. 0 needs none."""
    fit = weapon.fit
    if fit.channel == NOBODY:
        return 0
    system = named + 1 if fit.names_a_system and fit.channel else 0
    return ((target + 1) * _PLACES + fit.channel) * _PLACES + system


@entry
def defence_control(view: View, ship: Ship, weapon: System, flight: Flight) -> int:
    """As control_for, but negative for an area fire control, which serves one friend."""
    if weapon.fit.covers == Covers.FLAK:
        return control_for(weapon, flight.id, NOBODY)
    if weapon.fit.covers == Covers.WITH_AREA_FIRE_CONTROL and guards_friend(view, ship, flight):
        return -1 - flight.target
    return 0


@entry
def takes_a_control(aimed: list[Line] | list[Shot], first: int, last: int, control: int) -> bool:
    """Whether `control` is one that none of aimed[first:last] has taken already."""
    while last > first:
        last -= 1
        if aimed[last].control == control:
            return False
    return control != 0


@entry
def needs_repair(system: System) -> bool:
    """Whether it is lost or damaged, and a repair party could put it right."""
    return (system.hits > system.lasting_hits) & (system.shots != 0)


@entry
def flight_of(view: View | Battle, flight_id: int) -> Flight:
    """The fighter group, missile or salvo with this id."""
    return view.flights[flight_id - len(view.ships)]


@entry
def magazine_for(ship: Ship, launcher: System) -> int:
    """The number of a working magazine with a load for this launcher, or NOBODY."""
    for number in launcher.fit.feeds:
        if ship.systems[number].working and ship.systems[number].shots > 0:
            return number
    return NOBODY


@entry
def is_loaded(view: View, ship: Ship, system: System) -> bool:
    """Whether a bay has a group ready, or a launcher a missile or salvo."""
    if system.flight == NOBODY or not is_ready(view, system):
        return False
    if system.fit.role == Role.BAY:
        group = flight_of(view, system.flight)
        return group.size > 0 and not group.in_play and group.ready_on <= view.turn
    if ship.jumping or (view.rules.launch_needs_fire_control and ship.fire_controls == 0):
        return False
    return not system.fit.uses_magazine or magazine_for(ship, system) != NOBODY


@entry
def can_place(view: View, ship: Ship, launcher: System, place: Located) -> bool:
    """Whether a salvo may be aimed at this place. Any place will do for a missile."""
    craft = flight_of(view, launcher.flight).craft
    if craft.kind != Kind.SALVOS:
        return True
    if not is_within(ship, place, craft.move):
        return False
    return (launcher.arcs & sight(view.rules, ship, place).arcs) != 0
