import numpy as np
import pytest

import ftsim
from ftsim.play import workers
from ftsim.play.jobs import Job
from ftsim.play.match import prepare
from tests.known import COURIER, ESCAPES, LINE, SPEED


@pytest.mark.parametrize("rules", ESCAPES)
def test_json_has_the_public_keys_and_the_known_answer(cli, rules):
    result = cli("run", COURIER, "--rules", rules, "-n", 40_000, "--json")
    runner, picket = result["sides"]["runner"], result["sides"]["blockade"]
    assert runner["win_rate"] == pytest.approx(ESCAPES[rules], abs=0.01)
    assert runner["low"] < runner["win_rate"] == runner["wins"] / 40_000 < runner["high"]
    assert runner["wins"] + picket["wins"] + result["draws"] == result["battles"] == 40_000
    # Both ships are in play at the start of every turn.
    assert result["unit_turns"] == pytest.approx(2 * result["mean_turns"] * 40_000)


def test_the_explanation_matches_the_working_by_hand():
    explained = ftsim.run(COURIER, n=40_000).explanation
    courier, picket = explained.ships
    assert courier.fates == pytest.approx({"destroyed": 15 / 16, "exited": 1 / 16}, abs=0.005)
    assert courier.destroyed_by == {"a-battery": courier.fates["destroyed"]}
    assert picket.fates == {"survived": 1}
    # One die at 25.0 always; three at 7.1 if that one missed. A die averages 2/3.
    [gun] = explained.weapons
    assert gun.ranges == pytest.approx({8: 20_000, 26: 40_000}, rel=0.02)
    assert (gun.shots, gun.damage) == pytest.approx((1.5, 2 / 3 + 2 / 2), abs=0.02)


def test_fighters_are_accounted_for():
    result = ftsim.run("carrier-strike", doctrines=["charge"], n=200)
    assert {flight.side for flight in result.explanation.flights} == {"blue", "red"}
    for flight in result.explanation.flights:
        enemy = [weapon for weapon in result.explanation.weapons if weapon.side != flight.side]
        assert flight.launched >= sum(flight.shot_down.values()) > 0
        assert flight.shot_down.keys() <= {weapon.name for weapon in enemy}


def test_a_sick_scenario_is_pointed_out():
    notes = " ".join(ftsim.run(LINE, set={"turns": 1}, n=50).notes)
    assert "ran out of turns" in notes
    assert "never met" in notes
    assert "Never fired: a-battery (blue)" in notes
    assert ftsim.run("duel", n=50).notes == ()


def test_a_runner_that_gets_out_unshot_is_no_fault_of_the_scenario():
    result = ftsim.run(COURIER, set={SPEED: 200}, n=50)
    assert result.sides["runner"].won_by == {"exit": 50}
    assert not any("never met" in note for note in result.notes)


def test_a_run_names_its_illegal_designs():
    [note] = ftsim.run("duel", rules="ft3-alt", doctrines="charge", n=200).notes
    assert note.startswith("Not legal under ft3-alt, and fought as they are: heavy-cruiser.")


def test_a_study_names_its_illegal_designs_in_one_note():
    scenarios = ["duel", "fleet-action", "carrier-strike", "swarm"]
    result = ftsim.compare(scenarios, rules=["ft2", "ft3-alt"], doctrines="charge", n=10)
    [note] = [note for note in result.notes if note.startswith("Not legal under ft3-alt,")]
    assert "heavy-cruiser" in note and " more. " in note


def rows(jobs, count=600):
    with workers.Workers(jobs, progress=False) as pool:
        return np.concatenate([p.rows for _, p in pool.play([Job(prepare(LINE), 7, 0, count)])])


def test_rows_are_the_same_at_any_number_of_workers(monkeypatch):
    expected = rows(0)
    monkeypatch.setattr(workers, "_JOB_SECONDS", 0.002)
    assert np.array_equal(expected[:, 0], np.arange(600))
    for jobs in (1, 2, 3):
        assert np.array_equal(rows(jobs), expected)


def test_a_long_run_on_many_cores_moves_to_processes_with_the_same_rows(monkeypatch):
    monkeypatch.setattr(workers, "_MOST_THREADS", 1)
    monkeypatch.setattr(workers, "_PROCESSES_AFTER", 0)
    job = Job(prepare(LINE), 7, 0, 600)
    with workers.Workers(2, progress=False) as pool:
        for _ in range(2):
            list(pool.play([job]))
        for future in pool._starting:
            future.result()
        assert pool._are_processes_ready(job)
        assert np.array_equal(np.concatenate([p.rows for _, p in pool.play([job])]), rows(0))


def test_precision_is_met_at_the_same_point_by_any_workers():
    one, two = (ftsim.run(COURIER, rules="ft3-alt", precision="0.5%", jobs=j) for j in (1, 2))
    runner = one.sides["runner"]
    assert one == two
    assert max(runner.high - runner.win_rate, runner.win_rate - runner.low) <= 0.005
    assert one.battles == pytest.approx(1.96**2 * 0.64 * 0.36 / 0.005**2, rel=0.1)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["-n", 0], "n: must be a whole number from 1"),
        (["-n", 10**12], "n: must be a whole number from 1"),
        (["--precision", "5"], "with the % sign"),
        (["--precision", "nan%"], "with the % sign"),
        (["--precision", "1%", "-n", 5], "Keep one"),
        (["--seed", -1], "seed: must be"),
        (["--jobs", 9999], "--jobs"),
        (["--doctrine", "runer=drift"], 'Did you mean "runner"?'),
        (["--doctrine", "runner=drfit"], 'Did you mean "drift"?'),
        (["--doctrine", "runner=drift", "--doctrine", "runner=charge"], "two for one side"),
        (["--rules", "ft2", "--rules", "ft3-alt"], "Use compare"),
        (["--set", f"{SPEED}=fast"], f"{SPEED}: must be a number"),
        (["--set", "turns=2", "--set", "turns=3"], "twice"),
        (["--chart", "wins.gif"], ".svg"),
    ],
)
def test_bad_options_are_named(cli, words, said):
    assert said in cli("run", COURIER, *words, status=2)
