"""Orders, moves, table edges and the FTL drive."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ftsim.engine.referee.geometry import Point, Position, bearing
from ftsim.engine.rules.movement import travel
from ftsim.engine.terms import Reason
from ftsim.errors import DoctrineError
from tests.engine.battles import TABLE, book_ship, fight, hulk, logged, scenario, script, ship

FAR = ship(at=(90, 5))
JUMP = "def helm(view, ship): return jump(view)"


def order(turn, accelerate):
    return f"def helm(view, ship): return Order({turn}, {accelerate})"


def along(course, length):
    return complex(math.sin(course * math.pi / 6), math.cos(course * math.pi / 6)) * length


@pytest.mark.parametrize(
    ("course", "speed", "turn", "accelerate", "end", "new_course"),
    [
        (3, 10, -3, 0, along(2, 5) + along(12, 5), 12),
        (7, 6, 1, 5, along(7, 5.5) + along(8, 5.5), 8),
        (12, 8, -4, -2, along(10, 3) + along(8, 3), 8),
        (11, 0, 6, 0, 0j, 5),
    ],
)
def test_a_turn_is_split_over_the_new_speed(course, speed, turn, accelerate, end, new_course):
    written = scenario(ship(course=course, speed=speed, thrust=8), FAR)
    [move] = logged(written, "moves", doctrine=order(turn, accelerate), side="blue")
    assert move["at"] == pytest.approx([end.real, end.imag], abs=1e-3)
    assert (move["course"], move["speed"]) == (new_course, speed + accelerate)


@given(st.integers(1, 12), st.integers(-12, 12), st.floats(0, 100))
def test_travel_agrees_with_trigonometry(course, turn, length):
    end = along(course + math.trunc(turn / 2), length / 2) + along(course + turn, length / 2)
    wanted = (end.real, end.imag, (course + turn - 1) % 12 + 1)
    assert travel(Position(0.0, 0.0, course), turn, length) == pytest.approx(wanted, abs=1e-9)


@pytest.mark.parametrize(
    ("points", "turn"), [(0.5, 0), (0.51, 1), (-0.5, 0), (-1.5, -1), (5.4, 5), (6, 6), (-5.6, -6)]
)
def test_a_bearing_between_two_points_is_the_smaller_turn(points, turn):
    place = along(4 + points, 10)
    assert bearing(Position(0.0, 0.0, 4), Point(place.real, place.imag)) == turn


@pytest.mark.parametrize(
    ("rules", "keys", "sharpest"),
    [
        ("ft2", {"thrust": 5}, 3),
        ("ft2", {"thrust": 5, "lost": ["drive"]}, 1),
        ("ft2", {"thrust": 6, "lost": ["drive"]}, 2),
        ("ft2", {"thrust": 6, "lost": ["drive", "drive"]}, 0),
        ("ft2", {"thrust": 6, "advanced_drive": True}, 6),
        ("fleet-book", {"thrust": 5}, 2),
        ("fleet-book", {"thrust": 1}, 1),
        ("fleet-book", {"thrust": 1, "lost": ["drive"]}, 0),
        ("fleet-book", {"thrust": 4, "advanced_drive": True}, 4),
    ],
)
def test_the_sharpest_turn(rules, keys, sharpest):
    make = book_ship if rules == "fleet-book" else ship
    written = scenario(make(speed=4, **keys), make(at=(90, 5)), rules)
    [move] = logged(written, "moves", doctrine=order(sharpest, 0), side="blue")
    assert move["course"] == (sharpest or 12)
    with pytest.raises(DoctrineError, match="sharper turn"):
        fight(written, n=1, blue=script(order(sharpest + 1, 0)))


@pytest.mark.parametrize(
    ("speed", "given", "changes", "complaint"),
    [
        (4, (2, 3), {}, "more thrust"),
        (9, (0, -5), {}, "more thrust"),
        (1, (0, -2), {}, "below 0"),
        (0, (5, 1), {}, "sharper turn"),
        (0, (5, 0), {"movement.halted_pivot": False}, "sharper turn"),
    ],
)
def test_an_illegal_order_stops_the_run(speed, given, changes, complaint):
    with pytest.raises(DoctrineError, match=complaint):
        fight(scenario(ship(speed=speed), FAR), changes, n=1, blue=script(order(*given)))


def test_orders_are_written_blind():
    """Each steers for where the other was, though blue's order is taken first."""
    blue, red = ship(speed=8), ship(at=(30, 0), speed=8, course=6)
    written = scenario(*({"ships": [s], "doctrine": "charge"} for s in (blue, red)))
    assert [move["course"] for move in logged(written, "moves")] == [2, 8]


@pytest.mark.parametrize("course", [12, 3, 6, 9])
def test_the_edge_is_on_the_table_and_beyond_it_is_not(course):
    written = scenario(ship(at=(50, 50), speed=25, course=course), FAR, turns=9, table=TABLE)
    fought = fight(written, n=5)
    assert fought.verdict() == ("red", Reason.NO_SHIPS, 3)
    assert fought.tally("blue", 0, "fates", "left-the-table") == 1


def test_a_ship_that_leaves_neither_fires_nor_is_fired_on():
    leaver = hulk("c-battery", at=(50, 99), speed=2)
    watcher = hulk("a-battery", at=(55, 100), course=9)
    assert logged(scenario(leaver, watcher, table=TABLE), "fires") == []
    assert len(logged(scenario(leaver, watcher), "fires")) == 2


def test_a_jump_takes_a_turn_without_fire_and_then_half_a_move():
    blue = {"ships": [hulk("a-battery", speed=6)], "goal": {"exit": "ftl"}}
    written = scenario(blue, hulk("a-battery", at=(0, 20), course=6), turns=5)
    [leaves] = logged(written, "leaves", doctrine=JUMP)
    assert (leaves["turn"], leaves["at"]) == (2, [0, 9])
    assert [(e["turn"], e["side"]) for e in logged(written, "fires", doctrine=JUMP)] == [(1, "red")]
    assert fight(written, n=3, blue=script(JUMP)).verdict() == ("blue", Reason.EXIT, 2)


def test_a_jump_needs_a_working_ftl_drive():
    with pytest.raises(DoctrineError, match="FTL drive"):
        fight(scenario(ship(lost=["ftl"]), FAR), n=1, blue=script(JUMP))
