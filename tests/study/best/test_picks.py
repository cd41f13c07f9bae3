"""`best`: what it picks, and that a pick behaves like any other doctrine afterwards."""

import shlex
import shutil

import pytest

import ftsim
from ftsim.study.best import picker, thorough, trial
from ftsim.study.best.ways import ways_for
from tests.known import ROOT

pytestmark = pytest.mark.full_trial

FLYING = ROOT / "tests" / "ai" / "flying"
SKIRMISH = """
turns = 12
[sides.blue]
ships = [{ design = "light-cruiser", at = [0, 0], speed = 6, scatter = 2 }]
[sides.red]
ships = [{ design = "frigate", count = 2, at = [0, 36], course = 6, speed = 6, scatter = 2 }]
"""


@pytest.fixture
def skirmish(here):
    (here / "skirmish.toml").write_text(SKIRMISH)
    return "skirmish.toml"


@pytest.fixture
def no_cache(monkeypatch):
    monkeypatch.setattr(picker, "recall", lambda name: None)


def flying(result):
    return {name: side.flying for name, side in result.sides.items()}


def outcome(result):
    return [side.wins for side in result.sides.values()], result.unit_turns


def test_the_default_gives_the_well_flown_answer():
    """The big ships win one battle in ten if both sides charge."""
    assert ftsim.run(FLYING / "big-and-small.toml", n=400).sides["blue"].win_rate > 0.75


def test_the_pick_depends_on_neither_seed_nor_count_nor_workers(skirmish, no_cache):
    one, other = ftsim.run(skirmish, n=10), ftsim.run(skirmish, n=30, seed=9, jobs=1)
    assert flying(one) == flying(other)
    assert one.other_ways == other.other_ways


def test_a_pick_is_found_once(skirmish, monkeypatch):
    first = ftsim.run(skirmish, n=50)
    monkeypatch.setattr(trial, "hold_trial", None)
    assert ftsim.run(skirmish, n=50) == first


def test_json_says_how_each_side_was_flown_and_how_much_that_matters(skirmish, cli):
    result = cli("run", skirmish, "-n", 100, "--json")
    for name, side in result["sides"].items():
        assert side["doctrine"] == "best"
        assert sum(way["weight"] for way in side["flying"]) == pytest.approx(1)
        assert all({"doctrine", "parameters"} < way.keys() for way in side["flying"])
        rates = [side["win_rate"], *(way["win_rates"][name] for way in result["other_ways"])]
        assert side["spread"] == [min(rates), max(rates)]
        assert len(rates) == 5
        assert side["flown"] in result["verdict"]
    assert "over sound ways of flying" in result["verdict"].split(". ")[0]


def test_saved_flying_plays_the_very_same_battles(skirmish, cli, here):
    result = ftsim.run(skirmish, n=200, save_flying="ai")
    # Files of the user's own must not get in the way of the doctrines that it names.
    (here / "ai" / "admiral.toml").write_text('doctrine = "drift"')
    again = ftsim.run(skirmish, n=200, doctrines={"blue": "blue", "red": "ai/red.toml"})
    assert outcome(again) == outcome(result)
    assert again.sides["blue"].spread is None
    cli("check", "ai/blue.toml")
    cli("run", skirmish, "-n", 5, "--save-flying", "ai")


def test_saved_flying_replaces_no_edit_and_no_input(skirmish, cli, here):
    (here / "red.toml").write_text("# mine")
    assert "--overwrite" in cli("run", skirmish, "--save-flying", ".", status=2)
    assert not (here / "blue.toml").exists()
    shutil.move(skirmish, "blue.toml")
    assert "needs" in cli("run", "blue.toml", "--save-flying", ".", "--overwrite", status=2)
    assert (here / "blue.toml").read_text() == SKIRMISH


def test_a_side_whose_name_is_a_path_is_not_saved(cli, here):
    (here / "odd.toml").write_text(SKIRMISH.replace("sides.red", 'sides."../red"'))
    assert "Rename the side" in cli("run", "odd.toml", "--save-flying", "flown", status=2)


def test_stored_rows_keep_their_pick(skirmish, no_cache, monkeypatch, cli):
    first = ftsim.run(skirmish, n=40, out="kept")
    whole = ftsim.run(skirmish, n=80)
    monkeypatch.setattr(trial, "hold_trial", None)
    assert outcome(ftsim.run(skirmish, n=80, out="kept")) == outcome(whole)
    assert flying(whole) == flying(first)
    row = ftsim.rows("kept").row(63, named=True)
    replayed = ftsim.replay("kept", battle=63)
    assert replayed.row.items() <= row.items()
    assert not [note for note in replayed.notes if "changed" in note]
    assert "other inputs" in cli("run", skirmish, "--out", "kept", "--thorough", status=2)
    assert "other inputs" in cli("run", skirmish, "--out", "kept", "--set", "turns=9", status=2)
    cli("report", "kept")


