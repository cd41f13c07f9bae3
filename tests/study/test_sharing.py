"""A report's command asks the same question in any folder."""

import base64
import html
import json
import re
import shlex
import shutil
import zlib
from pathlib import Path

import pytest

import ftsim
from ftsim.errors import InputError
from ftsim.model.reading.files import shipped_folder
from tests.known import COURIER, SPEED

FILES = {
    "rules/base.toml": 'extends = "ft2"  # my secret\nweapons.a-battery.damage.dice = [1, 1, 1]',
    "rules/house.toml": 'extends = "base.toml"\nweapons.a-battery.mass = 2',
    "ships.toml": 'rules = "ft2"\ndesigns.boat = { mass = 8, thrust = 6, systems = ["b-battery"] }',
    "ai/steady.toml": 'doctrine = "drift"',
    "asked/study.toml": 'command = "compare"\nscenarios = ["../pass.toml"]\nn = 40\n'
    'variants = [{ name = "plain" }, { name = "house", rules = "../rules/house.toml" }]',
    "ai/mine.py": "from ftsim.doctrine import STEADY\nPLAIN_PYTHON = True\n"
    "def helm(view, ship): return STEADY",
}


@pytest.fixture
def home(here, monkeypatch):
    for name, text in (FILES | {"pass.toml": COURIER.read_text()}).items():
        (here / "home" / name).parent.mkdir(parents=True, exist_ok=True)
        (here / "home" / name).write_text(text)
    (here / "away").mkdir()
    monkeypatch.chdir(here / "home")
    return here / "home"


def leave(home, monkeypatch):
    """Gives the report's command and its text, which are all that is taken along."""
    page = ftsim.report("out").read_text(encoding="utf-8")
    monkeypatch.chdir(home.parent / "away")
    shutil.rmtree(home)
    return shlex.split(html.unescape(re.search("<pre>(.*)</pre>", page)[1]))[1:], page


def packed(**packet):
    packet = {"command": "run", "names": ["duel"], "options": {}, "files": {}} | packet
    return "ftsim1-" + base64.urlsafe_b64encode(zlib.compress(json.dumps(packet).encode())).decode()


@pytest.mark.parametrize(
    "line",
    [
        "run pass.toml --rules rules/house.toml -n 50 --seed 4",
        "run HOME/pass.toml --doctrine blockade=steady -n 50",
        "tournament pass --doctrine drift --doctrine ai/steady.toml -n 20",
        f"compare pass.toml --set '{SPEED}=12' --set '{SPEED}=30' -n 50",
        "sweep pass.toml --vary rules=ft2,rules/house.toml -n 50",
        "rerun asked/study.toml --seed 7",
        "league ships.toml frigate --doctrine charge -n 6",
    ],
)
def test_the_same_answer_with_none_of_the_files(cli, home, monkeypatch, line):
    words = shlex.split(line.replace("HOME", home.as_posix()))
    first = cli(*words, "--out", "out", "--json")
    again, page = leave(home, monkeypatch)
    assert cli(*again, "--json")["verdict"] == first["verdict"]
    assert str(home) not in page
    assert b"secret" not in zlib.decompress(base64.urlsafe_b64decode(again[1][7:] + "=="))
    assert {path.name for path in Path().iterdir()} <= {"results"}


def test_a_shipped_scenario_given_by_its_path_needs_no_code(home, monkeypatch):
    ftsim.run(shipped_folder("scenarios") / "duel.toml", doctrines="charge", n=20, out=home / "out")
    again, page = leave(home, monkeypatch)
    assert again == shlex.split("run duel --doctrine charge -n 20 --seed 1")
    assert str(shipped_folder("scenarios")) not in page


def test_a_report_can_be_rerun_with_more_battles_and_stored(cli, home, monkeypatch):
    cli("run", "pass.toml", "-n", 20, "--out", "out")
    Path("../away/theirs.html").write_text(ftsim.report("out").read_text())
    monkeypatch.chdir("../away")
    cli("rerun", "theirs.html", "-n", 35, "--out", "mine", "--csv", "mine.csv")
    assert len(ftsim.rows("mine")) == 35 and Path("mine.csv").exists()


def test_a_doctrine_is_named_and_never_packed(cli, home, monkeypatch):
    first = cli(
        "run", "pass.toml", "--doctrine", "runner=ai/mine.py", "-n", 20, "--out", "out", "--json"
    )
    again, page = leave(home, monkeypatch)
    assert "Put mine.py in your" in page
    assert 'no doctrine "mine"' in cli(*again, status=2)
    Path("ai").mkdir()
    Path("ai/mine.py").write_text(FILES["ai/mine.py"])
    assert cli(*again, "--json")["verdict"] == first["verdict"]


@pytest.mark.parametrize(
    "code",
    [
        packed()[:40],
        "ftsim1-",
        *(packed(files={name: ""}) for name in ("../a.toml", "/a.toml", "ai/a.py", "C:a.toml")),
        packed(files={"a.toml": "", "a.toml/b.toml": ""}),
    ],
)
def test_a_broken_code_or_one_that_would_write_elsewhere_is_refused(here, code):
    with pytest.raises(InputError, match="cut short or altered"):
        ftsim.rerun(code)


def test_a_code_cannot_point_at_a_program(here):
    with pytest.raises(InputError, match="is not a doctrine's name"):
        ftsim.rerun(packed(options={"doctrines": [str(here / "theirs.py")]}))
