"""A replay as text, as a picture and in a browser."""

import json
import re
from html import unescape
from xml.etree import ElementTree

import pytest

import ftsim
from ftsim.cli import execute
from ftsim.display.account import account, as_text
from ftsim.display.tracks import tracks_svg
from ftsim.display.viewer import viewer_html
from tests.browser import dump_dom
from tests.doctrine.own import COURIER_PASS, TRIAL

NAME = "<script>[/x]"
NAMED = {"sides.blue.ships[0].name": NAME, "name": "</title></script><b>&"}

# Presses the viewer's controls as a reader would, and reports what the page then shows.
READER = """
<script>
const seen = {}, all = (query) => [...document.querySelectorAll(query)];
const press = (key) => dispatchEvent(new KeyboardEvent("keydown", { key }));
const turnShown = () => document.getElementById("turn").value;
seen.opened = turnShown();
seen.names = all(".card .name").map((name) => name.textContent);
seen.labels = all("#map .label").map((label) => label.textContent);
all(".card")[0].click();
seen.arcs = all("#map .arc").length;
seen.turns = [];
for (let turn = 1; turn <= Number(slider.max); turn++) {
  press("ArrowRight");
  seen.turns.push({
    title: turnShown(),
    log: all("#log p").map((line) => line.textContent),
    struck: all(".card.chosen .hull .struck").length,
    shots: all("#map .shot").length,
    flights: all("#map .flight:not(.gone)").length,
  });
}
slider.value = 2;
slider.dispatchEvent(new Event("input"));
seen.slid = turnShown();
press(" ");
seen.playing = [turnShown(), document.getElementById("play").textContent];
press("Home");
seen.home = [turnShown(), document.getElementById("play").textContent];
const report = document.createElement("pre");
report.textContent = JSON.stringify(seen);
document.body.replaceChildren(report);
</script>
"""


@pytest.fixture(scope="module")
def battle():
    return ftsim.replay(TRIAL, set=NAMED, seed=3)


def test_the_account_of_a_couriers_escape():
    text = as_text(ftsim.replay(COURIER_PASS, winner="runner"))
    for line in (
        "runner bare-courier holds its course: to (36.0, 48.0), course 12, speed 24.",
        "blockade picket fires a-battery on runner bare-courier at range 7.1: no damage.",
        "runner bare-courier gets away.",
        "runner wins on turn 4: it got its ships out.",
    ):
        assert line in text


@pytest.mark.parametrize("scenario", [TRIAL, TRIAL.with_name("fleet-book.toml")])
def test_the_account_tells_of_all_the_damage_and_every_kind_of_fighting(scenario):
    phases = set()
    for number in range(6):
        played = ftsim.replay(scenario, doctrines={"red": "random"}, battle=number)
        lines = account(played)
        told = sum(int(n) for line in lines for n in re.findall(r": (\d+) damage", line.text))
        assert told == sum(e.get("damage", 0) for e in played.events if e["type"] == "fires")
        phases |= {line.phase for line in lines}
    assert {"Fighters", "Missiles", "Point defence", "Strikes", "Fire", "Arrivals"} <= phases


def test_a_name_is_printed_as_it_was_written(capsys):
    assert execute(["replay", str(TRIAL), "--set", f'sides.blue.ships[0].name="{NAME}"']) == 0
    assert f"blue {NAME} starts at" in capsys.readouterr().out


def test_the_picture_is_well_formed_and_has_a_track_and_a_name_for_each_ship(battle):
    picture = ElementTree.fromstring(tracks_svg(battle))
    texts = [element.text for element in picture.findall(".//{*}text")]
    assert {NAMED["name"], *(ship["name"] for ship in battle.ships)} <= set(texts)
    assert len(picture.findall(".//*[@class='track']")) == len(battle.ships)
    assert not picture.findall(".//{*}script")


def test_the_viewer_needs_no_other_file_and_names_cannot_end_its_scripts(battle):
    page = viewer_html(battle)
    assert not re.search(r"https?:|\b(src|href)=|@import|url\(", page)
    assert page.count("<script") == page.count("</script") == 2


def test_the_viewer_shows_each_turn_in_a_browser(battle, tmp_path):
    path = tmp_path / "battle.html"
    path.write_text(viewer_html(battle).replace("</body>", f"{READER}</body>"), encoding="utf-8")
    seen = json.loads(unescape(re.search(r"<pre>(.*)</pre>", dump_dom(path))[1]))
    assert seen["opened"] == "Deployment"
    assert seen["names"] == [ship["name"] for ship in battle.ships]
    assert NAME in seen["labels"]
    assert seen["arcs"] == 3  # its one A battery bears fore, port and starboard
    for shown, frame in zip(seen["turns"], battle.frames[1:], strict=True):
        turn = frame["turn"]
        shots = [e for e in battle.events if e["turn"] == turn and e["type"] == "fires"]
        assert shown == {
            "title": f"Turn {turn} of {battle.turns}",
            "log": [line.text for line in account(battle) if line.turn == turn],
            "struck": frame["ships"][0]["damage"],
            "shots": len({(shot["id"], shot["target_id"]) for shot in shots}),
            "flights": len(frame["flights"]),
        }
    assert seen["slid"] == f"Turn 2 of {battle.turns}"
    assert seen["playing"] == [f"Turn 3 of {battle.turns}", "Pause"]
    assert seen["home"] == ["Deployment", "Play"]


def test_the_viewer_draws_terrain_and_mines_and_facing_apart_from_course(tmp_path):
    changes = {
        "terrain": [{"kind": kind, "at": [60, 10], "radius": 2} for kind in ("asteroid", "dust")],
        "sides.blockade.mines": [{"at": [5, 5]}],
        "sides.runner.ships[0].facing": 3,
    }
    battle = ftsim.replay(COURIER_PASS, rules="vector", set=changes)
    runner = next(ship["id"] for ship in battle.ships if ship["side"] == "runner")
    start = battle.frames[0]["ships"][runner]
    assert (start["course"], start["facing"]) == (12, 3)
    assert "dust at (60.0, 10.0), radius 2.0.\n    blockade mine at (5.0, 5.0)." in as_text(battle)
    (path := tmp_path / "battle.html").write_text(viewer_html(battle), encoding="utf-8")
    drawn = re.search(r'<svg id="map".*?</svg>', dump_dom(path), re.DOTALL)[0]
    for kind in ("asteroid", "dust", "mine", "drift"):
        assert len(re.findall(rf'class="{kind}\b', drawn)) == 1, kind
    assert "rotate(90" in drawn
