import csv
import html
import re

import pytest

import ftsim
from ftsim.display.spreadsheet import ROWS, TABLE
from ftsim.output.shell import command_line
from tests.known import COURIER, SPEED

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


def test_names_stay_text_in_the_terminal_and_the_browser(cli, hostile, open_page):
    printed = cli("run", hostile, "--out", "out", "-n", 100)
    assert f"{NAME}\\x1b[2J" in printed
    page = ftsim.report("out")
    assert not re.search(r"(src|href)=\"(?!#)|url\((?!#)|@import", page.read_text())
    dom = open_page(page).content()
    assert "<script" not in dom
    assert "&lt;script&gt;[/x]" in dom
    assert f">{FORMULA}</span>" in dom
    order = ['class="verdict"', "<figure", "<table", "Method", "ftsim run pass.toml -n 100"]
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
    assert "<figure" in page
    assert "<script" not in page


def test_a_spreadsheet_gets_no_formula(cli, here, hostile):
    cli("run", hostile, "--out", "out", "-n", 100, "--csv", "answer.csv")
    cli("report", "out", "--csv", "rows.csv")
    for name, count in (("answer.csv", 1), ("rows.csv", 100)):
        rows = list(csv.DictReader((here / name).read_text("utf-8-sig").splitlines()))
        assert [row["side_b"] for row in rows] == [f"'{FORMULA}"] * count


@pytest.fixture
def out(here):
    return ftsim.run(COURIER, n=20, out="Tom's $results").folder


def test_the_command_that_shows_a_battle_can_be_pasted(out):
    page = html.unescape(ftsim.report(out).read_text())
    assert f"<code>{command_line(['ftsim', 'replay', out])} --matchup 1" in page


@pytest.mark.parametrize("option", ["--html", "--csv"])
def test_report_replaces_only_its_own_kind_unless_told(cli, here, out, option):
    other = {"--html": "--csv", "--csv": "--html"}[option]
    cli("report", out, other, "file")
    theirs = (here / "file").read_bytes()
    assert "--overwrite" in cli("report", out, option, "file", other, "second", status=2)
    assert (here / "file").read_bytes() == theirs
    assert not (here / "second").exists()
    cli("report", out, option, "file", "--overwrite")
    assert (here / "file").read_bytes() != theirs
    cli("report", out, option, "file")


@pytest.mark.parametrize("option", ["--html", "--csv"])
def test_report_never_replaces_what_is_stored_or_its_other_output(cli, here, out, option):
    parts = [f"rows/0001-{first:010}-{first + 19:010}.parquet" for first in (0, 20)]
    for name in ("manifest.json", "answer.json", *parts):
        assert "needs" in cli("report", out, option, f"{out}/{name}", "--overwrite", status=2)
    assert "also given" in cli("report", out, "--html", "a", "--csv", "a", "--overwrite", status=2)
    assert len(ftsim.rows(out)) == 20


@pytest.mark.parametrize(
    "words",
    [
        ["run"],
        ["tournament"],
        ["compare", "--rules", "ft3-alt"],
        ["sweep", "--vary", f"{SPEED},turns=20,30"],
        ["sweep", "--vary", "rules=ft2,ft3-alt"],
        ["sweep", "--vary", "rules=ft2,ft3-alt", "--vary", "turns=8,9"],
        ["sweep", "--vary", f"{SPEED}=20,30", "--vary", "turns=8,9"],
        ["balance", "--vary", f"{SPEED}=20:22"],
    ],
)
def test_a_sheet_is_ftsims_until_the_user_adds_a_column(cli, here, words):
    cli(words[0], COURIER, *words[1:], "-n", 10, "--out", "out", "--csv", "table.csv")
    cli("report", "out", "--csv", "rows.csv")
    for kind, other, name in ((TABLE, ROWS, "table.csv"), (ROWS, TABLE, "rows.csv")):
        path = here / name
        assert (kind.includes(path), other.includes(path)) == (True, False)
        path.write_bytes(path.read_bytes().replace(b"\n", b",mine\n"))
        assert not kind.includes(path)


def test_a_report_says_so_once_its_folder_has_a_newer_answer(cli):
    def warnings_after(battles):
        cli("run", COURIER, "-n", battles, "--out", "grown")
        return page.read_text(encoding="utf-8").count("out of date")

    cli("run", COURIER, "-n", 20, "--out", "grown")
    page = ftsim.report("grown")
    assert [warnings_after(battles) for battles in (20, 40, 60)] == [0, 1, 1]
    assert "out of date" not in ftsim.report("grown").read_text(encoding="utf-8")
