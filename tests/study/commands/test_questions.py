"""compare, sweep, balance and tournament, on cases that can be worked out by hand."""

import polars as pl
import pytest

import ftsim
from ftsim.model.scenario.changes import changes_of
from ftsim.study.question.cases import cases_of
from ftsim.study.question.refill import refill
from ftsim.study.question.spec import make_study
from tests.known import COURIER, LINE, SPEED, write_mirror

N = 20_000


def test_a_rule_set_compared_with_itself_differs_by_exactly_zero():
    [same] = ftsim.compare(LINE, rules=["ft3-alt", "ft3-alt"], n=300).differences
    assert (same.difference, same.changed) == (0, 0)
    # A rule that no ship uses makes another match, which still rolls the same dice.
    [unused] = ftsim.compare(LINE, set={"weapons.railgun.points": 99}, n=300).differences
    assert (unused.difference, unused.changed) == (0, 0)


def test_each_rule_shows_which_change_does_the_work(cli):
    found = cli("compare", COURIER, "--rules", "ft3-alt", "--each-rule", "-n", N, "--json")
    rates = {case["case"]: case["result"]["sides"]["runner"]["win_rate"] for case in found["cases"]}
    # Two shots at 50%, less 20 for size and 10 for thrust.
    expected = dict.fromkeys(rates, 0.8**2) | {
        "without size-modifier": 0.6**2,
        "without thrust-modifier": 0.7**2,
        "without d10-tables": 0.5**4,
    }
    assert rates == pytest.approx(expected, abs=0.015)
    assert "without d10-tables lowers runner's win rate" in found["verdict"]


def test_each_rule_takes_the_groups_of_the_top_overlay(here):
    (here / "mine.toml").write_text(
        'extends = "ft3-alt"\n[modifiers.thrust]\nhit = -20\n[groups]\nmine = ["modifiers.thrust"]'
    )
    with pytest.raises(ftsim.InputError, match="has no rule groups"):
        ftsim.compare(COURIER, rules="ft2", each_rule=True)
    found = ftsim.compare(COURIER, rules="mine.toml", each_rule=True, n=N).frame
    rates = dict(zip(found["case"], found["win_rate"], strict=True))
    assert rates == pytest.approx({"mine": 0.9**2, "without mine": 0.8**2}, abs=0.015)


def test_a_setting_given_twice_is_compared(cli):
    words = ["--set", "sides.blockade.tech.hit=0", "--set", "sides.blockade.tech.hit=30"]
    found = cli("compare", COURIER, "--rules", "ft3-alt", *words, "-n", N, "--json")
    assert found["cases"][1]["difference"] == pytest.approx(0.5**2 - 0.8**2, abs=0.015)
    assert "nothing to compare" in cli("compare", COURIER, status=2)


def test_a_sweep_over_two_keys(cli):
    vary = {"sides.blockade.tech.hit": "0:20:10", "designs.bare-courier.thrust": [6, 8]}
    frame = ftsim.sweep(COURIER, vary, rules="ft3-alt", n=N).frame
    is_nimble = (frame["designs.bare-courier.thrust"] == 8).cast(int)
    chance = (30 + frame["sides.blockade.tech.hit"] - 10 * is_nimble) / 100
    assert frame["win_rate"].to_list() == pytest.approx(((1 - chance) ** 2).to_list(), abs=0.015)
    assert len(frame) == 6


@pytest.mark.parametrize(
    ("written", "values"),
    [
        ("4:8", [4, 5, 6, 7, 8]),
        ("4..10:4", [4, 8, 10]),
        ("8 to 4 by 2", [8, 6, 4]),
        ("4, 8,16", [4, 8, 16]),
        ("[4, 8]", [4, 8]),
    ],
)
def test_ways_to_write_values(cli, written, values):
    found = cli("sweep", COURIER, "--vary", f"{SPEED}={written}", "-n", 1, "--json")
    assert found["axes"] == {SPEED: values}


