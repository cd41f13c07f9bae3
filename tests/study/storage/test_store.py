import errno
import os
import shutil
import signal
import sys
from pathlib import Path

import polars as pl
import psutil
import pytest

import ftsim
from ftsim.study.storage import writing as store
from tests.known import COURIER, LINE, start, wait_for

MINE = """
from ftsim.doctrine import STEADY
PLAIN_PYTHON = True
def helm(view, ship):
    return STEADY
"""
on_posix = pytest.mark.skipif(sys.platform == "win32", reason="sends signals")


def parts(folder):
    return sorted(Path(folder).glob("rows/*.parquet"))


def play(out="out", scenario=COURIER, **options):
    return ftsim.tournament(scenario, out=out, **{"n": 500, "rules": ["ft2", "ft3-alt"]} | options)


def test_repeating_plays_nothing_and_a_larger_n_extends(here):
    first = play()
    written = {path: path.stat().st_mtime_ns for path in parts("out")}
    assert play() == first
    assert {path: path.stat().st_mtime_ns for path in parts("out")} == written
    assert play(n=900).matchups == play("whole", n=900).matchups
    assert {path: path.stat().st_mtime_ns for path in written} == written
    assert ftsim.rows("out").equals(ftsim.rows("whole"))
    # A smaller n answers from the first rows, and loses none.
    assert play() == first
    assert len(ftsim.rows("out")) == 1800


def test_a_study_can_grow_and_a_gap_is_filled(here):
    play(rules="ft2", n=200)
    play(n=500)
    parts("out")[0].unlink()
    play()
    play("whole")
    assert ftsim.rows("out").equals(ftsim.rows("whole"))


def test_changed_inputs_never_mix_and_nothing_is_overwritten_unasked(here):
    scenario = Path(shutil.copy(COURIER, here))
    by_default = play(None, scenario).folder
    play(scenario=scenario)
    before = ftsim.rows("out")
    (here / "out/notes.txt").write_text("mine")
    with pytest.raises(ftsim.InputError, match="their seed is 1"):
        play(scenario=scenario, seed=2)
    scenario.write_text(scenario.read_text().replace("speed = 24", "speed = 30"))
    with pytest.raises(ftsim.InputError, match=r"the scenario has changed.*--overwrite"):
        play(scenario=scenario)
    assert ftsim.rows("out").equals(before)
    fresh = play(None, scenario).folder
    assert fresh != by_default
    play(scenario=scenario, overwrite=True)
    assert ftsim.rows("out").equals(ftsim.rows(fresh))
    assert (here / "out/notes.txt").read_text() == "mine"


def test_a_row_replays_from_the_manifest_alone(here, cli):
    shutil.copy(LINE, "line.toml")
    (here / "far.toml").write_text('extends = "ft3-alt"\n[weapons.c-battery]\nband = 3\nrange = 18')
    play(
        scenario="line.toml",
        rules=["far.toml"],
        set={"turns": 9},
        doctrines=["charge", "drift"],
        n=9,
        seed=3,
    )
    for name in ("line.toml", "far.toml"):
        (here / name).unlink()
    for row in ftsim.rows("out").gather_every(5).iter_rows(named=True):
        again = cli(
            "replay", "out", "--matchup", row["matchup"], "--battle", row["battle"], "--json"
        )
        assert again["winner"] == row["winner"]
        assert again["row"]["unit_turns"] == row["unit_turns"]


def test_a_manifest_cannot_choose_code_and_a_changed_doctrine_is_pointed_out(here):
    (here / "mine.py").write_text(MINE)
    play(doctrines={"runner": "mine.py"}, n=5, jobs=0)
    with pytest.raises(ftsim.InputError, match=r'--doctrine "runner=mine.py"'):
        ftsim.study.storage.opening.stored_match("out", 1)
    assert ftsim.study.storage.opening.stored_match("out", 1, ["runner=mine.py"])[2] == []
    (here / "mine.py").write_text(MINE.replace("return STEADY", "return STEADY or 0"))
    [warning] = ftsim.study.storage.opening.stored_match("out", 1, ["runner=mine.py"])[2]
    assert '"mine" has changed' in warning


