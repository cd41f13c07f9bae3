"""Finding a user's doctrine, and always playing it as it now stands."""

import importlib
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import ftsim
from ftsim.cli import execute
from ftsim.doctrine.loader import running as loading
from ftsim.model.reading.files import PACKAGE
from ftsim.play.jobs import Job, play
from ftsim.play.match import prepare
from tests.doctrine.own import COURIER_PASS, LINE, rows, write

PUSH = 'PUSH = parameter("push", 1, 0, 8)'
PUSHES = "return Order(0, int(value(view, PUSH)))"

pytestmark = pytest.mark.usefixtures("here")


def first_push(doctrine, **options):
    """How much the courier accelerates on its first turn."""
    played = ftsim.replay(COURIER_PASS, doctrines={"runner": doctrine}, **{"jobs": 0} | options)
    return next(event["accelerated"] for event in played.events if event["type"] == "moves")


def test_by_path_and_by_name_however_it_is_spelt():
    write("far away/élan.py", "return Order(0, 2)")
    write("ai/full_ahead.py", "return Order(0, 3)")
    assert first_push("far away/élan.py") == 2
    assert first_push("full-ahead") == first_push("Full Ahead") == 3


def test_a_users_file_hides_the_built_in_of_its_name():
    write("ai/charge.py", "return Order(0, 7)")
    assert first_push("charge") == 7


def test_a_file_saved_with_a_bom_and_crlf():
    path = write("mine.py", "return Order(0, 2)")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert first_push(path) == 2


def test_an_entry_point_with_a_relative_import(tmp_path, monkeypatch):
    site = tmp_path / "site"
    write(site / "club_pack" / "rammer.py", "return Order(0, PUSH)", "from .shared import PUSH")
    (site / "club_pack" / "__init__.py").touch()
    (site / "club_pack" / "shared.py").write_text("PUSH = 4")
    (about := site / "club_pack-1.0.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: club-pack\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(
        "[ftsim.doctrines]\nram = club_pack.rammer\ngone = no_such_pack.gone\n"
    )
    monkeypatch.syspath_prepend(site)
    assert first_push("ram") == 4
    with pytest.raises(ftsim.InputError, match=r"no_such_pack\.gone, that is not installed"):
        first_push("gone")


def test_variants_stack_and_settings_come_last():
    write("ai/mine.py", PUSHES, PUSH)
    Path("ai/bold.toml").write_text('doctrine = "mine"\nparameters = { push = 5 }')
    Path("bolder.toml").write_text('doctrine = "bold"\nparameters = { push = 6 }')
    assert [first_push(name) for name in ("mine", "bold", "bolder.toml")] == [1, 5, 6]
    assert first_push("bold", set={"sides.runner.parameters.push": 2}) == 2


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('doctrine = "mine"\nparameters = { psh = 5 }', 'Did you mean "push"'),
        ('doctrine = "mine"\nparameters = { push = 9 }', "a whole number from 0 to 8"),
        ('doctrine = "bad"', "circle"),
        ('doctrine = "mine.py"', "not a doctrine's name"),
    ],
)
def test_a_bad_variant_is_refused(text, complaint):
    write("ai/mine.py", PUSHES, PUSH)
    Path("ai/bad.toml").write_text(text)
    with pytest.raises(ftsim.InputError, match=rf"bad\.toml.*{complaint}"):
        first_push("bad")


@pytest.mark.parametrize("jobs", [0, 1])
def test_an_edit_to_a_compiled_doctrine_or_what_it_imports_takes_effect(jobs):
    helm = "return Order(0, {} + lore.push.push())"
    write("ai/mine.py", helm.format(0), "import lore.push", plain=False)
    Path("ai/lore").mkdir()
    for amount in (1, 2):
        Path("ai/lore/push.py").write_text(f"def push():\n    return {amount}\n")
        assert first_push("mine", jobs=jobs) == amount
    write("ai/mine.py", helm.format(3), "import lore.push", plain=False)
    assert first_push("mine", jobs=jobs) == 5


