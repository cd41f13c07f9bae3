"""Each sentence, tried on a case in which a careless one would be false."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ftsim
from ftsim.display.pages import page_of
from ftsim.output.figures import out_of_100, percent, points
from ftsim.study.stats.standings import safest, standings_of
from tests.doctrine.own import write
from tests.known import COURIER, LINE, SPEED

HIT = "sides.blockade.tech.hit"
QUICK = {"doctrines": "range-keeper"}


@given(st.floats(1e-9, 1 - 1e-9), st.integers(0, 2))
def test_no_share_short_of_certainty_prints_as_certain(share, decimals):
    for text in (percent(share, decimals)[:-1], out_of_100(share, decimals), points(share)):
        assert 0 < float(text) < 100
        assert float(text) == pytest.approx(100 * share, abs=0.5)


def test_a_nearly_certain_run(cli, faults):
    # Twelve dice all miss once in 4,096 battles.
    said = cli("run", "nearly-certain.toml", "-n", 100_000, "--set", "victory.by_losses=false")
    assert not re.search(r"(?<![\d.])100(\.0+)?%", said.partition("Ships\n")[0])
    assert "1.0 of 1" not in said


def test_a_sweep_says_that_nothing_is_touched_only_if_nothing_is():
    idle = ftsim.sweep("duel", {"designs.frigate.thrust": [2, 8]}, n=20, **QUICK).verdict
    assert idle.startswith("The values touch nothing in this battle: no frigate takes part.")
    # The Courier is out of reach at either speed, but the speed does tell on the battle.
    level = ftsim.sweep(COURIER, {SPEED: [200, 300]}, n=20).verdict
    assert level.startswith("runner wins 100.0% at every value tried. That is for")


def test_a_sweep_keeps_each_scenarios_side_and_each_cases_rates_apart():
    *lines, _ = ftsim.sweep([COURIER, LINE], {"turns": [1, 12]}, n=50).verdict.splitlines()
    assert ["runner" in line for line in lines] == [True, False]
    assert ["blue" in line for line in lines] == [False, True]


def test_a_sweep_owns_up_to_a_gap_that_is_only_noise():
    vary = {"sides.red.ships[0].scatter": [3, 3.5, 4, 4.5]}
    assert "could be the dice" in ftsim.sweep("duel", vary, n=300, **QUICK).verdict
    assert "dice" not in ftsim.sweep(COURIER, {HIT: [0, 50]}, rules="ft3-alt").verdict


def test_a_sweep_says_if_it_turns_and_if_all_is_drawn():
    # The Courier is safe with the picket at either edge, and is shot at if it lies between.
    across = "sides.blockade.ships[0].at[0]"
    assert "both rises and falls as" in ftsim.sweep(COURIER, {across: [36, 0, 72]}).verdict
    assert "rises" not in ftsim.sweep(COURIER, {across: [71, 36, 72]}).verdict
    assert "rises" not in ftsim.sweep(COURIER, {across: [36, 72], "turns": [20, 30]}).verdict
    assert "every battle is drawn" in ftsim.sweep("duel", {"turns": [1, 2]}, n=9, **QUICK).verdict


def test_the_advice_for_best_play_allows_for_a_doctrine_given_to_one_side():
    assert ftsim.run(COURIER, doctrines={"runner": "charge"}, n=5).verdict.endswith(
        "give --doctrine best and no other --doctrine."
    )


def test_a_table_owns_up_to_an_interval_that_only_looks_clear(cli):
    answer = cli(
        "compare", COURIER, "--variant", f"{SPEED}=21", "--variant", f"{SPEED}=22", "--json"
    )
    for is_clear in (False, True):
        answer["cases"][1] |= {"low": 0.007, "high": 0.209, "is_clear": is_clear}
        assert ("the dice could explain" in str(page_of("compare", answer))) != is_clear


def test_a_change_that_only_helps_the_enemy_is_not_called_no_difference(faults):
    said = ftsim.compare("weak.toml", variants=["turns=1", "turns=30"], n=200).verdict
    assert "no clear difference to blue's win rate" in said and "but raises red's" in said


def test_many_changes_too_small_to_see_are_not_called_clear():
    variants = [f"sides.red.ships[0].scatter={4 + at / 50}" for at in range(12)]
    found = ftsim.compare("duel", variants=variants, n=200, **QUICK)
    assert found.verdict.startswith("None of 11 changes makes a clear difference")


def test_an_unfought_battle_is_never_called_even(faults):
    found = ftsim.balance("weak.toml", {"turns": "1:3"}, n=50)
    assert (found.value, "mostly undecided" in found.verdict) == (None, True)
    # The frigate never wins, so its score leaves a half only by losing.
    found = ftsim.balance("weak.toml", {"turns": "1:30"}, n=50)
    assert found.value is None and "undecided at 1" in found.verdict


def test_a_jump_across_even_is_not_called_even():
    # The turns run out before the Courier leaves, or else it gets out unshot.
    said = ftsim.balance(
        COURIER,
        {"turns": "1:9"},
        set={SPEED: 30, "sides.blockade.ships[0].lost": "a-battery", "repair.chance": 0},
        n=200,
    ).verdict
    assert said.startswith("The lead changes hands between turns =") and "neither is even" in said


@pytest.mark.parametrize(
    ("key", "takes_fractions"),
    [
        ("repair.chance", True),
        ("sides.blue.parameters.caution", True),
        ("sides.blue.goal.breaks_at", True),
        ("sides.blue.ships[0].speed", False),
        ("weapons.a-battery.points", False),
    ],
)
def test_a_range_of_whole_numbers_is_searched_between_them_if_the_key_allows(key, takes_fractions):
    [case] = ftsim.balance("duel", {key: "0:1"}, n=10, **QUICK).cases
    tried = [trial.value for trial in case.trials]
    swept = ftsim.sweep("duel", {key: "0:1"}, n=1, **QUICK).axes[key]
    assert [any(0 < value < 1 for value in each) for each in (tried, swept)] == [
        takes_fractions
    ] * 2


def wins(rates, battles, dice):
    return [[np.int8(2) * (dice.random(battles) < rate) for rate in row] for row in rates]


def test_a_safest_choice_is_seldom_picked_from_equals_and_is_found_when_there_is_one():
    dice = np.random.default_rng(0)
    picked = sum(not safest("abcd", wins([[0.5] * 4] * 4, 200, dice))[1] for _ in range(300))
    assert picked <= 31
    mix, rivals = safest("ab", wins([[0.7, 0.6], [0.9, 0.2]], 2000, dice))
    assert (mix["a"], rivals) == (1, ())
    mix, rivals = safest("ab", wins([[0.9, 0.1], [0.1, 0.9]], 2000, dice))
    assert (mix["a"], rivals) == (pytest.approx(0.5, abs=0.04), ())


def test_a_tournament_between_equals_names_no_safest_choice(here):
    for name in "ab":
        Path(f"{name}.toml").write_text('doctrine = "charge"')
    found = ftsim.tournament(LINE, doctrines={"blue": ["a.toml", "b.toml"]}, n=100)
    assert found.verdict.startswith("blue has no clearly safest choice among a, b.")


def test_a_tournament_with_no_choice_speaks_of_none(here):
    said = ftsim.tournament(COURIER, rules=["ft2", "ft3-alt"], n=20).verdict
    assert re.fullmatch(r"runner wins \S+ under ft2; runner wins \S+ under ft3-alt\.", said)


def test_hiding_earns_no_rank_and_no_place_in_the_mix():
    def result(a, b):
        return np.full(100, 1 if "hider" in (a, b) else 2 * (a <= b), np.int8)

    names = ["ace", "dud", "fair", "hider"]
    found = standings_of("", [(a, b, result(a, b)) for a in names for b in names])
    assert [entry.doctrine for entry in found.doctrines][:2] == ["ace", "dud"]
    hider = next(entry for entry in found.doctrines if entry.doctrine == "hider")
    assert (hider.score.value, hider.wins.value, hider.rank) == pytest.approx((0.5, 0, 3))


def test_tuning_does_not_learn_to_hide(faults):
    """Fleeing draws every battle, and fighting wins about a third and loses the rest."""
    helm = """
        if value(view, FLEE) > 0.5:
            return Order(0, 0)
        return steer_for(ship, nearest_enemy(view, ship), 6)
    """
    write("ai/shy.py", helm, 'FLEE = parameter("flee", 0.6)')
    changes = {"sides.red.ships[0].design": "frigate", "sides.red.ships[0].count": 1}
    changes |= {"sides.blue.ships[0].course": 6, "sides.blue.ships[0].speed": 9}
    changes |= {"sides.blue.ships[0].damage": 1, "turns": 25}
    options = {"generations": 2, "n": 20, "fresh": 100, "jobs": 0}
    tuning = ftsim.tune("weak.toml", doctrines={"blue": "shy"}, set=changes, **options)
    assert tuning.before.value == 0 < tuning.after.value
    assert tuning.parameters["flee"] <= 0.5


def test_a_missile_that_is_shot_down_was_still_fired(faults):
    changes = {
        "designs.frigate.systems": ["missile"],
        "designs.battleship.systems": [{"type": "pdaf", "count": 200}],
    }
    result = ftsim.run("weak.toml", set=changes, n=20)
    [missile] = result.explanation.flights
    assert missile.launched > missile.struck == 0
    assert not any("Never fired" in note for note in result.notes)


def test_a_design_is_called_illegal_only_under_rules_that_forbid_it(faults):
    Path("heavy.toml").write_text('extends = "ft2"\nweapons.a-battery.mass = 30')
    notes = ftsim.compare("weak.toml", rules=["heavy.toml", "ft3-alt"], n=1).notes
    assert "Not legal under heavy, and fought as they are: battleship." in notes[0]


def test_a_score_that_only_touches_a_half_is_not_called_the_even_point():
    # Two shots at 29% leave the Courier a chance of 50.4%, and at 50% a quarter.
    said = ftsim.balance(COURIER, {HIT: "9:30"}, rules="ft3-alt", n=200).verdict
    assert said.startswith(f"No value of {HIT} from 9 to 30")


def test_doctrines_that_tie_are_named_alike():
    # A battleship beats a courier whoever flies it, so each doctrine wins just its turns as one.
    ships = {"sides.blue.ships[0].design": "courier", "sides.red.ships[0].design": "battleship"}
    found = ftsim.tournament("duel", doctrines=["charge", "brawler"], set=ships, n=20)
    assert "charge" in found.verdict and "brawler" in found.verdict
    assert "tie for most wins, with 50.0% of their battles" in found.verdict


def test_a_comparison_of_many_scenarios_does_not_list_their_sides():
    found = ftsim.compare(["duel", "blockade", "convoy"], rules=["ft2", "ft3-alt"], n=10, **QUICK)
    assert "a clear difference to the first side's win rate." in found.verdict
