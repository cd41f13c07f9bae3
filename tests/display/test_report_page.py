"""The report as a reader sees it: on a desk, on a phone and on paper."""

import re
import shlex
from contextlib import chdir
from statistics import median

import pytest

import ftsim
from tests.browser import A4, DESKTOP, PHONE
from tests.display.measuring import boxes, is_within, overlaps, texts
from tests.known import COURIER, SPEED
from tests.study.engagements.small import write_files

LONG = "a house rule whose name goes on and on, as the names of house rules do, " * 2 + "to the end"
QUICK = {"n": 30, "jobs": 1, "progress": False}
SHIPS = QUICK | {"doctrines": "charge", "n": 8, "engagements": "small.toml"}
STUDIES = {
    "run": lambda out: ftsim.run("carrier-strike", doctrines="charge", out=out, **QUICK),
    "tournament": lambda out: ftsim.tournament("blockade-tournament", out=out, **QUICK),
    "standings": lambda out: ftsim.tournament(
        "duel", doctrines=["charge", "drift"], rules=["ft2", "ft3-alt"], out=out, **QUICK
    ),
    "compare": lambda out: ftsim.compare(
        COURIER,
        variants=[{"name": "as it is"}, {"name": LONG, "rules": "ft3-alt"}],
        out=out,
        **QUICK,
    ),
    "line": lambda out: ftsim.sweep(COURIER, {SPEED: [30, 6, 18, 12]}, out=out, **QUICK),
    "map": lambda out: ftsim.sweep(
        COURIER, {"turns": [9, 3], SPEED: [*range(10, 50)]}, out=out, **QUICK
    ),
    "balance": lambda out: ftsim.balance(COURIER, {SPEED: "20:24"}, out=out, **QUICK),
    "league": lambda out: ftsim.league(["frigate", "destroyer", "scout"], out=out, **SHIPS),
    "price": lambda out: ftsim.price("b-battery", out=out, **SHIPS),
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder, made = tmp_path_factory.mktemp("reports"), {}

    def report_of(name):
        if name not in made:
            with chdir(folder):
                write_files()
                answer = STUDIES[name](name)
                made[name] = answer, ftsim.report(name).absolute()
        return made[name]

    return report_of


@pytest.mark.parametrize("name", STUDIES)
def test_all_of_it_is_readable_and_the_answer_comes_first(reports, open_page, name):
    answer, path = reports(name)
    page = open_page(path)
    for size in (DESKTOP, PHONE, A4):
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.emulate_media(media="print" if size == A4 else "screen")
        shown = texts(page)
        assert min(text["size"] for text in shown) >= 10.5
        assert [t["text"] for t in shown if not is_within(t["box"], (0, 0, size[0], 1e9))] == []
        for at in range(page.locator("figure").count()):
            page.evaluate("(at) => document.querySelectorAll('figure')[at].id = 'chart' + at", at)
            assert not overlaps([text["box"] for text in texts(page, f"#chart{at}")], 2.5)
        cells = page.eval_on_selector_all(
            "td, th", "(all) => all.filter((e) => e.scrollWidth > e.clientWidth + 1).length"
        )
        assert cells == 0
        first = [*boxes(page, "h1, .answer"), *boxes(page, "header :is(.dots, .frame, .heat)")]
        assert len(first) == 3 and all(is_within(box, (0, 0, *size)) for box in first)
    header = " ".join(page.inner_text("header").split())
    assert " ".join(answer.verdict.split()) in header
    assert "ft2" in header and re.search("flown by|choice of doctrines", header)


def test_a_tournaments_first_screen_has_the_scenario_the_rules_and_each_rate(reports, open_page):
    answer, path = reports("tournament")
    page = open_page(path)
    assert "Blockade run. Rules: ft2, ft3-alt." in page.inner_text(".name")
    [left, _, right, _] = boxes(page, "header .track")[0]
    for grid, dot in zip(answer.grids, boxes(page, "header .track .dot"), strict=True):
        assert ((dot[0] + dot[2]) / 2 - left) / (right - left) == pytest.approx(
            grid.value, abs=0.01
        )
    assert page.locator("header .spread").count() == 2


def test_dark_pages_are_light_on_dark_and_print_dark_on_light(reports, open_page):
    page = open_page(reports("line")[1], color_scheme="dark")

    def brightness(query, key):
        colour = page.eval_on_selector(query, f"(e) => getComputedStyle(e).{key}")
        return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3

    assert brightness("h1", "color") > 200 and brightness("header", "backgroundColor") < 60
    page.emulate_media(media="print")
    assert brightness("h1", "color") < 60 and brightness("header", "backgroundColor") > 200


def test_a_wide_sweep_has_a_scale_and_its_values_as_headings(reports, open_page):
    page = open_page(reports("map")[1])
    assert page.inner_text("header .scale .ticks").split() == ["0%", "25%", "50%", "75%", "100%"]
    assert page.locator("header .heat i").count() == 80
    assert page.locator("header .heat .label").all_inner_texts() == ["3", "9"]
    headings = [text for text in page.locator("th").all_text_contents() if text]
    assert headings == [str(speed) for speed in range(10, 50)]


def test_values_out_of_order_draw_a_line_from_left_to_right(reports, open_page):
    answer, path = reports("line")
    course = open_page(path).get_attribute("header .course", "d")
    rates = {point.values[SPEED]: point.win_rate for point in answer.points}
    expected = [
        n for speed in (6, 12, 18, 30) for n in ((speed - 6) / 0.24, 100 - 100 * rates[speed])
    ]
    assert [*map(float, re.findall(r"[\d.]+", course))] == pytest.approx(expected, abs=0.01)


def test_a_long_label_is_shown_whole(reports, open_page):
    page = open_page(reports("compare")[1], size=PHONE)
    assert LONG in page.locator("header .label").all_inner_texts()


def test_each_side_of_each_matchup_has_a_typical_win_to_watch(reports, open_page, cli):
    path = reports("standings")[1]
    page, rows = open_page(path), ftsim.rows(path.parent).to_dicts()
    assert page.locator("#watch h3").count() == 8
    lines = page.locator("#watch details p").all_inner_texts()
    assert len(lines) == 16
    for at, line in enumerate(lines):
        side, matchup = line.split()[0], at // 2 + 1
        wins = {
            r["battle"]: r["turns"] for r in rows if (r["matchup"], r["winner"]) == (matchup, side)
        }
        if not wins:
            assert line.endswith("won none.")
            continue
        words = shlex.split(line.partition(": ")[2])
        turns = wins[int(words[words.index("--battle") + 1])]
        assert words[words.index("--matchup") + 1] == str(matchup)
        assert abs(turns - median(wins.values())) <= (max(wins.values()) - min(wins.values())) / 2
        watched = words, side
    with chdir(path.parent.parent):
        assert f"{watched[1]} wins on turn" in cli(*watched[0][1:])


def test_a_stale_report_says_so_at_the_top(open_page, here):
    ftsim.run(COURIER, n=20, out="grown")
    path = ftsim.report("grown")
    ftsim.run(COURIER, n=40, out="grown")
    page = open_page(path, size=PHONE)
    assert "out of date" in page.inner_text(".stale")
    assert is_within(boxes(page, ".stale")[0], (0, 0, PHONE[0], 150))


def test_the_command_on_the_page_gives_the_same_answer_in_another_folder(reports, open_page, cli):
    answer, path = reports("compare")
    page = open_page(path)
    page.click("#again pre")
    words = shlex.split(page.evaluate("getSelection().toString()"))
    assert answer.verdict in cli(*words[1:])
    assert str(COURIER.parent) not in path.read_text(encoding="utf-8")
