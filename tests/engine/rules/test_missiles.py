"""Missiles and salvos. Drift launches all it has at an enemy within 18 and ahead."""

import pytest

from ftsim.errors import DoctrineError
from tests.engine.battles import (
    about,
    book_ship,
    events,
    fight,
    fit,
    hulk,
    logged,
    replays,
    scenario,
    script,
    ship,
)


def steered(turn, length):
    return f"""
    def launch_missiles(view, ship):
        if can_launch(view, ship, ship.launchers[0]):
            launch(view, ship.launchers[0], 0.0, {length:f})

    def fly_missile(view, missile):
        steer(view, {turn}, {length:f})
    """


def test_a_missile_does_two_dice_through_screens_and_is_used_up():
    fought = fight(scenario(ship("missile"), hulk(at=(0, 15), screens=3), turns=4))
    assert fought.mean("red.hull_lost") == about(7, 2.5)
    assert fought.tally("blue", "missile", "launched") == 1


def test_a_missile_turns_at_its_midpoint_and_flies_three_turns():
    written = scenario(ship("missile"), hulk(at=(0, -99)), turns=5)
    [replay] = replays(written, blue=script(steered(2, 18)))
    ends = [[7.794, 13.5], [23.383, 13.5], [31.177, 0]]
    assert [move["at"] for move in events(replay, "flies")] == [pytest.approx(at) for at in ends]
    assert [event["turn"] for event in events(replay, "expires")] == [3]


@pytest.mark.parametrize(("turn", "length", "complaint"), [(3, 9, "sharper"), (0, 18.1, "longer")])
def test_the_engine_refuses_an_illegal_flight(turn, length, complaint):
    with pytest.raises(DoctrineError, match=complaint):
        fight(scenario(ship("missile"), hulk()), n=1, blue=script(steered(turn, length)))


@pytest.mark.parametrize(
    ("at", "strikes"), [((0, 16), 1), ((0, 16.01), 0), ((4, 7), 1), ((2, 7), 0)]
)
def test_a_missile_strikes_within_six_but_not_astern(at, strikes):
    written = scenario(ship("missile"), hulk(at=at))
    assert len(logged(written, "fires", doctrine=steered(0, 10))) == strikes


def test_a_missile_flies_before_its_target_moves():
    assert not logged(scenario(ship("missile"), hulk(at=(0, 15), speed=4)), "fires")
    assert logged(scenario(ship("missile"), hulk(at=(0, 15), speed=3)), "fires")


@pytest.mark.parametrize(("rules", "shots"), [("ft2", 1), ("fleet-book", 0)])
def test_whether_a_doomed_target_fires_first(rules, shots):
    make, gun = (book_ship, fit("beam", 2)) if rules == "fleet-book" else (hulk, "b-battery")
    doomed = make(gun, at=(0, 15), course=6, damage=199)
    written = scenario(make(fit("missile", count=2)), doomed, rules)
    assert len(logged(written, "fires", side="red")) == shots


@pytest.mark.parametrize(
    ("screens", "lost"), [(0, 2 / 6 * 2 / 6 + 2 / 6 * 3 / 6), (2, 2 / 6 * 2 / 6)]
)
def test_an_emp_missile_burns_systems_and_no_hull(screens, lost):
    target = hulk(fit("b-battery", count=4), at=(0, 15), course=6, screens=screens)
    fought = fight(scenario(hulk("emp-missile"), target, turns=2), {"repair.chance": 0})
    assert 8 - fought.shots("red", "b-battery") == about(4 * lost, 1.2)
    assert fought.mean("red.hull_lost") == 0


def test_a_needle_missile_does_one_die_and_takes_a_system_half_the_time():
    station = ship("b-battery", at=(0, 15), course=6, kind="station", thrust=0, mass=18, rows=1)
    fought = fight(scenario(hulk("needle-missile"), station, turns=2))
    assert fought.mean("red.hull_lost") == about(3.5, 1.8)
    assert fought.shots("red", "b-battery") - 1 == about(1 / 2)


def salvo(target, launcher=("salvo-rack",), turns=1, **keys):
    return scenario(book_ship(*launcher, **keys), target, "fleet-book", turns)


def test_an_undefended_salvo_averages_twelve_and_a_quarter():
    assert fight(salvo(book_ship(at=(0, 15), screens=2))).mean("red.hull_lost") == about(12.25, 7)


def test_a_salvo_is_halved_on_its_total():
    """Any total of dice is odd half the time, and the odd point goes on armour."""
    fought = fight(salvo(book_ship(at=(0, 15), armour=99)))
    assert fought.mean("red.hull_lost") == about((12.25 - 0.5) / 2, 3.5)


def test_kills_come_off_the_salvos_die():
    """Without re-rolls a PDS kills 0, 1 or 2, which leaves 21, 15 or 10 sixths on target."""
    fought = fight(salvo(book_ship("pds", at=(0, 15))), {"switches.rerolls": False})
    assert fought.tally("blue", "salvo-rack", "struck") == about((3 * 21 + 2 * 15 + 10) / 36, 1.8)


def test_a_salvo_takes_the_ship_nearest_its_marker_after_the_move():
    runner, bystander = book_ship(at=(0, 15), speed=5), book_ship(at=(4, 15))
    assert [e["target_id"] for e in logged(salvo([runner, bystander]), "fires")] == [2]
    assert logged(salvo(book_ship(at=(0, 15), speed=7)), "fires") == []


def test_launchers_share_a_magazine_until_it_is_empty():
    launchers = (fit("salvo-launcher", count=2), fit("magazine", size=3))
    launches = logged(salvo(book_ship(at=(0, 15)), launchers, turns=4), "launches")
    assert [launch["turn"] for launch in launches] == [1, 1, 2]


def test_a_launch_needs_a_fire_control_but_does_not_use_it_up():
    arms, target = ("salvo-rack", fit("beam", 2)), book_ship(at=(0, 15))
    assert len(logged(salvo(target, arms), "fires")) == 2
    assert logged(salvo(target, arms, lost=["fire-control"]), "launches") == []


@pytest.mark.parametrize("marker", [24.1, -5])
def test_the_engine_refuses_a_marker_out_of_reach_or_arc(marker):
    with pytest.raises(DoctrineError, match="out of arc or range"):
        fight(salvo(book_ship(at=(0, 15))), n=1, blue=script(steered(0, marker)))
