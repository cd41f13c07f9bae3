"""Where, when and how fast a squadron starts, with whatever is left to chance."""

from attrs import evolve, frozen

from ftsim.model.reading.limits import COORDINATES, MOST_TURNS, SPEEDS
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import Between
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.scenario.chance import CLOCK, Chance, between, chance_of
from ftsim.model.scenario.formations import positions
from ftsim.model.scenario.written import Course, Scenario, Spot, Squadron

EPSILON = 1e-6
"""Allowed on every comparison of ranges, arcs and table edges."""
_CLOSE_UP = ' A smaller spacing, or formation = "block", takes less room.'
_INWARDS = {"south": 12, "west": 3, "north": 6, "east": 9}
_ZERO = Chance(0)


@frozen
class Entry:
    """A squadron's point and course."""

    x: Chance
    y: Chance
    course: Chance


@frozen
class Start:
    entries: tuple[Entry, ...]
    """Each battle takes one of them."""
    facing: Chance | None
    speed: Chance
    arrives: Chance
    is_fixed: bool
    is_each_alone: bool
    """Whether each ship rolls for a place of its own, and so keeps no formation."""

    def places(self, squadron: Squadron, count: int) -> list[tuple[float, float]]:
        """In the middle of what chance can give."""
        first = self.entries[0]
        return positions(squadron, count, first.x.middle, first.y.middle, first.course.middle)


def spot_of(at: Spot, place: Place) -> tuple[Chance, Chance]:
    return chance_of(at[0], COORDINATES, place / 0), chance_of(at[1], COORDINATES, place / 1)


def course_of(course: Course, place: Place, is_any_angle: bool = False) -> Chance:
    kind = float if is_any_angle and isinstance(course, float) else int
    return chance_of(course, CLOCK, place, kind)


def check_on_table(
    x: float, y: float, scenario: Scenario, place: Place, what: str = "a ship", hint: str = ""
) -> None:
    table = scenario.table
    if table and min(x, y, table.width - x, table.height - y) < -EPSILON:
        raise place.error(
            f"puts {what} at [{x:g}, {y:g}], off the table. Keep x from 0 to {table.width:g} "
            f"and y from 0 to {table.height:g}.{hint}"
        )


def check_spot(x: Chance, y: Chance, scenario: Scenario, place: Place, what: str) -> None:
    for corner in ((x.least, y.least), (x.most, y.most)):
        check_on_table(*corner, scenario, place, what)


def check_turn(turn: float, scenario: Scenario, place: Place) -> None:
    if turn > scenario.turns:
        raise place.error(f"is after the last turn, {scenario.turns}. Lower it or raise turns.")


def start_of(squadron: Squadron, count: int, scenario: Scenario, rules: RuleSet) -> Start:
    place, is_vector = squadron.place, rules.movement.vector is not None
    course = None
    if squadron.course is not None:
        course = course_of(squadron.course, place / "course", is_vector)
    facing = None if squadron.facing is None else course_of(squadron.facing, place / "facing")
    speed = chance_of(squadron.speed, SPEEDS, place / "speed", int)
    arrives = chance_of(squadron.arrives, Between(1, MOST_TURNS), place / "arrives", int)
    check_turn(arrives.least, scenario, place / "arrives")
    is_placed = squadron.at and all(each.is_fixed for each in spot_of(squadron.at, place / "at"))
    is_each_alone = squadron.rolls == "each-ship" and not is_placed
    entries = _entries(
        evolve(squadron, spacing=0) if is_each_alone else squadron, count, course, scenario
    )
    if facing and not is_vector and not all(_is_same(facing, each.course) for each in entries):
        raise (place / "facing").error(
            "can differ from the course only under vector movement. Remove it, or play with "
            "--rules vector."
        )
    chances = (entries[0].x, entries[0].y, entries[0].course, facing or _ZERO, speed, arrives)
    is_fixed = squadron.at is not None and all(each.is_fixed for each in chances)
    start = Start(entries, facing, speed, arrives, is_fixed, is_each_alone)
    _check_fits(squadron, count, start, scenario)
    return start


def _is_same(course: Chance, other: Chance) -> bool:
    return course.is_fixed and other.is_fixed and course.least % 12 == other.least % 12


def _entries(
    squadron: Squadron, count: int, course: Chance | None, scenario: Scenario
) -> tuple[Entry, ...]:
    place = squadron.place
    given = [key for key in ("at", "edge", "on") if getattr(squadron, key)]
    if not given:
        raise (place / "at").error('is missing. Add at = [x, y], or edge = "south" or the like.')
    if given[1:]:
        raise (place / given[1]).error(f"takes the place of {given[0]}. Keep one of them.")
    if squadron.within and not squadron.edge:
        raise (place / "within").error('goes with an edge. Add edge = "south" or the like.')
    if squadron.edge:
        return tuple(_along(edge, squadron, count, course, scenario) for edge in squadron.edge)
    x, y = spot_of(squadron.at, place / "at") if squadron.at else (_ZERO, _ZERO)
    return (Entry(x, y, course or Chance(12)),)


def _along(
    edge: str, squadron: Squadron, count: int, course: Chance | None, scenario: Scenario
) -> Entry:
    """The whole formation is on the table, with its outermost ship `within` reach of the edge."""
    table, place = scenario.table, squadron.place / "edge"
    if table is None:
        raise place.error("needs a table. Add a [table] with width and height.")
    course = course or Chance(_INWARDS[edge])
    line = _whole_line(squadron, count, course)
    spans = []
    for reaches, length, near, far in zip(
        zip(*line, strict=True),
        (table.width, table.height),
        ("west", "south"),
        ("east", "north"),
        strict=True,
    ):
        least, most = -min(reaches), length - max(reaches)
        if least > most + EPSILON:
            raise place.error(f"has no room for these ships.{_CLOSE_UP}")
        depth = min(squadron.within, most - least)
        spans.append(
            between(most - depth if edge == far else least, least + depth if edge == near else most)
        )
    return Entry(spans[0], spans[1], course)


def _whole_line(squadron: Squadron, count: int, course: Chance) -> list[tuple[float, float]]:
    """Everywhere that its formation can reach from its point, on any course that it can have."""
    if squadron.place_in_line:
        count, squadron = squadron.place_in_line[1], evolve(squadron, place_in_line=None)
    courses = {course.least, *range(int(course.least) + 1, int(course.most) + 1)}
    return [at for each in courses for at in positions(squadron, max(1, count), 0, 0, each)]


def _check_fits(squadron: Squadron, count: int, start: Start, scenario: Scenario) -> None:
    """A formation must fit in the middle of its range. Elsewhere it closes up along the edge."""
    if not (squadron.at and count):
        return
    [entry], place = start.entries, squadron.place / "at"
    is_line = count > 1 or squadron.place_in_line is not None
    if not (entry.x.is_fixed and entry.y.is_fixed):
        check_spot(entry.x, entry.y, scenario, place, "a ship")
    for x, y in [] if start.is_each_alone else start.places(squadron, count):
        check_on_table(x, y, scenario, place, hint=_CLOSE_UP * is_line)
