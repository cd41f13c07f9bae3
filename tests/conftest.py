import gc
import json
import math
import os
import shutil
import signal
from contextlib import nullcontext
from pathlib import Path

import pytest
from hypothesis import settings

from ftsim.cli import execute
from ftsim.play import compiling
from ftsim.study import sampler
from ftsim.study.best import picker, thorough, trial
from ftsim.study.best.ways import ways_for

# As the command does, and for the same reasons.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(400_000)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A background job ignores Ctrl-C, and so would the commands that tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)

SLOW = (
    "test_a_recipe_runs[price",
    "test_a_recipe_runs[league",
    "test_a_file_that_asks_a_question[design]",
    "test_it_is_a_study_like_any_other[design]",
    "test_an_answer_to_the_winner_is_sought",
    "test_first_runs_take_turns_and_a_later_run_waits_for_none",
    "test_intervals_cover_the_known_answer[{'precision'",
    "test_a_finding_still_holds[doctrines/",
    "test_a_replay_of_a_plain_doctrine_that_hangs_ends_there",
    "test_a_sweep_and_a_balance_carry_their_spread",
    "test_a_crash_names_the_doctrine_and_a_battle_that_replays_up_to_it[os.",
    "test_a_mishap_stops_the_run_and_keeps_its_rows",
    "test_hardly_a_ship_is_thrown_away[rocks]",
)
"""Each has a neighbour that covers most of the same code, and together they take minutes."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.name.startswith(SLOW):
            item.add_marker("slow")


@pytest.fixture(autouse=True)
def token_trial(request, monkeypatch):
    """Unless a test is marked `full_trial`, `best` picks between two ways, and caches nothing."""
    if not request.node.get_closest_marker("full_trial"):
        monkeypatch.setattr(trial, "ways_for", lambda *side: ways_for(*side)[:2])
        monkeypatch.setattr(trial, "_LEAST_THRIFT", math.inf)
        monkeypatch.setattr(trial, "_spare", lambda bench: 1)
        monkeypatch.setattr(thorough, "_SMALL", math.inf)
        monkeypatch.setattr(sampler, "_SPREAD_BATTLES", dict.fromkeys(sampler._SPREAD_BATTLES, 20))
        monkeypatch.setattr(picker, "keep", lambda name, content: None)
        monkeypatch.setattr(picker, "recall", lambda name: None)


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty folder to work in."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(here, capsys):
    """Run a command line that must exit with `status`. Gives its JSON, its output or its error."""

    def run(*words, status=0):
        capsys.readouterr()
        code = execute([str(word) for word in words])
        out, error = capsys.readouterr()
        assert code == status, error
        if status:
            return error
        return json.loads(out) if "--json" in words else out

    return run


@pytest.fixture
def faults(here):
    """The working folder, holding small files that are easy to get wrong."""
    shutil.copytree(Path(__file__).parent / "faults", here, dirs_exist_ok=True)
    return here


@pytest.fixture(scope="session", autouse=True)
def compiling_side_by_side():
    """Workers that took turns to compile would leave a core idle for minutes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compiling, "FileLock", lambda *_, **__: nullcontext())
        patch.setattr(
            compiling, "recall", lambda name: b"compiled"
        )  # so that no other process helps
        yield
