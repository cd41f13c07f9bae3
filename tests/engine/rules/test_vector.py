"""Vector movement. The worked moves start at the origin, facing and heading 12."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ftsim.doctrine import legal_moves, move_of, vector_order
from ftsim.engine.arena import Arena
from ftsim.engine.rules.movement import order_fault
from ftsim.engine.rules.notation import notation_of
from ftsim.engine.terms import Fault
from ftsim.errors import DoctrineError, InputError
from tests.engine.battles import (
    book_ship,
    events,
    fight,
    fit,
    logged,
    match_of,
    replays,
    scenario,
    script,
    ship,
)

FB1 = {"switches.fleet_book_1": True}
FAR = book_ship(at=(900, 900))


def alone(turns=1, **keys):
    return scenario(book_ship(**{"thrust": 6} | keys), FAR, "fleet-book+vector", turns)


def flown(*orders, changes=None, **keys):
    helm = f"def helm(view, ship): return vector_order({orders}[view.turn - 1])"
    return logged(alone(len(orders), **keys), "moves", changes, helm, side="blue")


def set_up(changes=None, **keys):
    match = match_of(alone(**keys), changes)
    arena = Arena(match.setup, match.commission, 1)
    view = arena.battles[0].sides[0].views[0]
    return arena, view, view.ships[0]


@pytest.mark.parametrize(
    ("changes", "speed", "order", "end", "new_speed", "degrees", "facing"),
    [
        (FB1, 10, "TP3, MD6", (-6, 10), 12, 329.04, 9),
        (FB1, 6, "PS2", (2, 6), 6, 18.43, 12),
        (FB1, 10, "TP2, MD6", (-5.196, 13), 14, 338.21, 10),
        (FB1, 10, "MD6, TP2", (0, 16), 16, 360, 10),
        (None, 8, "TS3, MD4, TP3", (4, 8), 9, 26.57, 12),
        (None, 4, "TS6, MD4", (0, 0), 0, 360, 6),
        (None, 4, "MD2, PS1, PP1, PR1", (0, 5), 5, 360, 12),
    ],
)
def test_the_worked_moves(changes, speed, order, end, new_speed, degrees, facing):
    [move] = flown(order, changes=changes, speed=speed)
    assert move["at"] == pytest.approx(end, abs=0.001)
    assert (move["speed"], move["facing"], move["order"]) == (new_speed, facing, order)
    assert 30 * move["course"] == pytest.approx(degrees, abs=0.02)


def test_the_next_drift_uses_the_rounded_speed():
    _, second = flown("TP3, MD6", "", changes=FB1, speed=10)
    stretch = 1 + 12 / math.hypot(6, 10)
    assert second["at"] == pytest.approx([-6 * stretch, 10 * stretch], abs=0.001)
    assert second["facing"] == 9


def test_an_advanced_drive_burns_any_way_without_rotating():
    [move] = flown("MD6@3", speed=8, advanced_drive=True)
    assert (move["at"], move["speed"], move["facing"]) == ([6, 8], 10, 12)


@pytest.mark.parametrize(
    ("changes", "keys", "order", "is_legal"),
    [
        (None, {}, "TP3, MD6", False),
        (None, {"thrust": 7}, "TP3, MD6", True),
        (None, {}, "PS2", False),
        (None, {}, "PS1, PS1", False),
        (None, {}, "MD1@1", False),
        (None, {"advanced_drive": True}, "TS1, MD6@3", False),
        (None, {"lost": ["drive"]}, "TS1, MD2", True),
        (None, {"lost": ["drive"]}, "TS1, MD3", False),
        (FB1, {}, "TP3, MD6, PS2", True),
        (FB1, {}, "TP3, MD6, PS3", False),
        (FB1, {}, "MD3, PS3, MD3", True),
        (FB1, {}, "TS3, MD4, TP3", False),
        (FB1, {}, "PS1, PR1", False),
        (FB1, {"thrust": 1}, "TS1", False),
        (FB1, {"thrust": 3, "lost": ["drive"]}, "TS1", False),
        (None, {"thrust": 0, "kind": "station"}, "TS4", True),
        ({"movement.halted_pivot": False}, {"thrust": 0, "kind": "station"}, "TS4", False),
        (None, {"thrust": 0}, "TS4", False),
    ],
)
def test_what_may_be_ordered(changes, keys, order, is_legal):
    _arena, view, vessel = set_up(changes, **keys)
    assert (order_fault(view.rules, vessel, vector_order(order)) == Fault.NONE) == is_legal


@pytest.mark.parametrize(
    ("changes", "keys", "count"),
    [
        # Drift or rotate, 12; burn 1 and then rotate, 12, or burn 2; rotate and burn 1, 11; a push,
        # with or without a rotation, 36.
        (None, {"thrust": 2}, 12 + 13 + 11 + 36),
        (None, {"thrust": 2, "advanced_drive": True}, 12 + 12 * 12 + 12),
        (FB1, {"thrust": 2}, 12 + 2 * (12 + 11) + 3),
    ],
)
def test_legal_moves_are_legal_and_all_different(changes, keys, count):
    _arena, view, vessel = set_up(changes, speed=5, **keys)
    moves = legal_moves(view, vessel)
    assert len({move.order for move in moves}) == len(moves) == count
    assert {order_fault(view.rules, vessel, move.order) for move in moves} == {Fault.NONE}
    assert moves == [move_of(vessel, move.order) for move in moves]


_THRUSTS = st.tuples(st.sampled_from(["MD", "PS", "PP", "PR"]), st.integers(1, 30))
_ROTATIONS = st.tuples(st.sampled_from(["TS", "TP"]), st.integers(1, 5))


@settings(max_examples=200)
@given(st.lists(_THRUSTS | _ROTATIONS, max_size=5))
def test_any_order_is_kept_as_written(steps):
    text = ", ".join(f"{name}{amount}" for name, amount in steps)
    assert notation_of(vector_order(text.lower())) == text


@pytest.mark.parametrize("text", ["MD", "XX3", "PS1@2", "MD1 MD1 MD1 MD1 MD1 MD1"])
def test_a_miswritten_order_is_refused(text):
    with pytest.raises(ValueError, match="step"):
        vector_order(text)


def test_braking_as_if_it_were_cinematic_is_explained():
    helm = script("def helm(view, ship): return Order(0, -3)")
    with pytest.raises(DoctrineError, match=r"(?s)ordered PR3.*burning against its course"):
        fight(alone(speed=8), n=1, blue=helm)


@pytest.mark.parametrize(("facing", "shots"), [(12, 0), (3, 1)])
def test_arcs_follow_the_facing_and_not_the_course(facing, shots):
    firer = book_ship(fit("beam", 2, arcs=["fore"]), speed=2, facing=facing)
    written = scenario(firer, book_ship(at=(10, 2)), "fleet-book+vector")
    assert len(logged(written, "fires")) == shots


@pytest.mark.parametrize(("rules", "strikes"), [("fleet-book", True), ("fleet-book+vector", False)])
def test_a_salvo_homes_within_3(rules, strikes):
    written = scenario(book_ship("salvo-rack"), book_ship(at=(0, 12), course=3, speed=4), rules)
    assert bool(logged(written, "targets")) == strikes


def test_a_course_may_lie_between_clock_points():
    [move] = logged(alone(course=1.5, facing=6, speed=10), "moves", side="blue")
    assert move["at"] == pytest.approx([50**0.5] * 2, abs=0.001)


@pytest.mark.parametrize("keys", [{"facing": 3}, {"course": 1.5}])
def test_cinematic_ships_point_where_they_go(keys):
    with pytest.raises(InputError, match=r"only under vector|whole number"):
        match_of(scenario(ship(**keys), ship()))


def test_charge_faces_the_enemy_and_burns_with_what_is_left():
    """From 8 east to 8 north is a burn to the north-west, for which two rotations leave 4."""
    blue = {"ships": [book_ship(thrust=6, course=3, speed=8)], "doctrine": "charge"}
    [replay] = replays(scenario(blue, book_ship(at=(1, 90)), "fleet-book+vector"))
    assert events(replay, "moves", side="blue")[0]["order"] == "TP4, MD4, TS1"


def test_one_of_its_keys_does_not_turn_vector_movement_on():
    with pytest.raises(InputError, match="only for vector movement"):
        match_of(scenario(book_ship(), FAR, "fleet-book"), {"movement.vector.salvo_reach": 6})
