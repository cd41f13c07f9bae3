"""What counts as a change to a doctrine or to ftsim, and what does not."""

import io
import os
import pickle
import shutil
import sys
from pathlib import Path, PurePath

import pytest
from attrs import evolve

import ftsim
from ftsim.doctrine.loader import importing, shipped
from ftsim.doctrine.loader.dependencies import _text_of
from ftsim.doctrine.loader.finding import built_in_doctrines, find_doctrine
from ftsim.doctrine.loader.running import load
from ftsim.engine.native import cache
from ftsim.engine.native.meaning import engine_version, meaning_of
from ftsim.model.reading.files import PACKAGE, shipped_folder
from ftsim.model.reading.place import Place
from ftsim.model.scenario.loading import shipped_battles
from ftsim.play.jobs import Job, play
from ftsim.play.match import prepare
from tests.doctrine.loader.test_plug_ins import first_push
from tests.doctrine.own import COURIER_PASS, write

pytestmark = pytest.mark.usefixtures("here")


def match_with(doctrine):
    return prepare(COURIER_PASS, doctrines={"runner": doctrine})


def hides(name):
    return bool(match_with(name).doctrines[name].stand_ins)


def annotate(path):
    text = path.read_text().replace('"""', '"""Again. ', 1).replace("\ndef ", "\n\n# So.\ndef ")
    path.write_bytes(f"# A note.\n\n{text}\n".replace("\n", "\r\n").encode())


@pytest.fixture
def checkout(here, monkeypatch):
    """The user's ai/ is ftsim's own."""
    folder = shutil.copytree(shipped_folder("ai"), here / "ai")
    monkeypatch.setattr(shipped, "shipped_folder", lambda _: folder)
    monkeypatch.setattr("ftsim.ai.__path__", [str(folder)])
    return folder


def test_the_record_of_shipped_doctrines_is_up_to_date():
    assert shipped.is_library_as_shipped(), "Run: python -m tests.ai.record_shipped"


def test_a_users_doctrine_in_a_checkout_is_the_users(checkout):
    for push in (1, 2):
        write("ai/mine.py", f"return Order(0, {push})")
        assert first_push("mine") == push
    assert not match_with("mine").is_trusted
    assert not hides("mine")
    assert "mine" not in built_in_doctrines()
    assert match_with("charge").is_trusted


def test_an_edit_to_a_shipped_file_in_a_checkout_takes_effect(checkout):
    drift = checkout / "drift.py"
    Path("mine.py").write_text("from ftsim.ai import drift\nhelm = drift.helm")
    text = drift.read_text()
    annotate(drift)
    assert match_with("drift").is_trusted
    assert not hides("drift")
    for push in (1, 2):
        drift.write_text(f"{text}\ndef helm(view, ship):\n    return Order(0, {push})\n")
        assert first_push("drift") == first_push("mine.py") == push
    assert not match_with("charge").is_trusted
    assert [hides(name) for name in ("drift", "charge", "turret")] == [True, True, False]


def test_which_files_stand_in_for_shipped_ones():
    write("ai/charge.py")
    shutil.copy(shipped_folder("ai") / "turret.py", "ai")
    for name, varied in {"brawler": "brawler", "bold": "charge", "shy": "turret"}.items():
        Path(f"ai/{name}.toml").write_text(f'doctrine = "{varied}"')
    found = {name: find_doctrine(name, Place()) for name in ("charge", "brawler", "bold", "shy")}
    assert {name: [Path(f).name for f in each.stand_ins] for name, each in found.items()} == {
        "charge": ["charge.py"],
        "brawler": ["brawler.toml"],
        "bold": ["charge.py"],
        "shy": [],
    }


@pytest.mark.parametrize(
    ("lore", "push"),
    [
        ("PUSH = {}", "lore.PUSH"),
        ("import enum\nclass Push(enum.IntEnum):\n    HARD = {}", "lore.Push.HARD.value"),
        ("import numpy\nPUSHES = numpy.array([{}])", "lore.PUSHES[0]"),
        ("import numba\n@numba.njit\ndef push():\n    return {}", "lore.push()"),
    ],
)
def test_a_constant_from_a_library_is_part_of_a_compiled_doctrine(lore, push, here, monkeypatch):
    (site := here / "site").mkdir()
    monkeypatch.syspath_prepend(site)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(importing, "_LIBRARIES", (*importing._LIBRARIES, f"{site}{os.sep}"))
    write("ai/mine.py", f"return Order(0, {push})", "import club_library as lore", plain=False)
    for amount in (1, 2):
        (site / "club_library.py").write_text(lore.format(amount))
        assert first_push("mine") == amount
        del sys.modules["club_library"]
        _text_of.cache_clear()


