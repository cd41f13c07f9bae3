"""Against a real scheduler and two workers, all on loopback."""

import json
import threading

import pytest

import ftsim
from ftsim.study import cluster, store
from tests.study.known import COURIER, start, wait_for

distributed = pytest.importorskip("distributed")
MINE = """
from ftsim.doctrine import Order
from habits import SPEED_UP
PLAIN_PYTHON = True
def helm(view, ship):
    return Order(0, SPEED_UP)
"""


@pytest.fixture
def dask(tmp_path_factory):
    """The workers have a folder of their own, so they see the user's files only if sent them."""
    folder = tmp_path_factory.mktemp("cluster")
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    local += ["--scheduler-file", "scheduler.json"]
    scheduler = start("scheduler", *local, "--port", 0, module="dask", cwd=folder)
    workers = [
        start("worker", *local, "--nthreads", 1, "--no-nanny", module="dask", cwd=folder)
        for _ in range(2)
    ]
    try:
        file = folder / "scheduler.json"
        wait_for(lambda: file.exists() and file.read_text().endswith("}"), scheduler)
        address = json.loads(file.read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers
    finally:
        for process in (*workers, scheduler):
            process.kill()
            process.communicate()


def test_a_cluster_gives_the_same_rows_even_when_a_worker_dies(here, dask, monkeypatch):
    address, workers = dask
    for name, text in {
        "mine.py": MINE,
        "habits.py": "SPEED_UP = 2",
        "easy.toml": 'extends = "ft3-alt"\n[modifiers.easy]\nweapons = "d10"\nhit = 20',
    }.items():
        (here / name).write_text(text)
    options = {"doctrines": {"runner": ["mine.py", "drift"]}, "rules": "easy.toml", "n": 3000}
    ftsim.tournament(COURIER, out="local", jobs=0, **options)
    monkeypatch.setattr(store, "_PART_ROWS", 1)
    killer = threading.Thread(
        target=lambda: wait_for(lambda: list(here.glob("far/rows/*.parquet"))) and workers[0].kill()
    )

    def hide_and_connect(address):
        """The workers share this disk, so the files go as soon as they have been read."""
        for name in ("mine.py", "habits.py", "easy.toml"):
            (here / name).unlink()
        killer.start()
        return cluster.connect(address)

    monkeypatch.setattr("ftsim.study.workers.connect", hide_and_connect)
    ftsim.tournament(COURIER, out="far", scheduler=address, **options)
    killer.join()
    assert workers[0].wait(10) != 0
    assert ftsim.rows("far").equals(ftsim.rows("local"))


def test_an_address_that_is_no_address_is_refused(cli):
    assert "--scheduler: cannot reach" in cli("run", COURIER, "--scheduler", "x://", status=2)
