"""Places worth being near or clear of, for reasons that the exchange of gunfire does not show."""

import math

import numpy as np
from ftsim.ai._aims import Aim
from ftsim.ai._danger import Numbers
from ftsim.ai._exchange import Field, guess_at
from ftsim.ai._guessing import noted_move
from ftsim.ai._gunnery import noted_worth
from ftsim.ai._options import column
from ftsim.ai._reserve import faces_fighters
from ftsim.ai.escort import pick_ward

from ftsim.doctrine import (
    Kind,
    Lanes,
    Located,
    Point,
    Ship,
    View,
    boxes_left,
    coast,
    distance,
    flight_of,
    goal_weight,
    inner_loop,
    is_loaded,
    is_within,
    parameter,
    punch,
    value,
)

TOGETHER = parameter(
    "together", -0.14, -1.5, 1.5, "The weight on keeping near the fleet, or if below 0, apart"
)
ABREAST = parameter("abreast", 0.82, 0, 2, "The weight on not getting ahead of it")
GUARD = parameter("guard", 1.3, 0, 2, "The weight on keeping area defence over the ship it guards")
SCREEN = parameter("screen", 0.53, 0, 2, "The weight on staying by a carrier or a ship of the goal")
DECOY = parameter("decoy", 1.6, 0, 3, "The weight on drawing a salvo from a far dearer ship")
DODGE = parameter("dodge", 2.1, 0, 3, "The weight on not being where missiles would be aimed")
OUTRUN = parameter("outrun", 0.62, 0, 2, "The weight on keeping beyond the enemy's flights")
ROOM = parameter("room", 1.3, 0, 2, "The weight on keeping to the middle of a table")

X, Y, INNER, OUTER, WORTH = range(5)
"""A place has its whole WORTH within INNER, and none beyond OUTER."""
MOST_PLACES = 12
_ELBOW_ROOM, _JOSTLING = 1.0, 0.15
_RAID = 2.6
"""How much more a ship needs its escorts against an enemy with fighters."""


@inner_loop
def _add(rows: Numbers, count: int, at: Located, inner: float, outer: float, worth: float) -> int:
    if worth == 0 or count == len(rows):
        return count
    rows[count, X], rows[count, Y], rows[count, WORTH] = at.x, at.y, worth
    rows[count, INNER], rows[count, OUTER] = inner, outer
    return count + 1


@inner_loop
def _aimed_at(view: View, ship: Ship, field: Field) -> tuple[float, float, float]:
    """What could strike where it would coast to: salvos, all that is aimed blind, and the reach."""
    ahead, salvos, blind, reach = coast(ship), 0.0, 0.0, 0.0
    for at in range(len(field.ids)):
        enemy = view.ships[field.ids[at]]
        for launcher in enemy.launchers:
            flight = flight_of(view, launcher.flight)
            craft = flight.craft
            if is_loaded(view, enemy, launcher) and is_within(
                enemy, ahead, craft.move + craft.reach
            ):
                damage, reach = punch(flight, ship), max(reach, craft.reach)
                salvos, blind = salvos + damage * (craft.kind == Kind.SALVOS), blind + damage
    for flight in view.enemy_flights:
        craft = flight.craft
        if craft.kind == Kind.MISSILES and is_within(flight, ahead, craft.move + craft.reach):
            blind, reach = blind + punch(flight, ship), max(reach, craft.reach)
    return salvos, blind, reach


@inner_loop
def _add_ordnance(view: View, ship: Ship, field: Field, aim: Aim, rows: Numbers, count: int) -> int:
    weight, boxes = noted_worth(view, ship) / aim.broadside, float(boxes_left(ship))
    _, blind, reach = _aimed_at(view, ship, field)
    danger = weight * min(boxes, blind / math.sqrt(len(view.friends)))
    count = _add(rows, count, coast(ship), reach - 2, reach + 3, -value(view, DODGE) * danger)
    nearest, least, coming = Point(0.0, 0.0), math.inf, 0.0
    for flight in view.enemy_flights:
        craft = flight.craft
        gap = distance(ship, flight) - craft.move - craft.reach
        if not flight.homing and gap < ship.speed + ship.thrust:
            coming += punch(flight, ship) * flight.size / craft.size
            if gap < least:
                nearest, least, reach = Point(flight.x, flight.y), gap, craft.move + craft.reach
    danger = weight * min(boxes, coming / len(view.friends))
    return _add(rows, count, nearest, reach - 3, reach + 3, -value(view, OUTRUN) * danger)


@inner_loop
def _add_ward(view: View, ship: Ship, field: Field, rows: Numbers, count: int) -> int:
    ward = pick_ward(view, ship)
    if ward is ship:
        return count
    there = noted_move(view, ward)
    if len(ward.bays) or ward.design.merchant or goal_weight(ward) > 1:
        screen = value(view, SCREEN) * (_RAID if faces_fighters(view) else 1.0)
        count = _add(rows, count, there, 6.0, 30.0, screen)
    if len(view.side.enemy.flights) == 0:
        return count
    salvos, blind, reach = _aimed_at(view, ward, field)
    cover = ship.design.cover_reach
    if cover and (blind or len(view.enemy_flights)):
        count = _add(rows, count, there, cover - 1, cover + 9, value(view, GUARD))
    if salvos and 3 * ship.design.points <= ward.design.points:
        # A salvo takes the ship nearest to where it was aimed.
        miss = min(reach, distance(there, coast(ward)))
        count = _add(rows, count, coast(ward), max(0.0, miss - 1), miss + 1, value(view, DECOY))
    return count


@inner_loop
def list_places(view: View, ship: Ship, field: Field, aim: Aim, rows: Numbers) -> int:
    """Gives how many rows it has filled."""
    count = 0
    if len(view.side.enemy.flights):
        count = _add_ordnance(view, ship, field, aim, rows, count)
    if view.table.bounded:
        width, height = view.table.width, view.table.height
        middle, room = Point(width / 2, height / 2), value(view, ROOM) * (1 + 2 * aim.flees)
        count = _add(rows, count, middle, min(width, height) / 4, max(width, height), room)
    if len(field.friends) > 1:
        count = _add_ward(view, ship, field, rows, count)
        x, y, weight = 0.0, 0.0, 0.0
        for at in range(len(field.friends)):
            friend = view.ships[field.friends[at]]
            if friend is not ship:
                there, share = noted_move(view, friend), float(boxes_left(friend))
                x, y, weight = x + share * there.x, y + share * there.y, weight + share
                if friend.id < ship.id and at < 4:
                    count = _add(rows, count, there, _ELBOW_ROOM / 2, _ELBOW_ROOM, -_JOSTLING)
        if weight and not aim.flees:
            centre, goal = Point(x / weight, y / weight), guess_at(field.guesses, aim.quarry, 0)
            count = _add(rows, count, centre, 4.0, 40.0, value(view, TOGETHER))
            line = distance(centre, goal)
            count = _add(rows, count, goal, line - 14, line - 2, -value(view, ABREAST))
    return count


@inner_loop
def worth_of_places(places: Numbers, batch: Numbers) -> Lanes:
    total, x, y = 0.0, column(batch, X), column(batch, Y)
    for at in range(len(places)):
        east, north, outer = places[at, X] - x, places[at, Y] - y, places[at, OUTER]
        share = (outer - np.sqrt(east * east + north * north)) / (outer - places[at, INNER])
        total += places[at, WORTH] * np.maximum(0.0, np.minimum(1.0, share))
    return total