def test_a_replay_is_the_battle_of_the_run(skirmish):
    ftsim.run(skirmish, n=10, seed=4, out="kept")
    row = ftsim.rows("kept").row(7, named=True)
    assert ftsim.replay(skirmish, seed=4, battle=7).row.items() <= row.items()


def test_the_same_rules_differ_by_exactly_zero(skirmish, here):
    (here / "same.toml").write_text('extends = "ft2"\nweapons.aa-battery.points = 99')
    [change] = ftsim.compare(skirmish, rules=["ft2", "same.toml"], n=200).differences
    assert (change.difference, change.changed, change.spread) == (0, 0, (0, 0))


def test_against_a_named_doctrine_it_is_the_best_reply(here):
    """A Courier can steer round ships that never turn. A dash gets by one time in four."""
    result = ftsim.run("blockade", doctrines={"blockade": "drift"}, n=300)
    assert result.sides["runner"].win_rate > 0.9
    assert result.sides["blockade"].flying[0].doctrine == "drift"
    assert result.verdict.endswith(
        "That is for blockade flown by drift. For best play, give --doctrine best and no other "
        "--doctrine."
    )


def test_twin_fleets_fly_alike():
    result = ftsim.run("duel", n=2000)
    assert result.sides["blue"].flying == result.sides["red"].flying
    assert result.sides["blue"].wins == pytest.approx(result.sides["red"].wins, abs=200)


def test_best_may_fly_one_squadron_or_take_over_at_an_event(skirmish):
    named = {"sides.blue.doctrine": "drift", "sides.red.doctrine": "drift"}
    drifting = ftsim.run(skirmish, set=named, n=200).sides["red"].win_rate
    for change in (
        {"sides.red.ships[0].doctrine": "best"},
        {"events": [{"turn": 1, "side": "red", "doctrine": "best"}]},
    ):
        assert ftsim.run(skirmish, set=named | change, n=200).sides["red"].win_rate > drifting + 0.2


@pytest.mark.parametrize("key", ["sides.blue.parameters.caution", "doctrines.best.caution"])
def test_best_takes_no_parameters(skirmish, cli, key):
    assert "chooses its own" in cli("run", skirmish, "--set", f"{key}=1", status=2)


def test_a_fault_in_the_trial_names_a_battle_that_replays(skirmish, cli, here):
    (here / "wild.py").write_text(
        "from ftsim.doctrine import Order\nPLAIN_PYTHON = True\n"
        "def helm(view, ship): return Order(0, 99 * (view.turn == 3))"
    )
    error = cli("run", skirmish, "--doctrine", "red=wild.py", "--jobs", 0, status=2)
    words = shlex.split(error.splitlines()[-1])[1:]
    assert "on turn 3" in cli(*words, "--html", "seen.html", "--jobs", 0, status=2)
    assert (here / "seen.html").exists()


def test_a_sweep_and_a_balance_carry_their_spread(skirmish, cli):
    vary = ("--vary", "sides.red.ships[0].count=1:3", "-n", 200, "--json")
    sweep = cli("sweep", skirmish, *vary, "--out", "swept")
    assert all(point["result"]["sides"]["blue"]["spread"] for point in sweep["points"])
    balance = cli("balance", skirmish, *vary, "--out", "balanced")
    [even] = balance["cases"]
    least, most = even["spread"]
    assert (least or 1) <= even["value"] <= (most or 3)
    for answer, folder in ((sweep, "swept"), (balance, "balanced")):
        assert "over sound ways of flying" in answer["verdict"].split(". ")[0]
        cli("report", folder)


def test_thorough_tunes_a_side_past_the_ways_that_it_knows(skirmish, monkeypatch, no_cache):
    """With only plain `admiral` to pick from, any gain is the tuning's."""
    monkeypatch.setattr(trial, "ways_for", lambda *sides: ways_for(*sides)[:1])
    monkeypatch.setattr(picker, "keep", lambda name, content: None)
    monkeypatch.setattr(trial, "_LEAST_THRIFT", 99)
    monkeypatch.setattr(thorough, "THOROUGH", thorough.Effort(1, 5, 24, 300))
    battle = {"scenario": FLYING / "bow-guns.toml", "doctrines": {"red": "admiral"}, "n": 1000}
    usual, tuned = (ftsim.run(**battle, thorough=t).sides["blue"] for t in (False, True))
    assert tuned.win_rate > usual.win_rate + 0.05
    assert tuned.flown.endswith("tuned")
