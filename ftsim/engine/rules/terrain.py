"""Asteroids, dust and meteors, and what they do to a ship that meets them."""

from ftsim.engine.native.compiler import entry, kernel, phase, subroutine
from ftsim.engine.referee.draws import For, derive, roll, roll_total
from ftsim.engine.referee.geometry import Located, Move, Point, gap_squared, is_inside, is_within
from ftsim.engine.referee.log import note
from ftsim.engine.rules.damage import harm, lose_ship, number_of
from ftsim.engine.rules.movement import closest_pass
from ftsim.engine.rules.shots import suffer
from ftsim.engine.state import Battle, Feature, Rules, Ship, Wake
from ftsim.engine.terms import Cause, Fate, Happening, Terrain


@kernel
def place_of(feature: Feature, turns: int) -> Point:
    """This many turns from now."""
    return Point(feature.x + turns * feature.step_x, feature.y + turns * feature.step_y)


@kernel
def _is_moving(feature: Feature) -> bool:
    return (feature.step_x != 0) | (feature.step_y != 0)


@kernel
def runs_over(feature: Feature, turns: int, place: Located) -> bool:
    """Whether its own move, this many turns from now, takes it over a ship that has yet to move."""
    before, after = place_of(feature, turns - 1), place_of(feature, turns)
    return _is_moving(feature) and is_inside(gap_squared(before, after, place), feature.radius)


@kernel
def flies_into(feature: Feature, turns: int, start: Located, end: Ship | Move) -> bool:
    """A moving rock is met only by ending in it, since its path is crossed at another time."""
    centre = place_of(feature, turns)
    if feature.kind == Terrain.ASTEROID and _is_moving(feature):
        return is_within(end, centre, feature.radius)
    return is_inside(closest_pass(start, end, centre), feature.radius)


@entry
def dodge_number(ship: Ship, speed: int) -> int:
    """The least that it must roll to miss a rock at this speed."""
    return speed - ship.thrust * (2 if ship.design.advanced_drive else 1)


@kernel
def meteor_dice(rules: Rules, speed: int) -> int:
    return speed // rules.options.speed_per_meteor_die


@kernel
def _dodge(battle: Battle, ship: Ship, number: int, speed: int) -> None:
    need = dodge_number(ship, speed)
    if roll(battle.luck ^ ship.key, For.ROCK + number, 6) < need:
        lose_ship(battle, ship, Fate.WRECKED, number_of(battle, Cause.ASTEROID))
    elif need > 1:
        note(battle, Happening.DODGES, ship.id, number, need)


@subroutine
def meet_terrain(battle: Battle, ship: Ship, wake: Wake) -> None:
    """A roll for each rock and each field of meteors, and one for all the dust."""
    rules, key, is_too_fast = battle.rules, battle.luck ^ ship.key, False
    for number in range(len(rules.terrain)):
        feature = rules.terrain[number]
        speed = ship.speed * flies_into(feature, 0, wake, ship)
        speed = max(speed, wake.speed * runs_over(feature, 0, wake))
        if feature.kind == Terrain.DUST:
            is_too_fast |= speed > feature.safe_speed
        elif feature.kind == Terrain.ASTEROID and ship.in_play:
            _dodge(battle, ship, number, speed)
        elif ship.in_play and meteor_dice(rules, speed):
            damage = roll_total(key, For.METEORS + number, meteor_dice(rules, speed), 6)
            on_armour = damage * rules.options.armour_stops_meteors
            harm(battle, ship, on_armour, damage - on_armour, number_of(battle, Cause.METEORS))
    if is_too_fast and ship.in_play:
        suffer(battle, ship, rules.options.dust, 0.0, derive(key, For.DUST.value))


@phase
def terrain_phase(battle: Battle) -> None:
    """Terrain moves before orders are written, which hides nothing, since its course is fixed."""
    for feature in battle.rules.terrain:
        feature.x, feature.y = place_of(feature, 1)
