"""The counts behind "why", worked out by hand."""

from random import Random

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from ftsim.play.jobs import Job, play
from ftsim.play.match import prepare
from ftsim.study.answers.why import why_of
from tests.engine import fleets
from tests.engine.battles import book_ship, fit, group, hulk, match_of, scenario, ship

N = 20_000
SURE = {"weapons.c-battery.damage": {"replace": True, "score": 10}}
"""A C battery that always does 10."""


def why(written, changes=None, n=N, **doctrines):
    played = play(Job(match_of(written, changes, **doctrines), 1, 0, n, survey=True))
    return [why_of(played.tallies, side, n) for side in ("blue", "red")]


def test_overkill_and_ships_lost_before_they_fired():
    # Two hits of 10 on 15 boxes. The target's gun points away.
    target = ship(fit("b-battery", arcs=["fore"]), at=(0, 10))
    blue, red = why(scenario(ship(fit("c-battery", count=2)), target), SURE, 5)
    assert blue.fire.overkill == 5 / 20
    assert (red.ships_lost, red.lost_unfired, red.damage_taken) == (1, 1, 15)
    assert (red.fire.in_range, red.fire.in_arc) == (1, 0)
    assert (blue.firepower, red.firepower) == ((1,), (1, 0))


def test_a_ship_that_fired_first_is_not_lost_unfired():
    target = ship("b-battery", at=(0, 10), course=6)
    changes = SURE | {"fire.order": "simultaneous"}
    _, red = why(scenario(ship(fit("c-battery", count=2)), target), changes, 5)
    assert (red.ships_lost, red.lost_unfired) == (1, 0)


def test_turns_in_range_and_in_arc():
    # It passes from 18 ahead to 22 astern, 10 a turn. A B battery reaches 24.
    passer = hulk(at=(1, 38), course=6, speed=10)
    blue, _ = why(scenario(hulk(fit("b-battery", arcs=["fore"])), passer, turns=8), n=1)
    assert (blue.fire.in_range, blue.fire.in_arc) == (5 / 8, 2 / 8)


def test_firepower_falls_as_one_shot_weapons_are_spent():
    # At their best, a submunition's three dice average 2 and a C battery's one 2/3.
    blue, _ = why(scenario(hulk("submunition", "c-battery"), hulk(at=(0, 5)), turns=2), n=1)
    assert blue.firepower == pytest.approx((1, 1 / 4))


def test_screens_and_armour_levels_stop_the_difference_in_the_odds():
    # A die averages 4/6 against nothing, 3/6 against one level and 2/6 against two.
    target = hulk(at=(0, 5), screens=1, armour=1)
    _, red = why(scenario(hulk("a-battery"), target), n=3)
    assert red.stopped == pytest.approx({"screens": 3 / 6, "armour": 3 / 6})


def test_armour_boxes_stop_what_they_take():
    changes = {"weapons.beam.damage": {"replace": True, "score": 10}}
    written = scenario(book_ship(fit("beam", 1)), book_ship(at=(0, 5), armour=4), "fleet-book")
    _, red = why(written, changes, 3)
    assert (red.stopped, red.damage_taken) == ({"armour": 4}, 6)


def test_point_defence_stops_what_its_kills_would_have_done():
    # A PDAF kills 2/3 of a fighter, and a fighter does 2/3 of a point.
    blue, _ = why(scenario(hulk("pdaf"), group((0, 5))))
    assert blue.stopped == {"pdaf": pytest.approx(4 / 9, abs=0.02)}


def test_what_becomes_of_salvos():
    # A d6 of each six lock on. The first salvo destroys the target, so the second is too late.
    written = scenario(book_ship("salvo-rack"), book_ship(at=(0, 20)), "fleet-book")
    [ends] = why(written, blue="range-keeper")[0].missiles.values()
    assert ends["launched"] == 6
    assert (ends["struck"], ends["missed"]) == pytest.approx((3.5, 2.5), abs=0.06)
    written = scenario(
        book_ship(fit("salvo-rack", count=2)), book_ship(at=(0, 20), hull=1), "fleet-book"
    )
    [ends] = why(written, n=50, blue="range-keeper")[0].missiles.values()
    assert (ends["too_late"], ends["found_nothing"], ends["still_flying"]) == (6, 0, 0)


@pytest.mark.parametrize("name", ["kravak-raid", "carrier-strike", "fleet-book-salvos"])
def test_a_survey_changes_no_battle(name):
    match = prepare(name, None, dict.fromkeys(prepare(name).sides, "admiral"))
    plain, surveyed = (play(Job(match, 1, 0, 30, survey=each)).rows for each in (False, True))
    assert np.array_equal(plain, surveyed)


@pytest.mark.parametrize("order", ["alternate", "simultaneous", "as-if-simultaneous", "random"])
@pytest.mark.parametrize("rules", ["ft2", "ft3-alt", "fleet-book"])
@settings(max_examples=4, phases=[Phase.generate])
@given(st.integers(1, 5), st.integers(0, 2**32))
def test_simple_attacks_come_out_as_when_they_are_watched(rules, order, size, seed):
    """A survey takes every shot the long way, and a plain run takes the short one if it can."""
    written = fleets.battle(Random(seed), rules, size, fleets.EVERYTHING, "charge", gap=14)
    match = match_of(written, {"fire.order": order})
    plain, surveyed = (play(Job(match, seed, 0, 30, survey=each)) for each in (False, True))
    assert np.array_equal(plain.rows, surveyed.rows)
    assert all(surveyed.tallies[key] == count for key, count in plain.tallies.items())