def test_rows_in_hand_are_stored_when_a_run_fails(here, monkeypatch):
    add = store.Store.add

    def add_and_fail(self, match, rows):
        add(self, match, rows[:7])
        raise ftsim.FtsimError("A worker was lost.")

    monkeypatch.setattr(store.Store, "add", add_and_fail)
    monkeypatch.setattr(store, "_PART_SECONDS", 1e9)
    with pytest.raises(ftsim.FtsimError, match="was lost"):
        play()
    assert ftsim.rows("out")["battle"].to_list() == list(range(7))
    parts("out")[0].unlink()
    with pytest.raises(ftsim.InputError, match="battles 0 to 6 of matchup 1"):
        ftsim.rows("out")


def test_a_full_disk_loses_nothing(here, monkeypatch):
    monkeypatch.setattr(store, "_PART_ROWS", 1)
    syncs = iter(range(5))  # the sign, the manifest twice, and two parts

    def fsync(_):
        if next(syncs, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as full, pytest.raises(ftsim.FtsimError, match="No space"):
        full.setattr(os, "fsync", fsync)
        play(n=20_000)
    assert len(parts("out")) == len(list((here / "out/rows").iterdir())) == 2
    with pytest.raises(ftsim.InputError, match="did not finish"):
        ftsim.report("out")
    play(n=20_000)
    play("whole", n=20_000)
    assert ftsim.rows("out").equals(ftsim.rows("whole"))


@on_posix
@pytest.mark.parametrize("signal_name", ["SIGKILL", "SIGINT"])
def test_a_stopped_run_goes_on_to_the_rows_of_an_unbroken_one(here, signal_name):
    process = start("tournament", COURIER, "-n", 10**8, "--out", "out")
    try:
        wait_for(lambda: parts("out"), process)
        with pytest.raises(ftsim.FtsimError, match="another run is writing here"):
            play(rules=None)
        process.send_signal(getattr(signal, signal_name))
        _, error = process.communicate(timeout=60)
    finally:
        process.kill()
    assert "Traceback" not in error
    count = len(ftsim.rows("out")) + 1000
    assert play(n=count, rules=None).matchups == play("whole", n=count, rules=None).matchups
    assert ftsim.rows("out").equals(ftsim.rows("whole"))


@on_posix
def test_a_killed_worker_is_reported_and_loses_nothing(here):
    (here / "mine.py").write_text(MINE)
    words = ["--doctrine", "runner=mine.py", "--jobs", 1, "--out", "out"]
    process = start("tournament", COURIER, *words, "-n", 10**8)
    try:
        wait_for(lambda: parts("out"), process)
        for child in psutil.Process(process.pid).children():
            if "LokyProcess" in " ".join(child.cmdline()):
                child.kill()
        _, error = process.communicate(timeout=60)
    finally:
        process.kill()
    assert (process.returncode, "A worker was killed" in error) == (2, True), error
    options = {"doctrines": ["runner=mine.py"], "n": len(ftsim.rows("out")) + 50, "rules": None}
    play(jobs=0, **options)
    # mine.py drifts, and its ship has nothing to fire.
    play("whole", **options | {"doctrines": None})
    same = pl.exclude("doctrine_a")
    assert ftsim.rows("out").select(same).equals(ftsim.rows("whole").select(same))


@on_posix
def test_workers_do_not_outlive_a_killed_command(here):
    (here / "mine.py").write_text(MINE)
    command = start(
        "tournament", COURIER, "--doctrine", "runner=mine.py", "-n", 10**8, "--out", "out"
    )
    wait_for(lambda: parts("out"), command)
    workers = psutil.Process(command.pid).children()
    command.kill()
    command.wait()
    assert workers
    wait_for(lambda: not any(w.is_running() and w.status() != "zombie" for w in workers))
