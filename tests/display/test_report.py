import csv
import re

import pytest

import ftsim
from tests.browser import dump_dom
from tests.study.known import COURIER, SPEED

NAME = "<script>[/x]"
FORMULA = "=1+1 $x$"


@pytest.fixture
def hostile(here):
    text = COURIER.read_text().replace("Courier pass", f"{NAME} pass")
    text = text.replace(
        '{ design = "bare-courier"', f'{{ name = "{NAME}\\u001b[2J", design = "bare-courier"'
    )
    (here / "pass.toml").write_text(text.replace("sides.blockade", f'sides."{FORMULA}"'))
    return "pass.toml"


def test_names_stay_text_in_the_terminal_and_the_browser(cli, hostile):
    printed = cli("run", hostile, "--out", "out", "-n", 100)
    assert f"{NAME}\\x1b[2J" in printed
    page = ftsim.report("out")
    assert not re.search(r"(src|href)=\"(?!#)|url\((?!#)|@import", page.read_text())
    dom = dump_dom(page)
    assert "<script" not in dom
    assert "&lt;script&gt;[/x]" in dom
    assert f">{FORMULA}</text>" in dom
    order = ['class="verdict"', "<svg", "<table", "Method", "ftsim run pass.toml -n 100"]
    assert sorted(order, key=dom.index) == order


@pytest.mark.parametrize(
    ("words", "shows"),
    [
        (["tournament", "--doctrine", "drift", "--doctrine", "charge"], "Who beats whom under ft2"),
        (["tournament"], "Every matchup"),
        (["compare", "--rules", "ft2", "--rules", "ft3-alt"], "raises runner"),
        (["sweep", "--vary", f"{SPEED}=20,30", "--vary", "rules=ft2,ft3-alt"], "Wins of runner"),
        (["balance", "--vary", f"{SPEED}=20:24"], "No value of"),
    ],
)
def test_every_study_has_a_report(cli, here, hostile, words, shows):
    cli(words[0], hostile, *words[1:], "-n", 200, "--out", "out")
    cli("report", "out", "--html", "page.html")
    page = (here / "page.html").read_text()
    assert shows in page
    assert "<svg" in page
    assert "<script" not in page


def test_a_spreadsheet_gets_no_formula(cli, here, hostile):
    cli("run", hostile, "--out", "out", "-n", 100, "--csv", "answer.csv")
    cli("report", "out", "--csv", "rows.csv")
    for name, count in (("answer.csv", 1), ("rows.csv", 100)):
        rows = list(csv.DictReader((here / name).read_text("utf-8-sig").splitlines()))
        assert [row["side_b"] for row in rows] == [f"'{FORMULA}"] * count
