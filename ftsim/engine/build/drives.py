"""What a design may order under vector movement."""

from collections.abc import Iterable

from ftsim.engine.state import Drive
from ftsim.model.rules.rule_set import Movement, Vector
from ftsim.model.ships.design import MOST_THRUST
from ftsim.model.ships.shipyard import Build

_UNUSED = (
    Drive(
        thrust=0,
        thrusters=0,
        is_shared=False,
        rotations=0,
        rotation_cost=0,
        pushes=0,
        longest_push=0,
        any_way=False,
    ),
) * (MOST_THRUST + 1)
_BY_HITS = _UNUSED[:3]


def drives_of(build: Build, movement: Movement, rolls: bool) -> tuple[Drive, ...]:
    """By drive hits."""
    return _drives(build, movement, rolls, build.thrusts) if movement.vector else _BY_HITS


def every_drive(build: Build, movement: Movement, rolls: bool) -> tuple[Drive, ...]:
    """By thrust."""
    return _drives(build, movement, rolls, range(len(_UNUSED))) if movement.vector else _UNUSED


def _drives(
    build: Build, movement: Movement, rolls: bool, thrusts: Iterable[int]
) -> tuple[Drive, ...]:
    vector = movement.vector
    assert vector is not None
    spins = build.design.kind == "station" and movement.halted_pivot
    is_advanced, spent = build.design.advanced_drive, vector.roll_cost * rolls
    return tuple(_drive(thrust, vector, is_advanced, spins, spent) for thrust in thrusts)


def _drive(thrust: int, vector: Vector, is_advanced: bool, spins: bool, spent: int) -> Drive:
    is_shared = not vector.separate_thrusters
    thrusters = max(0, (thrust if is_shared else thrust // 2) - spent)
    cost = 0 if spins else vector.rotation_cost
    affordable = thrusters // cost if cost else vector.rotations * (thrust > 0 or spins)
    return Drive(
        thrust=thrusters if is_shared else thrust,
        thrusters=thrusters,
        is_shared=is_shared,
        rotations=min(vector.rotations, affordable),
        rotation_cost=cost,
        pushes=vector.pushes,
        longest_push=vector.longest_push,
        any_way=is_advanced and vector.advanced_any_way,
    )
