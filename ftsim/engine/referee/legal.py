"""What the rules allow. The engine checks orders with these, and doctrines plan with them."""

from ftsim.engine.native.compiler import entry
from ftsim.engine.referee.geometry import Located, is_within, sight
from ftsim.engine.referee.odds import guards_friend
from ftsim.engine.state import Battle, Flight, Line, Ship, Shot, System, View
from ftsim.engine.terms import NOBODY, Covers, Kind, Role

_PLACES = 1 << 12


@entry
def is_ready(view: View, system: System) -> bool:
    """Working, with a shot left, and not yet used this turn."""
    return system.ready_on <= view.turn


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
def can_roll(view: View, ship: Ship) -> bool:
    """Whether the rules let ships roll over, and this one has the thrust."""
    points = ship.drive.thrusters if ship.is_vector else ship.turn_limit
    return view.rules.options.rolling and points >= ship.design.roll_cost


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
    is_held = ship.out_of_control or system.is_barred
    if system.flight == NOBODY or is_held or not is_ready(view, system):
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
