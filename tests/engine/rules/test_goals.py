"""Deployment, timed events and every way that a battle ends."""

import math

import pytest

from ftsim.engine.terms import Reason
from tests.engine.battles import (
    TABLE,
    about,
    fight,
    fit,
    group,
    hulk,
    logged,
    replays,
    scenario,
    ship,
)

IDLE = ship(at=(5, 5))


def side(*ships, **goal):
    return {"ships": list(ships), "goal": goal}


def kill(turn, side_name, *names):
    return {"turn": turn, "side": side_name, "ships": list(names), "damage": 999}


def verdict(blue, red, *events, turns=9):
    return fight(scenario(blue, red, turns=turns, table=TABLE, events=events), n=3).verdict()


def runner(speed, **keys):
    return ship(at=(50, 70), speed=speed, **keys)


def named(*names):
    return [ship(name=name, at=(20, 20)) for name in names]


@pytest.mark.parametrize(
    ("events", "wanted"),
    [
        ([], (None, Reason.TIME_OUT, 40)),
        ([kill(3, "red")], ("blue", Reason.NO_SHIPS, 3)),
        ([kill(17, "blue")], ("red", Reason.NO_SHIPS, 17)),
        ([kill(35, "red"), kill(35, "blue")], (None, Reason.NO_SHIPS, 35)),
        ([kill(2, "red"), kill(3, "blue")], ("blue", Reason.NO_SHIPS, 2)),
        ([{"turn": 4, "side": "blue", "withdraw": True}], ("red", Reason.NO_SHIPS, 4)),
    ],
)
def test_a_side_with_no_ships_loses(events, wanted):
    assert verdict(IDLE, IDLE, *events, turns=40) == wanted


@pytest.mark.parametrize(
    ("blue", "wanted"),
    [
        (side(runner(10), exit="north"), ("blue", Reason.EXIT, 4)),
        (side(runner(3), exit="north"), ("red", Reason.EXIT_STOPPED, 9)),
        (side(runner(10), exit="east"), ("red", Reason.NO_SHIPS, 4)),
        (side(runner(10), runner(5), exit="north", ships=2), ("blue", Reason.EXIT, 7)),
        (
            side(runner(5), runner(20, course=3), exit="north", ships=2),
            ("red", Reason.EXIT_STOPPED, 3),
        ),
    ],
)
def test_exits(blue, wanted):
    assert verdict(blue, IDLE) == wanted


def test_destroying_named_ships_takes_them_all():
    hunters, events = side(IDLE, destroy=["a", "b"]), (kill(2, "red", "a"), kill(5, "red", "b"))
    assert verdict(hunters, named("a", "b", "c"), *events) == ("blue", Reason.TARGET_DESTROYED, 5)


def test_protecting_named_ships_fails_with_the_first():
    guards = side(*named("a", "b", "c"), protect=["a", "b"])
    assert verdict(guards, IDLE, kill(2, "blue", "b")) == ("red", Reason.TARGET_DESTROYED, 2)
    assert verdict(guards, IDLE, kill(2, "blue", "c")) == ("blue", Reason.HELD_OUT, 9)


@pytest.mark.parametrize(("until", "turn"), [(True, 9), (4, 4)])
def test_holding_out(until, turn):
    assert verdict(side(IDLE, hold_out=until), IDLE) == ("blue", Reason.HELD_OUT, turn)
    assert verdict(side(IDLE, hold_out=until), IDLE, kill(turn, "blue"))[0] == "red"


def test_a_fleet_breaks_at_half_its_points():
    fleet = side(*named("a", "b", "c", "d"), breaks_at=0.5)
    losses = kill(2, "blue", "a"), kill(6, "blue", "b")
    assert verdict(fleet, IDLE, *losses) == ("red", Reason.BROKE, 6)


def test_on_points_the_dearer_loss_loses_and_an_escape_is_no_loss():
    blue = side(ship(name="boat", mass=4), runner(40), points=True)
    red = side(*named("a", "b"), points=True)
    assert verdict(blue, red, kill(1, "red", "a"), kill(3, "blue", "boat"))[:2] == (
        "blue",
        Reason.POINTS,
    )
    assert verdict(blue, red) == (None, Reason.POINTS, 9)


def test_a_side_with_no_ships_lasts_while_its_fighters_are_armed():
    blue, loss = group((0, 10)) | {"ships": [IDLE]}, kill(1, "blue")
    assert verdict(blue, hulk(), loss) == ("red", Reason.NO_SHIPS, 3)
    assert verdict(blue, hulk(), loss, turns=2) == (None, Reason.TIME_OUT, 2)


def test_a_dead_ships_missile_can_still_force_a_draw():
    launcher = ship("missile", mass=2)
    gunboat = ship(fit("a-battery", count=20), at=(0, 15), course=6, mass=2)
    assert verdict(launcher, gunboat) == (None, Reason.NO_SHIPS, 1)


def test_reinforcements_keep_a_side_in_the_battle_and_count_from_their_turn():
    blue = [ship(name="first"), ship("c-battery", arrives=4)]
    written = scenario(blue, hulk(at=(0, 9)), turns=6, events=[kill(2, "blue", "first")])
    assert [shot["turn"] for shot in logged(written, "fires")] == [4, 5, 6]
    fought = fight(written, n=3)
    assert (fought.mean("unit_turns"), fought.mean("first_shot")) == (6 + 1 + 3, 4)


def test_an_event_changes_a_squadrons_doctrine():
    event = {"turn": 3, "side": "blue", "ships": ["a"], "doctrine": "charge"}
    written = scenario(named("a", "b"), ship(at=(20, 99)), turns=4, events=[event])
    speeds = [[move["speed"] for move in logged(written, "moves", id=at)] for at in (0, 1)]
    assert speeds == [[0, 0, 4, 8], [0, 0, 0, 0]]


def test_a_squadron_has_a_doctrine_of_its_own():
    written = scenario([ship(), ship(doctrine="charge")], ship(at=(0, 99)))
    assert [move["speed"] for move in logged(written, "moves", side="blue")] == [0, 4]


def test_scatter_is_even_over_a_circle():
    """A gun of range 12 at the centre of a circle of 24 reaches a quarter of it."""
    gun = ship(fit("c-battery", arcs=["all"]), kind="station", thrust=0)
    assert fight(scenario(gun, hulk(scatter=24))).shots("blue", "c-battery") == about(1 / 4)


def test_scatter_keeps_ships_on_the_table():
    written = scenario(ship(at=(1, 99), scatter=10), IDLE, table=TABLE)
    places = [replay.frames[0]["ships"][0]["at"] for replay in replays(written, n=20)]
    assert len({tuple(place) for place in places}) > 10
    assert all(x >= 0 and y <= 100 and math.dist((x, y), (1, 99)) <= 10 for x, y in places)
