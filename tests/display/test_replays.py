"""A replay as text, as a picture and in a browser."""

import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest

import ftsim
from ftsim.cli import execute
from ftsim.display.account import account, as_text
from ftsim.display.story import story_of
from ftsim.display.tracks import tracks_svg
from ftsim.display.viewer import viewer_html
from tests.doctrine.own import COURIER_PASS, TRIAL

NAME = "<script>[/x]"
NAMED = {"sides.blue.ships[0].name": NAME, "name": "</title></script><b>&"}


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


def test_the_story_of_a_couriers_escape():
    played = ftsim.replay(COURIER_PASS, winner="runner")
    story = story_of(played)
    first = next(event for event in played.events if event["type"] == "fires")
    assert story.moments == [
        (first["turn"], f"blockade fired first, at range {first['range']:.0f}")
    ]
    assert story.strength["runner"] == [played.ships[0]["points"]] * 5
    assert "runner had 1 of 1 ship and 100% of its strength" in story.sentences[-1]


def test_strength_is_points_by_hull_left_and_the_biggest_swing_is_marked():
    events = [{"turn": 3, "side": "blue", "damage": 4}, {"turn": 5, "side": "blue", "damage": 99}]
    changes = {
        "events": events,
        "sides.blue.ships[0].at": [9, 9],
        "sides.red.ships[0].at": [900, 900],
    }
    played = ftsim.replay(
        "duel", doctrines="drift", set=changes | {"table": {"width": 999, "height": 999}}
    )
    story = story_of(played)
    assert story.strength["blue"] == [238, 238, 238, 178.5, 178.5, 0]  # 4 of its 16 boxes, then all
    assert [turn for turn, _ in story.moments] == [3, 5]
    assert "blue lost 75% of its strength, with heavy-cruiser" in story.moments[1].text


def test_a_check_that_loses_nothing_says_so(battle):
    lines = [line for n in range(4) for line in account(ftsim.replay(TRIAL, battle=n))]
    checks = [(a, b) for a, b in pairwise(lines) if a.type == "threshold"]
    assert {check.text.endswith("and loses nothing.") for check, _ in checks} == {True, False}
    for check, after in checks:
        assert check.text.endswith("and loses nothing.") != after.type.startswith("loses")
