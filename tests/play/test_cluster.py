"""Against a real scheduler and workers, all on loopback."""

import gc
import json
import shutil
import socket
import threading
from contextlib import contextmanager

import pytest

import ftsim
from ftsim.play import cluster
from ftsim.study.storage import writing as store
from tests.doctrine.own import write
from tests.known import COURIER, ROOT, start, wait_for
from tests.study.engagements.small import QUICK, write_files

distributed = pytest.importorskip("distributed")
MINE = """
from ftsim.ai.drift import helm as drift
from ftsim.doctrine import Order
from habits import SPEED_UP
PLAIN_PYTHON = True
def helm(view, ship):
    return Order(drift(view, ship).turn, SPEED_UP)
"""
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
LOCAL += ["--scheduler-file", "scheduler.json"]


class Dask:
    """The workers have a folder of their own, so they see the user's files only if sent them."""

    def __init__(self, folder):
        self.folder, self.workers = folder, []
        self.scheduler = self._start("scheduler", "--port", 0, path=self.without_ftsim())
        file = folder / "scheduler.json"
        wait_for(lambda: file.exists() and file.read_text().endswith("}"), self.scheduler)
        self.address = json.loads(file.read_text())["address"]

    def _start(self, what, *words, path):
        variables = {"PYTHONPATH": str(path)}
        return start(what, *LOCAL, *words, module="dask", cwd=self.folder, variables=variables)

    def add(self, count=1, path=ROOT):
        for _ in range(count):
            self.workers.append(self._start("worker", "--nthreads", 1, "--no-nanny", path=path))
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(sum(w.poll() is None for w in self.workers), timeout=120)

    def without_ftsim(self):
        (folder := self.folder / "bare").mkdir(exist_ok=True)
        (folder / "ftsim.py").write_text("raise ModuleNotFoundError('No module named ftsim')")
        return folder

    def checkout(self, additions):
        """A copy of ftsim with text added to some of its files."""
        copy = self.folder / "checkout"
        for name in ("ftsim", "ai"):
            shutil.copytree(ROOT / name, copy / name)
        for name, text in additions.items():
            with (copy / name).open("a") as file:
                file.write(text)
        return copy


@pytest.fixture
def dask(tmp_path_factory, here):
    gc.collect()  # for the reason given in cluster.py
    made = Dask(tmp_path_factory.mktemp("cluster"))
    yield made
    for process in (*made.workers, made.scheduler):
        process.kill()
        process.communicate()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(cluster, "_WORKER_SECONDS", 0.5)


@contextmanager
def once_rows_are_stored(act, here, monkeypatch):
    monkeypatch.setattr(store, "_PART_ROWS", 1)
    thread = threading.Thread(
        target=lambda: wait_for(lambda: list(here.glob("far/rows/*.parquet"))) and act(),
        daemon=True,
    )
    thread.start()
    yield
    thread.join()


def test_a_cluster_plays_what_it_is_sent_even_when_a_worker_dies(here, dask, monkeypatch, capsys):
    astray = "\nfrom ftsim.doctrine import Order\ndef helm(view, ship):\n    return Order(1, 0)\n"
    theirs = {"ai/drift.py": astray, "habits.py": "SPEED_UP = 0", "ftsim/play/jobs.py": "# Ours."}
    dask.add(2, dask.checkout(theirs))
    for name, text in {
        "mine.py": MINE,
        "habits.py": "SPEED_UP = 2",
        "easy.toml": 'extends = "ft3-alt"\n[modifiers.easy]\nweapons = "d10"\nhit = 20',
    }.items():
        (here / name).write_text(text)
    options = {"doctrines": {"runner": ["mine.py", "drift"]}, "rules": "easy.toml", "n": 3000}
    ftsim.tournament(COURIER, out="local", jobs=0, **options)

    def hide_and_connect(*arguments):
        """The workers share this disk, so the files go as soon as they have been read."""
        for name in ("mine.py", "habits.py", "easy.toml"):
            (here / name).unlink()
        return cluster.connect(*arguments)

    monkeypatch.setattr("ftsim.play.workers.connect", hide_and_connect)
    monkeypatch.setattr(cluster, "_ROLL_CALL_SECONDS", 0)
    with once_rows_are_stored(dask.workers[0].kill, here, monkeypatch):
        ftsim.tournament(COURIER, out="far", scheduler=dask.address, **options)
    assert "has gone" in capsys.readouterr().err
    assert ftsim.rows("far").equals(ftsim.rows("local"))


@pytest.mark.parametrize(
    ("mishap", "complaint"),
    [
        (lambda dask: dask.workers[0].kill(), "Every worker of tcp://127.0.0.1"),
        (lambda dask: dask.scheduler.kill(), "has stopped answering"),
        (lambda dask: dask.add(1, dask.without_ftsim()), "ftsim is not installed at tcp://"),
        (
            lambda dask: dask.add(1, dask.checkout({"ftsim/play/jobs.py": "OTHER = 1"})),
            "ftsim is not installed at tcp://",
        ),
    ],
    ids=["workers die", "scheduler dies", "one joins with none", "one joins with another"],
)
def test_a_mishap_stops_the_run_and_keeps_its_rows(
    mishap, complaint, here, dask, impatient, monkeypatch, cli, caplog
):
    dask.add()
    write("slow.py", "time.sleep(0.002)\nreturn STEADY", "import time")
    words = ["run", COURIER, "--doctrine", "runner=slow.py", "-n", 10**4, "--out", "far"]
    with once_rows_are_stored(lambda: mishap(dask), here, monkeypatch):
        error = cli(*words, "--scheduler", dask.address, status=2)
    assert complaint in error.splitlines()[-1]
    assert "Traceback" not in error + caplog.text
    assert ftsim.rows("far")["battle"][0] == 0


def test_a_league_and_a_price_get_the_same_answers_there(dask):
    dask.add(1)
    write_files()
    for ask, subject in ((ftsim.league, "twins.toml"), (ftsim.price, "railgun-1")):
        assert ask(subject, n=8, scheduler=dask.address, **QUICK) == ask(subject, n=8, **QUICK)


def test_a_cluster_with_no_fit_worker_is_refused(dask, impatient, cli):
    words = ["run", COURIER, "--scheduler", dask.address]
    assert "has no workers" in cli(*words, status=2)
    dask.add(1, dask.without_ftsim())
    assert "ftsim is not installed at tcp://" in cli(*words, status=2)


def test_a_doctrine_that_differs_there_or_kills_its_workers_is_named(dask, impatient, cli):
    dask.add()
    words = ["run", COURIER, "--doctrine", "runner=mine.py", "--scheduler", dask.address]
    write("mine.py", "return Order(0, PUSH)", "import os; PUSH = os.path.exists('mine.py')")
    assert '"mine" has other values on a Dask worker' in cli(*words, status=2)
    write("mine.py", "os._exit(1)", "import os")
    error = cli(*words, status=2)
    assert 'Doctrine "mine", in helm' in error
    assert "on turn 1, crashed" in error
    assert error.endswith("--battle 0\n")


def test_an_address_with_no_scheduler_is_refused(cli, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as closed, socket.create_server(("127.0.0.1", 0)) as silent:
        closed.bind(("127.0.0.1", 0))
        for address in ("x://", *(f"127.0.0.1:{s.getsockname()[1]}" for s in (closed, silent))):
            error = cli("run", COURIER, "--scheduler", address, status=2)
            assert "--scheduler: cannot reach" in error