def test_an_edit_to_a_file_that_it_reads_reaches_a_worker_that_is_already_running():
    top = "import pathlib; PUSH = int(pathlib.Path(__file__).with_name('push.txt').read_text())"
    write("mine.py", "return Order(0, PUSH)", top)
    for amount in (1, 2):
        Path("push.txt").write_text(str(amount))
        assert first_push("mine.py", jobs=1) == amount


def test_the_callers_own_stale_import_is_neither_used_nor_disturbed(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("club_lore.py").write_text("PUSH = 1")
    monkeypatch.setitem(sys.modules, "club_lore", stale := importlib.import_module("club_lore"))
    Path("club_lore.py").write_text("PUSH = 2")
    write("mine.py", "return Order(0, PUSH)", "from club_lore import PUSH")
    assert first_push("mine.py") == 2
    assert sys.modules["club_lore"] is stale


def test_a_run_plays_the_text_that_it_began_with_even_where_the_files_are_missing(monkeypatch):
    write("mine.py", "return Order(0, PUSH)", "from lore import PUSH")
    Path("lore.py").write_text("PUSH = 8")
    match = prepare(COURIER_PASS, "ft3-alt", {"runner": "mine.py"})
    sent, wanted = pickle.dumps(match), play(Job(match, 1, 0, 20)).rows
    Path("mine.py").unlink()
    Path("lore.py").write_text("PUSH = 0")
    monkeypatch.setattr(loading, "_loaded", {})
    assert (play(Job(pickle.loads(sent), 1, 0, 20, batch_size=7)).rows == wanted).all()


def test_plain_python_may_use_any_library_and_its_prints_leave_json_clean(capfd):
    helm = "print('thinking')\nreturn Order(0, int(statistics.median([0, 1, 5])))"
    write("mine.py", helm, "import statistics; print('loading')")
    assert first_push("mine.py") == 1
    capfd.readouterr()
    command = ["run", str(COURIER_PASS), "--doctrine", "runner=mine.py", "-n", "3", "--json"]
    assert execute([*command, "--jobs", "1"]) == 0
    assert json.loads(capfd.readouterr().out)["battles"] == 3


def test_the_starter_plays_alike_compiled_and_plain_and_beats_random():
    ftsim.new("doctrine", "mine")
    assert rows("mine", "duel", 5) == rows("mine", "duel", 5, plain=True)
    result = ftsim.run("duel", doctrines={"blue": "mine", "red": "random"}, n=300, jobs=0)
    assert result.sides["blue"].low > result.sides["red"].high


def test_files_that_share_names_and_import_each_other_stay_apart_in_the_compile_cache():
    """Each step is a new process, which has only what the earlier ones left on disk."""
    for folder, push in (("one", 1), ("two", 2)):
        write(f"{folder}/base.py", "return Order(0, push())", "from lore import push", plain=False)
        Path(folder, "lore.py").write_text(f"def push():\n    return {push}\n")
    Path("one/borrower.py").write_text("from base import helm")
    script = (
        "import ftsim, sys\n"
        "for name in sys.argv[2:]:\n"
        "    doctrines = {'blue': name, 'red': sys.argv[-1]}\n"
        "    played = ftsim.replay(sys.argv[1], doctrines=doctrines, set={'turns': 1}, jobs=0)\n"
        "    print(next(e['accelerated'] for e in played.events if e['type'] == 'moves'))"
    )

    def pushes(*names):
        environment = os.environ | {"PYTHONPATH": str(PACKAGE.parent)}
        command = [sys.executable, "-c", script, LINE, *names]
        return subprocess.check_output(command, env=environment, text=True).split()

    assert pushes("one/base.py") + pushes("two/base.py") == ["1", "2"]
    assert pushes("one/base.py", "one/borrower.py", "two/base.py") == ["1", "1", "2"]


@pytest.mark.parametrize("plain", [True, False])
def test_a_lazy_import_is_played_like_any_other(plain):
    write(
        "ai/mine.py",
        "return Order(0, int(math.fabs(PUSH)))",
        "lazy import math\nlazy from lore import PUSH",
        plain,
    )
    for push in (1, 2):
        Path("ai/lore.py").write_text(f"PUSH = {push}")
        assert first_push("mine") == push
