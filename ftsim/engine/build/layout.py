"""What a scenario leaves to chance, and its terrain and mines, as the engine's structs."""

import math
from collections.abc import Iterator, Mapping, Sequence

from attrs import asdict

from ftsim.engine import state
from ftsim.engine.build.parts import key_of
from ftsim.engine.referee.geometry import COS, SIN
from ftsim.engine.terms import NEVER
from ftsim.model.scenario.chance import Chance
from ftsim.model.scenario.setup import PlacedShip, Setup
from ftsim.model.scenario.starts import spot_of
from ftsim.model.scenario.terrain import Piece


def course_step(course: float) -> tuple[float, float]:
    """East and north. Rounded between clock points, since sines differ between machines."""
    if course == int(course):
        return float(SIN[int(course) % 12]), float(COS[int(course) % 12])
    return round(math.sin(course * math.pi / 6), 12), round(math.cos(course * math.pi / 6), 12)


def most_speed(setup: Setup) -> int:
    limit = setup.scenario.entry_speed_limit
    return NEVER if limit is None else limit


def layout_of(
    setup: Setup, ids: Mapping[PlacedShip, int], sides: Sequence[state.Side]
) -> state.Layout:
    mines = [
        _piece(piece, mine.id, mine.key)
        for force, side in zip(setup.forces, sides, strict=True)
        for piece, mine in zip(force.mines, side.all_mines, strict=False)
    ]
    terrain = [_piece(piece, at, key_of("terrain", at)) for at, piece in enumerate(setup.terrain)]
    return state.Layout(
        starts=tuple(_starts(setup, ids)),
        terrain=tuple(terrain),
        mines=tuple(mines),
        groups=tuple(_groups(setup, sides, len(ids))),
    )


def _roll(chance: Chance) -> state.Roll:
    return state.Roll(**asdict(chance))


def _spot(x: Chance, y: Chance, course: Chance) -> state.Spot:
    east, north = course_step(course.least)
    return state.Spot(x=_roll(x), y=_roll(y), course=_roll(course), course_x=east, course_y=north)


def _piece(piece: Piece, subject: int, key: int) -> state.Piece:
    is_scattered = not (piece.x.is_fixed and piece.y.is_fixed)
    return state.Piece(
        subject=subject,
        key=key,
        spot=_spot(piece.x, piece.y, piece.course),
        radius=_roll(piece.radius),
        speed=_roll(piece.speed),
        apart=piece.apart,
        place_in_line=piece.place_in_line,
        avoids_ships=is_scattered and piece.kind in ("asteroid", "meteors"),
    )


def _groups(setup: Setup, sides: Sequence[state.Side], ships: int) -> Iterator[state.Piece]:
    """Those that start in flight are the last of their side's flights."""
    for force, side in zip(setup.forces, sides, strict=True):
        for (group, _), flight in zip(force.fighters[::-1], side.flights[::-1], strict=False):
            piece = Piece("fighters", *spot_of(group.at, group.place), 0, 0)
            yield _piece(piece, flight.id - ships, flight.key)


def _starts(setup: Setup, ids: Mapping[PlacedShip, int]) -> Iterator[state.Start]:
    for number, force in enumerate(setup.forces):
        for at, ship in enumerate(force.ships):
            start, squadron = ship.start, ship.squadron
            if start.is_fixed:
                continue
            sharers = {"side": 0, "line": ship.line, "each-ship": at}[squadron.rolls]
            spacing = squadron.spacing * (not start.is_each_alone)
            yield state.Start(
                ship=ids[ship],
                key=key_of(number, squadron.rolls, sharers),
                spots=tuple(_spot(each.x, each.y, each.course) for each in start.entries),
                on=setup.bases_for(squadron),
                ahead=ship.offset[0] * spacing,
                right=ship.offset[1] * spacing,
                facings=(_roll(start.facing),) if start.facing else (),
                speed=_roll(start.speed),
                most_speed=most_speed(setup),
                arrives=_roll(start.arrives),
            )
