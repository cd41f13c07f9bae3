"""Rolling for all that a scenario leaves to chance, before the first turn."""

import math

from ftsim.engine.native.compiler import entry, kernel, subroutine
from ftsim.engine.referee.draws import For, derive, draw, roll, roll_total
from ftsim.engine.referee.geometry import (
    COS,
    SIN,
    Point,
    clock_point,
    dial,
    distance,
    gap_squared,
)
from ftsim.engine.referee.rosters import call_the_roll
from ftsim.engine.rules.deployment import keep_on_table
from ftsim.engine.rules.movement import coast
from ftsim.engine.state import Batch, Battle, Feature, Mine, Piece, Roll, Spot, Start
from ftsim.engine.terms import Kind

_X, _Y, _COURSE, _FACING, _SPEED, _ARRIVES, _RADIUS, _WHICH, _ON, _ATTEMPT = range(10)
"""The dice of a start or a piece."""
_MOST_ATTEMPTS = 2000
_CLEARANCE = 3.0
"""Between a scattered rock or field of meteors and the first move of any ship."""


@kernel
def _value(dice: Roll, key: int, number: int) -> float:
    total = dice.times * roll_total(key, number, dice.dice, dice.sides)
    return dice.base + total + dice.span * draw(key, number)


@kernel
def _course(spot: Spot, key: int) -> tuple[int, float, float]:
    """The nearest clock point, and a step of 1 along the course."""
    course = clock_point(int(_value(spot.course, key, _COURSE) + 0.5))
    if spot.course.dice:
        return course, SIN[dial(course)], COS[dial(course)]
    return course, spot.course_x, spot.course_y


@subroutine
def _start(battle: Battle, start: Start) -> None:
    ship, key = battle.ships[start.ship], derive(battle.key ^ start.key, For.LAYOUT.value)
    spot = start.spots[roll(key, _WHICH, len(start.spots)) - 1]
    x, y = _value(spot.x, key, _X), _value(spot.y, key, _Y)
    if len(start.on):
        feature = battle.rules.terrain[start.on[roll(key, _ON, len(start.on)) - 1]]
        x, y = feature.x, feature.y
    course, sin, cos = _course(spot, key)
    ship.x, ship.y = (
        x + start.ahead * sin + start.right * cos,
        y + start.ahead * cos - start.right * sin,
    )
    keep_on_table(battle, ship)
    ship.course = ship.facing = course
    if ship.is_vector:
        ship.course_x, ship.course_y = sin, cos
        for facing in start.facings:
            ship.facing = clock_point(int(_value(facing, key, _FACING)))
    ship.speed = min(start.most_speed, int(_value(start.speed, key, _SPEED)))
    ship.arrives = int(_value(start.arrives, key, _ARRIVES))


@kernel
def _room_from_ships(battle: Battle, place: Point, step: Point, radius: float) -> float:
    """A piece that moves does so first, and then the ships coast past it."""
    room, moved = math.inf, Point(place.x + step.x, place.y + step.y)
    for ship in battle.ships:
        gap = min(gap_squared(place, moved, ship), gap_squared(ship, coast(ship), moved))
        room = min(room, math.sqrt(gap) - radius - ship.scatter - _CLEARANCE)
    return room


@kernel
def _find_room[T: (Feature, Mine)](
    battle: Battle, piece: Piece, others: list[T], step: Point, radius: float
) -> Point:
    """Far enough from the rest of its line and from ships, or failing that as far as was found."""
    best, most = Point(0.0, 0.0), -math.inf
    for attempt in range(_MOST_ATTEMPTS):
        key = derive(battle.key ^ piece.key, For.LAYOUT + _ATTEMPT + attempt)
        place, room = Point(_value(piece.spot.x, key, _X), _value(piece.spot.y, key, _Y)), 0.0
        for earlier in range(
            piece.subject - piece.place_in_line, piece.subject if piece.apart else 0
        ):
            room = min(room, 1000 * (distance(place, others[earlier]) - piece.apart))
        if piece.avoids_ships and room > most:
            room = min(room, _room_from_ships(battle, place, step, radius))
        if room > most:
            best, most = place, room
        if most == 0:
            break
    return best


@kernel
def _set_out_terrain(battle: Battle) -> None:
    for piece in battle.layout.terrain:
        feature = battle.rules.terrain[piece.subject]
        key = derive(battle.key ^ piece.key, For.LAYOUT.value)
        feature.radius = _value(piece.radius, key, _RADIUS)
        (_, sin, cos), speed = _course(piece.spot, key), _value(piece.speed, key, _SPEED)
        feature.step_x, feature.step_y = step = Point(sin * speed, cos * speed)
        feature.x, feature.y = _find_room(battle, piece, battle.rules.terrain, step, feature.radius)


@kernel
def _set_out_mines(battle: Battle) -> None:
    for piece in battle.layout.mines:
        mine = battle.mines[piece.subject]
        mine.x, mine.y = _find_room(battle, piece, battle.mines, Point(0.0, 0.0), 0.0)
        mine.in_play, mine.live_on = True, 1
    for side in battle.sides:
        call_the_roll(side.mines, side.all_mines)


@kernel
def _set_out_flights(battle: Battle) -> None:
    for piece in battle.layout.groups:
        group, key = battle.flights[piece.subject], derive(battle.key ^ piece.key, For.LAYOUT.value)
        group.x, group.y = _value(piece.spot.x, key, _X), _value(piece.spot.y, key, _Y)
    for group in battle.flights:
        is_lucky = draw(battle.key ^ group.key, For.ACE.value) < battle.rules.options.ace_chance
        group.has_ace |= is_lucky and group.craft.kind == Kind.FIGHTERS


@entry
def set_out(batch: Batch) -> None:
    """Terrain keeps clear of the ships, but for those that start on it."""
    for battle in batch.active:
        for start in battle.layout.starts:
            if len(start.on) == 0:
                _start(battle, start)
        _set_out_terrain(battle)
        for start in battle.layout.starts:
            if len(start.on):
                _start(battle, start)
        _set_out_mines(battle)
        _set_out_flights(battle)