@pytest.mark.parametrize("written", ["", "4", "4:4", "4:8:0", "0:999999999:1"])
def test_values_that_make_no_sweep(cli, written):
    assert "Write a range as" in cli("sweep", COURIER, "--vary", f"{SPEED}={written}", status=2)


def test_balance_finds_the_known_value():
    # (1 - (20 + bonus) / 100)^2 is a half when the bonus is 9.29.
    [even] = ftsim.balance(
        COURIER, {"sides.blockade.tech.hit": "-10:40"}, rules="ft3-alt", n=N
    ).cases
    assert 0 < even.high - even.low < 1.5
    assert even.value == pytest.approx(9.29, abs=even.high - even.low)


def test_balance_says_when_nothing_balances():
    found = ftsim.balance(COURIER, {"sides.blockade.tech.hit": "30:50"}, rules="ft3-alt")
    assert found.value is None
    assert found.verdict.startswith("No value of sides.blockade.tech.hit from 30 to 50")


def test_the_fair_price_of_a_copy_is_the_price_of_the_original(here):
    [even] = ftsim.balance(
        write_mirror(here), {"weapons.twin-battery.points": "1:30"}, n=10_000
    ).cases
    assert 0 < even.high - even.low < 2
    assert even.value == pytest.approx(9, abs=even.high - even.low)
    assert all(t.points["red"] == pytest.approx(t.points["blue"]) for t in even.trials)
    # A boat costs 40 and its battery, so blue's six cost 294.
    assert all(t.ships == pytest.approx({"red": 294 / (40 + t.value)}) for t in even.trials)


def test_a_tournament_plays_every_pairing_as_run_does(cli):
    words = ["--doctrine", "charge", "--doctrine", "drift", "--rules", "ft2", "--rules", "ft3-alt"]
    found = cli("tournament", LINE, *words, "-n", 200, "--seed", 5, "--out", "out", "--json")
    assert len(found["matchups"]) == 8
    stored = ftsim.rows("out")
    for one in found["matchups"]:
        alone = ftsim.run(LINE, rules=one["rules"], doctrines=one["doctrines"], n=200, seed=5)
        assert one["sides"] == alone.to_json()["sides"]
        own = stored.filter(pl.col("matchup") == one["matchup"])
        assert own["battle"].to_list() == list(range(200))
        assert (own["winner"] == "red").sum() == one["sides"]["red"]["wins"]
        assert own["doctrine_b"].unique().to_list() == [one["doctrines"]["red"]]
    assert [one["case"] for one in found["standings"]] == ["ft2", "ft3-alt"]


def test_a_doctrine_can_be_entered_for_one_side(here):
    found = ftsim.tournament(COURIER, doctrines={"blockade": ["drift", "charge"]}, n=20)
    assert [list(one.doctrines.values()) for one in found.matchups] == [
        ["drift", "drift"],
        ["drift", "charge"],
    ]
    assert found.standings == ()


def test_a_study_file_can_name_its_keys_and_values(cli, here):
    (here / "q.toml").write_text(
        f'command = "sweep"\nscenario = "{COURIER.as_posix()}"\nrules = "ft3-alt"\nn = {N}\n'
        'title = "Who aims best?"\nlabel = "Crew"\n'
        '[vary."sides.blockade.tech"]\nGreen = { hit = 0 }\nVeteran = { hit = 30 }'
    )
    frame = ftsim.rerun("q.toml").frame
    assert frame["Crew"].to_list() == ["Green", "Veteran"]
    assert frame["win_rate"].to_list() == pytest.approx([0.8**2, 0.5**2], abs=0.015)
    cli("rerun", "q.toml", "--publish", "-n", 10)
    assert all(word in (here / "q.svg").read_text() for word in ("Who aims best?", "Veteran"))


