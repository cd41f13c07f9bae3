"""What lies on the table: terrain and mines, one piece at a time."""

import math
from collections.abc import Sequence
from typing import get_args

from attrs import frozen

from ftsim.model.reading.limits import MOST_FEATURES, SPEEDS
from ftsim.model.reading.names import find
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import Between
from ftsim.model.rules.rule_set import DUST, MINE, RuleSet
from ftsim.model.scenario.chance import Chance, between, chance_of
from ftsim.model.scenario.starts import check_spot, course_of, spot_of
from ftsim.model.scenario.written import Minefield, Scenario, Side, Terrain, TerrainKind

_RADII = Between(0.1, 10_000)
_OTHER_NAMES = {
    **dict.fromkeys(("asteroids", "planetoid", "rock"), "asteroid"),
    **dict.fromkeys(("dust-cloud", "cloud", "nebula"), "dust"),
    **dict.fromkeys(("meteor", "meteor-field", "debris"), "meteors"),
}
_UNPLAYED = ("planet", "moon", "star", "sun", "gravity", "gravity-well", "black-hole")
_MOST_COVER = 0.4
"""Of the room that pieces have, beyond which scattering them could jam."""


@frozen
class Piece:
    kind: str
    x: Chance
    y: Chance
    apart: float
    """From those before it in its line."""
    place_in_line: int
    radius: Chance = Chance(0)
    course: Chance = Chance(12)
    speed: Chance = Chance(0)
    safe_speed: int = 0

    @property
    def is_still(self) -> bool:
        return self.speed.most == 0

    @property
    def is_fixed(self) -> bool:
        return all(each.is_fixed for each in (self.x, self.y, self.radius, self.course, self.speed))


def terrain_of(scenario: Scenario, rules: RuleSet) -> tuple[Piece, ...]:
    if (count := sum(line.count for line in scenario.terrain)) > MOST_FEATURES:
        raise (scenario.place / "terrain").error(
            f"has {count:,} pieces. The limit is {MOST_FEATURES}."
        )
    return tuple(piece for line in scenario.terrain for piece in _pieces(line, scenario, rules))


def mines_of(side: Side, scenario: Scenario) -> tuple[Piece, ...]:
    pieces = []
    for field in side.mines:
        x, y = spot_of(field.at, field.place / "at")
        check_spot(x, y, scenario, field.place / "at", "a mine")
        _check_room(field, x, y)
        pieces += [Piece(MINE, x, y, field.apart, at) for at in range(field.count)]
    return tuple(pieces)


def check_dice_for(name: str, rules: RuleSet, place: Place) -> None:
    weapon = rules.weapons.get(name)
    if not (weapon and weapon.damage):
        raise place.error(f"needs dice, and {rules.name} has none. Give it a [weapons.{name}].")


def _kind_of(line: Terrain) -> str:
    place = line.place / "kind"
    if find(line.kind, _UNPLAYED):
        raise place.error("ftsim does not play orbits or gravity yet. An asteroid can stand in.")
    kinds: Sequence[str] = get_args(TerrainKind)
    return place.choose(_OTHER_NAMES.get(line.kind, line.kind), kinds, "kind of terrain")


def _pieces(line: Terrain, scenario: Scenario, rules: RuleSet) -> list[Piece]:
    kind, place, table = _kind_of(line), line.place, scenario.table
    if line.at:
        x, y = spot_of(line.at, place / "at")
    elif table:
        x, y = between(0, table.width), between(0, table.height)
    else:
        raise (place / "at").error(
            "is missing, and there is no table to scatter it on. Add at = [x, y], with ranges such "
            'as "0 to 48" to scatter it.'
        )
    _check_room(line, x, y)
    if kind == DUST:
        check_dice_for(DUST, rules, place / "kind")
    elif line.safe_speed is not None:
        raise (place / "safe_speed").error("is only for dust. Remove it.")
    chances = (
        chance_of(line.radius, _RADII, place / "radius"),
        course_of(line.course, place / "course"),
        chance_of(line.speed, SPEEDS, place / "speed", int),
    )
    safe_speed = rules.hazards.safe_speed if line.safe_speed is None else line.safe_speed
    pieces = [Piece(kind, x, y, line.apart, at, *chances, safe_speed) for at in range(line.count)]
    if table and pieces and pieces[0].is_still:
        beyond = max(-x.most, -y.most, x.least - table.width, y.least - table.height)
        if beyond > pieces[0].radius.most:
            raise (place / "at").error("is off the table. Move it, or give it a course and speed.")
    return pieces


def _check_room(line: Terrain | Minefield, x: Chance, y: Chance) -> None:
    if line.count < 2:
        return
    if x.is_fixed and y.is_fixed:
        raise (line.place / "count").error(
            'puts them all in one place. Scatter them with ranges, as in at = ["10 to 40", 20].'
        )
    room = math.prod(each.most - each.least + line.apart for each in (x, y))
    if line.count * math.pi * (line.apart / 2) ** 2 > _MOST_COVER * room:
        raise (line.place / "apart").error(
            f"leaves too little room to scatter {line.count}. Lower it or the count, or widen at."
        )
