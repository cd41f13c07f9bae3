import json
import math
from collections import Counter
from pathlib import Path

import pytest

import ftsim
from ftsim.cli import execute
from ftsim.engine.results.columns import REASONS
from ftsim.play.jobs import Job, play
from ftsim.play.match import prepare
from ftsim.replays.replay import replay_match
from tests.doctrine.own import COURIER_PASS, LINE, TRIAL, write

CASES = [(LINE, "ft3-alt"), (TRIAL, "ft2"), (TRIAL.with_name("fleet-book.toml"), "fleet-book")]

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(("scenario", "rules"), CASES)
def test_a_replay_gives_the_row_of_the_run(scenario, rules):
    match = prepare(scenario, rules, {"blue": "charge", "red": "random"})
    for number, winner, reason, *rest in play(Job(match, 9, 0, 3000)).rows[::499].tolist():
        wanted = [number, [*match.sides, None][winner], REASONS[reason], *rest]
        assert list(replay_match(match, 9, number).row.values()) == wanted


@pytest.mark.parametrize(("scenario", "rules"), CASES)
def test_the_events_add_up_to_the_frames(scenario, rules):
    played = ftsim.replay(scenario, rules=rules, doctrines=["blue=charge", "red=random"], battle=5)
    assert [frame["turn"] for frame in played.frames] == list(range(played.turns + 1))
    taken = Counter({state["id"]: state["damage"] for state in played.frames[0]["ships"]})
    for frame in played.frames[1:]:
        for event in (each for each in played.events if each["turn"] == frame["turn"]):
            if event["type"] == "damaged":
                taken[event["id"]] += event["damage"]
            elif event["type"] == "moves":
                path = [event[key] for key in ("from", "via", "at") if key in event]
                length = sum(map(math.dist, path, path[1:], strict=False))
                assert length == pytest.approx(event["speed"], abs=0.01)
                assert frame["ships"][event["id"]]["at"] == event["at"]
        for ship, state in zip(played.ships, frame["ships"], strict=True):
            assert state["damage"] == min(taken[ship["id"]], sum(ship["rows"]))
    assert taken.total() > 0


def test_the_courier_is_fired_on_twice_on_its_way_out(capsys):
    assert execute(["replay", str(COURIER_PASS), "--winner", "Runner", "--json"]) == 0
    played = json.loads(capsys.readouterr().out)
    shots = [(e["turn"], e["range"], e["damage"]) for e in played["events"] if e["type"] == "fires"]
    assert shots == [(1, pytest.approx(math.hypot(7.1, 24), abs=1e-3), 0), (2, 7.1, 0)]
    assert (played["winner"], played["events"][-2]["fate"]) == ("runner", "exited")


def test_winner_picks_the_first_such_battle_from_the_one_given():
    rows = play(Job(prepare(COURIER_PASS), 4, 0, 600)).rows
    wins = rows[rows[:, 1] == 0, 0]
    for start, wanted in ((0, wins[0]), (wins[2], wins[2]), (wins[2] + 1, wins[3])):
        assert ftsim.replay(COURIER_PASS, seed=4, battle=start, winner="runner").battle == wanted


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"winner": "draw"}, "none of the 20,000 battles from number 0 was drawn"),
        ({"winner": "runer"}, 'Did you mean "runner"'),
        ({"battle": -1}, "--battle: must be a whole number"),
        ({"seed": -1}, "seed"),
    ],
)
def test_what_cannot_be_replayed_is_refused(options, complaint):
    with pytest.raises(ftsim.InputError, match=complaint):
        ftsim.replay(COURIER_PASS, **options)


def test_what_a_doctrine_prints_goes_into_the_log():
    write("mine.py", "print('on turn', view.turn)\nreturn STEADY")
    played = ftsim.replay(COURIER_PASS, doctrines={"runner": "mine.py"}, winner="runner")
    printed = [(event["turn"], event["text"]) for event in played.events if "text" in event]
    assert printed == [(turn, f"on turn {turn}") for turn in (1, 2, 3, 4)]


def test_a_picture_replaces_an_earlier_one_but_no_other_file():
    command = ["replay", str(COURIER_PASS), "--html", "a.html", "--svg", "a.svg"]
    assert execute(command) == execute(command) == 0
    Path("a.svg").write_text("my own work")
    assert execute(command) == 2
    assert Path("a.svg").read_text() == "my own work"
    assert execute([*command, "--overwrite"]) == 0
    assert "<svg" in Path("a.svg").read_text()


def test_a_stored_row_replays_and_a_changed_doctrine_is_pointed_out(cli):
    write("ai/mine.py", "return Order(0, 0)")
    cli("run", LINE, "--doctrine", "red=mine", "-n", 9, "--seed", 5, "--out", "kept", "--jobs", 0)
    stored = ftsim.rows("kept").row(7, named=True)
    played = cli("replay", "kept", "--matchup", stored["matchup"], "--battle", 7, "--json")
    assert played["row"].items() <= stored.items()
    assert not any("has changed" in note for note in played["notes"])
    assert "their own seed" in cli("replay", "kept", "--seed", 2, status=2)
    write("ai/mine.py", "return STEADY")
    assert 'The doctrine "mine" has changed' in cli("replay", "kept", "--battle", 7)