@pytest.mark.parametrize("rules", [None, "sub/mine.toml+sub/more.toml", "sub/top.toml"])
def test_each_rule_finds_the_file_wherever_it_is_in_the_stack(here, rules):
    (here / "sub").mkdir()
    (here / "sub/mine.toml").write_text(
        'extends = "ft3-alt"\n[modifiers.thrust]\nhit = -20\n[groups]\nmine = ["modifiers.thrust"]'
    )
    (here / "sub/more.toml").write_text('about = "An overlay"')
    (here / "sub/top.toml").write_text('extends = "mine.toml"')
    (here / "sub/s.toml").write_text(COURIER.read_text().replace('"ft2"', '"mine.toml"'))
    found = ftsim.compare("sub/s.toml", rules=rules, each_rule=True, n=N).frame
    assert found["win_rate"].to_list() == pytest.approx([0.9**2, 0.8**2], abs=0.015)


def test_a_fleet_from_a_file_is_refilled_a_ship_at_a_time(here):
    mirror = write_mirror(here)
    twin = 'mass = 10\nthrust = 4\nsystems = [{ type = "twin-battery" }]\n'
    (here / "fleet.toml").write_text("".join(f"[designs.t{at}]\n{twin}" for at in range(6)))
    mirror.write_text(
        mirror.read_text().replace('design = "twin", count = 6', 'fleet = "fleet.toml"')
    )
    case, dearer = cases_of(make_study("run", mirror, {}))[0], {"weapons.twin-battery.points": 15}
    # Six boats at 49 points buy 5.35 at 55.
    red = refill(case.draft(changes_of(settings=dearer)), {"red": 294}).setup.forces[1]
    assert (red.size, red.points) == (pytest.approx(294 / 55, abs=1e-5), 294)


def test_two_cases_of_one_name_are_refused(cli):
    words = ["--vary", "turns=1,2", "--rules", "ft2", "--rules", "ft2"]
    assert 'Two cases are called "duel, ft2"' in cli("sweep", "duel", *words, status=2)


def test_changes_to_different_keys_are_measured_from_the_scenario_as_written():
    variants = ["sides.blockade.tech.hit=30", "designs.bare-courier.thrust=6"]
    found = ftsim.compare(COURIER, rules="ft3-alt", variants=variants, n=N).frame
    assert found["win_rate"].to_list() == pytest.approx([0.8**2, 0.5**2, 0.7**2], abs=0.015)


def test_doctrines_that_fly_one_side_only_are_not_left_out_of_the_verdict(here):
    entrants = {"blue": ["drift", "charge", "admiral"], "red": ["drift", "charge"]}
    found = ftsim.tournament(LINE, doctrines=entrants, n=100)
    assert found.verdict.startswith("blue's safest choice is admiral")
    assert not found.standings


def test_notes_on_a_fixed_start_and_on_a_coarse_price(here):
    mirror, price = write_mirror(here), {"weapons.twin-battery.points": "1:30"}
    scattered = {"sides.red.ships[0].scatter": 3}
    assert "same places" in "".join(ftsim.run(mirror, n=10).notes)
    assert not ftsim.balance(mirror, price, set=scattered, n=50).notes
    assert "coarser" in ftsim.balance(mirror, price, set=scattered, budget=140, n=50).notes[0]


def test_a_bad_key_is_blamed_on_the_option_that_gave_it(cli):
    assert cli("sweep", "duel", "--vary", "weapons.pdaf.cost=1:3", status=2).startswith("--vary:")


@pytest.mark.parametrize(
    ("values", "is_noted"),
    [("30:50", False), ("30,50", False), ("30:50:5", True), ("30 to 50 by 5", True)],
)
def test_balance_says_that_it_takes_no_step(values, is_noted):
    found = ftsim.balance(COURIER, {"sides.blockade.tech.hit": values}, rules="ft3-alt", n=50)
    assert any("takes no step" in note for note in found.notes) == is_noted
