"""Reading a doctrine's description and parameters without running it."""

from pathlib import Path

import pytest

import ftsim
from ftsim.doctrine.loader.describing import describe
from ftsim.doctrine.loader.finding import built_in_doctrines, find_doctrine
from ftsim.doctrine.loader.running import load
from ftsim.model.reading.place import Place
from tests.doctrine.own import write

pytestmark = pytest.mark.usefixtures("here")
TRAP = "open('ran', 'w').close()"
LORE = """
from ftsim.doctrine import parameter as number, value
USED, SPARE = number("used", 2, 0, 4), number("spare", True)
def push(view):
    return value(view, USED)
def wrap(function):
    return lambda view, ship: function(view, ship) or push(view)
"""


def source_of(name):
    return find_doctrine(str(name), Place()).source


@pytest.mark.parametrize("name", built_in_doctrines())
def test_a_built_in_reads_as_it_runs(name):
    described, loaded = describe(source_of(name)), load(source_of(name))
    assert repr(described.parameters) == repr(loaded.parameters)
    assert described.about == loaded.module.__doc__.splitlines()[0]
    assert described.is_whole


@pytest.mark.parametrize(
    ("top", "helm", "names"),
    [
        ("N = 3\nA: object = parameter('Top Speed', -N / 2, low=-N, high=N * 2)", "", "top-speed"),
        ("import ftsim.doctrine as d\nA = d.parameter('a', 1)", "", "a"),
        ("from lore import push", "push(view)", "used"),
        ("import lore", "lore.push(view)", "used"),
        ("import lore", "", ""),
        ("from lore import *", "", "used spare"),
        ("import deep.lore", "deep.lore.push(view)", "used"),
        ("from deep import lore as it", "it.SPARE", "spare"),
        ("from lore import push\nA = parameter('used', 7, 0, 9)", "push(view)", "used"),
        ("from ftsim.ai.turret import LEAD", "", "lead"),
        ("import math\ndef f():\n    return 1\nT = [f(), math.pi]\nA = parameter('a', 1)", "", "a"),
    ],
)
def test_a_users_file_reads_as_it_runs(top, helm, names):
    Path("deep").mkdir()
    for path in ("lore.py", "deep/lore.py"):
        Path(path).write_text(LORE)
    source = source_of(write("mine.py", helm or "pass", top))
    described = describe(source)
    assert list(described.parameters) == names.split()
    assert repr(described.parameters) == repr(load(source, afresh=True).parameters)
    assert described.is_whole


@pytest.mark.parametrize(
    "top",
    [
        "A = parameter('a', len('x'))",
        "for name in 'a':\n    A = parameter(name, 1)",
        "def make():\n    return parameter('a', 1)\nA = make()",
        "try:\n    from lore import USED\nexcept ImportError:\n    pass",
        "import lore\nfire = lore.wrap(print)",
        "import lore\n@lore.wrap\ndef fire(view, ship):\n    pass",
        "exec('A = parameter(\"a\", 1)')",
    ],
)
def test_what_only_running_would_show_is_owned_up_to(top):
    Path("ai").mkdir()
    Path("ai/lore.py").write_text(LORE)
    source = source_of(write("ai/mine.py", top=top))
    assert load(source, afresh=True).parameters
    assert not describe(source).is_whole
    assert "may have other" in ftsim.list("doctrines", "mine").tables["doctrines"][0]["about"]


def test_listing_runs_no_file_and_no_plug_in(tmp_path, monkeypatch):
    write("ai/mine.py", top=f"{TRAP}\nfrom _lore import SPARE")
    Path("ai/_lore.py").write_text(LORE + TRAP)
    Path("ai/broken.py").write_text("def helm(")
    Path("ai/helmless.py").write_text(TRAP)
    site = tmp_path / "site"
    write(site / "trap_pack" / "ram.py", "push(view)", f"from .lore import push\n{TRAP}")
    (site / "trap_pack" / "__init__.py").write_text(TRAP)
    (site / "trap_pack" / "lore.py").write_text(LORE + TRAP)
    (about := site / "trap_pack-1.0.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: trap-pack\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text("[ftsim.doctrines]\nram = trap_pack.ram\n")
    monkeypatch.syspath_prepend(site)
    rows = {row["name"]: row for row in ftsim.list().tables["doctrines"]}
    assert not Path("ran").exists()
    assert list(rows["mine"]["parameters"]) == ["spare"]
    assert rows["ram"]["parameters"] == {"used": {"default": 2, "low": 0, "high": 4, "about": ""}}
    assert "line 1: def helm(" in rows["broken"]["about"]
    assert "has no function helm" in rows["helmless"]["about"]
