import json
import tomllib
from pathlib import Path

import numpy as np
import pytest

import ftsim
from ftsim.cli import execute
from ftsim.doctrine.toolkit.parameters import Declared
from ftsim.study.stats.search import search
from tests.doctrine.own import COURIER_PASS, LINE, write

QUICK = {"generations": 3, "n": 20, "fresh": 300, "jobs": 0}
KEEPER = {"side": "red", "doctrines": {"red": "range-keeper"}} | QUICK

pytestmark = pytest.mark.usefixtures("here")


def test_the_search_finds_a_known_peak_among_numbers_counts_and_switches():
    kinds = {"x": (0.0, -5, 5), "count": (9, 1, 10), "switch": (False, 0, 1)}
    free = {name: Declared(name, *kind, "") for name, kind in kinds.items()}
    start = {name: kind[0] for name, kind in kinds.items()} | {"fixed": 7}

    def judge(candidates):
        return [c["switch"] - (c["x"] - 3) ** 2 - abs(c["count"] - 2) for c in candidates]

    numpy_state = np.random.get_state()[1].copy()
    found = search(free, start, judge, 40, seed=0)[0]
    assert found == {"x": pytest.approx(3, abs=0.05), "count": 2, "switch": True, "fixed": 7}
    assert search(free, start, judge, 40, seed=0)[0] == found
    assert (np.random.get_state()[1] == numpy_state).all()
    assert not list(Path().iterdir())


def test_a_courier_learns_to_run_fast_and_any_command_can_name_the_variant(capsys):
    write("ai/dash.py", "return Order(0, int(value(view, P)))", 'P = parameter("push", 0, 0, 8)')
    options = ["--side", "runner", "--doctrine", "runner=dash", "--generations", "3", "-n", "60"]
    assert execute(["tune", str(COURIER_PASS), *options, "--fresh", "800", "--json"]) == 0
    tuning = json.loads(capsys.readouterr().out)
    # Coasting, it must be missed by four dice in a row.
    low, high = tuning["before"]["low"], tuning["before"]["high"]
    assert (low + high) / 2 == pytest.approx(0.5**4, abs=high - low)
    assert tuning["gain"]["low"] > 0.1
    assert tuning["search_seed"] != tuning["seed"]
    saved = tomllib.loads(Path("ai/dash-tuned.toml").read_text())
    assert (saved["doctrine"], saved["parameters"]) == ("dash", tuning["parameters"])
    again = ftsim.run(COURIER_PASS, doctrines={"runner": "dash-tuned"}, n=800, jobs=0)
    assert again.sides["runner"].win_rate == pytest.approx(tuning["after"]["value"])


def test_the_gain_is_what_run_measures_even_against_the_same_doctrine():
    tuning = ftsim.tune(LINE, **KEEPER, against=["range-keeper", "charge"], out="mine.toml")
    assert tuning.parameters != tuning.started_from
    for opponent, scores in tuning.against.items():
        for name, score in (("range-keeper", scores.before), ("mine.toml", scores.after)):
            result = ftsim.run(LINE, doctrines={"blue": opponent, "red": name}, n=300, jobs=0)
            assert (result.sides["red"].wins + result.draws / 2) / 300 == pytest.approx(score.value)
    assert tuning.gain.value == pytest.approx(tuning.after.value - tuning.before.value)


def test_one_seed_gives_one_answer_at_any_number_of_workers():
    answers = [
        ftsim.tune("duel", **KEEPER | {"jobs": jobs}, seed=0, overwrite=True).to_json()
        for jobs in (0, 2)
    ]
    assert answers[0] == answers[1]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"out": "taken.toml"}, "exists"),
        ({"out": "mine.py"}, r"must end in \.toml"),
        ({"out": "ai/range_keeper.toml"}, "the doctrine itself"),
        ({"side": "rde"}, 'no side "rde"'),
        ({"doctrines": {"red": "charge"}}, "no parameters to tune"),
        ({"doctrines": {"red": "loose.py"}}, "Move this file to"),
        ({"only": "nonsense"}, 'no parameter "nonsense"'),
        ({"against": "chrage"}, 'Did you mean "charge"'),
        ({"generations": 0}, "--generations: must be"),
    ],
)
def test_a_bad_request_is_refused_and_writes_nothing(options, complaint):
    Path("taken.toml").write_text("mine")
    write("loose.py", top='P = parameter("push", 0, 0, 8)')
    with pytest.raises(ftsim.InputError, match=complaint):
        ftsim.tune(LINE, **KEEPER | options)
    assert {path.name for path in Path().iterdir()} == {"taken.toml", "loose.py"}
    assert Path("taken.toml").read_text() == "mine"