def test_the_choice_between_functions_of_one_name_is_part_of_a_doctrine():
    top = "import lore\nif lore.BOLD:\n  def push(): return 2\nelse:\n  def push(): return 1"
    write("mine.py", "return Order(0, push())", top, plain=False)
    for bold in (False, True):
        Path("lore.py").write_text(f"BOLD = {bold}")
        assert first_push("mine.py") == 1 + bold


def test_a_file_beside_a_doctrine_comes_before_one_elsewhere(here, monkeypatch):
    monkeypatch.syspath_prepend(here)
    write("ai/mine.py", "return Order(0, PUSH)", "from lore import PUSH")
    Path("lore.py").write_text("PUSH = 1")
    Path("ai/lore.py").write_text("PUSH = 2")
    assert first_push("mine") == 2


def test_stored_rows_outlast_comments_but_not_a_change_of_code():
    lore = '"""Lore."""\nimport enum\nclass P(enum.IntEnum):\n  A = {}\ndef push():\n  return P.A'
    Path("lore.py").write_text(lore.format(1))
    write("mine.py", '"""Push."""\nreturn Order(0, push())', "from lore import push")
    options = {"doctrines": {"runner": "mine.py"}, "out": "kept", "jobs": 0}
    ftsim.run(COURIER_PASS, n=2, **options)
    for name in ("mine.py", "lore.py"):
        annotate(Path(name))
    ftsim.run(COURIER_PASS, n=4, **options)
    assert len(list(Path("kept/rows").glob("*.parquet"))) == 2
    Path("lore.py").write_text(lore.format(2))
    with pytest.raises(ftsim.InputError, match="a doctrine has changed"):
        ftsim.run(COURIER_PASS, n=4, **options)


def test_the_engines_version_follows_its_code_and_its_cache_follows_the_model(here, monkeypatch):
    copy = shutil.copytree(PACKAGE, here / "ftsim", ignore=shutil.ignore_patterns("*.pyc"))
    version = engine_version()
    monkeypatch.setattr(cache, "PACKAGE", copy)
    monkeypatch.setenv("FTSIM_CACHE", str(here / "cache"))

    def now():
        cache.code_in.cache_clear()
        made = engine_version(), cache.cache_folder.__wrapped__()
        cache.code_in.cache_clear()
        return made

    for path in copy.rglob("*.py"):
        annotate(path)
    annotated, folder = now()
    assert annotated == version
    home = next(path for path in copy.rglob("*.py") if "\nEPSILON = " in path.read_text())
    home.write_text(home.read_text().replace("\nEPSILON = ", "\nEPSILON = 2 * "))
    assert not {version, folder} & set(now())


def test_code_that_differs_in_any_small_way_has_another_meaning():
    texts = ["x = 0", "x = 0.0", "x = False", "x = None", "x = ''", "x = '#'", "x = ()", "x = []"]
    texts += ["x[a:]", "x[:a]", "f'{a}'", "f'{a!r}'", "f'{a} '", "{**a, b: c}", "{b: a, **c}"]
    texts += ["if a:\n  b()\n  c()", "if a:\n  b()\nc()", "from . import a", "from .. import a"]
    assert len(set(map(meaning_of, texts))) == len(texts)


def test_nothing_that_travels_holds_a_path():
    """A WindowsPath cannot be unpickled on Linux, nor a PosixPath on Windows."""

    class Searching(pickle.Pickler):
        def persistent_id(self, item):
            assert not isinstance(item, PurePath)

    write("ai/mine.py", "return Order(0, PUSH)", "from lore.deep import PUSH")
    Path("ai/lore").mkdir()
    Path("ai/lore/deep.py").write_text("PUSH = 0")
    Path("bold.toml").write_text('doctrine = "mine"')
    Path("house.toml").write_text('extends = "ft2"')
    mine = prepare(COURIER_PASS, Path("house.toml"), {"runner": Path("bold.toml")})
    for match in (mine, *map(prepare, shipped_battles())):
        Searching(io.BytesIO()).dump(Job(match, 1, 0, 1))
    Searching(io.BytesIO()).dump(play(Job(mine, 1, 0, 1)))

    source = mine.doctrines["bold.toml"].source
    moved = [evolve(code, file=f"C:/Ann/{code.path.name}") for code in (source, *source.companions)]
    shutil.rmtree("ai")
    assert load(evolve(moved[0], companions=tuple(moved[1:]))).fingerprint == source.fingerprint
