"""Fighter screens, interception and aces."""

import pytest

from ftsim.errors import DoctrineError
from tests.engine.battles import (
    about,
    book_ship,
    events,
    fight,
    group,
    hulk,
    replays,
    scenario,
    script,
    ship,
)

SCREENING = {"fighters.screening": True}
INTERCEPTION = {"switches.interception": True}
ACES = {"fighters.aces": True, "fighters.ace_chance": 1}
SCREENS = """
def fly_fighters(view, group): screen(view, view.friends[0])
def attack(view, flight): pass
"""


def groups(count, at, **keys):
    return [{"at": list(at), **keys}] * count


@pytest.mark.parametrize(("rules", "make"), [("ft2", ship), ("fleet-book", book_ship)])
def test_a_screen_keeps_up_with_its_ship_at_any_speed(rules, make):
    """Under ft2 it joins once its ship has moved, so it starts where that will be."""
    blue = {"ships": [make(speed=40)], "fighters": groups(1, (0, 40 * (rules == "ft2")))}
    [replay] = replays(scenario(blue, make(at=(900, 0)), rules, 3), SCREENING, blue=script(SCREENS))
    assert replay.frames[-1]["flights"][0]["at"] == [0, 120]


def test_four_groups_against_three_screens_get_one_through():
    blue = {"ships": [hulk("pdaf")], "fighters": groups(3, (0, 0))}
    red = {"ships": [ship(at=(900, 0))], "fighters": groups(4, (0, 10))}
    [replay] = replays(scenario(blue, red), SCREENING, blue=script(SCREENS))
    assert len(events(replay, "fires", phase="strikes")) == 1
    assert len(events(replay, "fires", phase="dogfights")) == 6
    [strike], [defence] = (events(replay, "fires", phase=p) for p in ("strikes", "point-defence"))
    assert defence["target_id"] == strike["id"]


def test_screening_is_illegal_with_the_switch_off():
    with pytest.raises(DoctrineError, match="switched off"):
        fight(scenario(group((0, 0)), ship()), n=1, blue=script(SCREENS))


def test_interceptors_screen_by_default():
    blue = {"ships": [hulk()], "fighters": groups(1, (0, 0), type="interceptor")}
    [replay] = replays(scenario(blue, group((0, 40))), SCREENING, blue="range-keeper")
    assert events(replay, "screens")


CATCHES = """
def fly_fighters(view, group): fly_to(view, Point(0, 3))
def attack(view, flight): strike(view, view.enemy_flights[0])
"""


@pytest.mark.parametrize(("presses", "replies", "strikes"), [(False, 1, 0), (True, 0, 1)])
def test_a_group_caught_on_its_run_fights_or_presses_on(presses, replies, strikes):
    blue = {"ships": [hulk("pdaf")], "fighters": groups(1, (0, 0), size=1)}
    attacks = "def attack(view, flight):\n    strike(view, view.enemies[0])\n"
    red = script(attacks + "    press_on(view)" * presses)
    [replay] = replays(scenario(blue, group((0, 10))), INTERCEPTION, blue=script(CATCHES), red=red)
    assert len(events(replay, "fires", side="red", phase="dogfights")) == replies
    assert len(events(replay, "fires", phase="strikes")) == strikes
    assert not events(replay, "fires", phase="point-defence")


@pytest.mark.parametrize(
    ("kind", "changes", "chance"),
    [
        ("standard", None, 0),
        ("standard", INTERCEPTION, 1 - (5 / 6) ** 6),
        ("attack", INTERCEPTION, 0),
    ],
)
def test_each_fighter_kills_a_missile_on_a_6(kind, changes, chance):
    """The missile stops at (0, 15), by the group, which can reach no ship."""
    blue = {"ships": [hulk(at=(0, 18))], "fighters": groups(1, (0, 15), type=kind)}
    red = ship("missile", mass=2, at=(0, 0), speed=100)
    grounded = {"fighters.types.standard.move": 0} | (changes or {})
    fought = fight(scenario(blue | {"doctrine": "range-keeper"}, red), grounded, n=4000)
    assert fought.tally("red", "missile", "shot_down") == about(chance, n=4000)


@pytest.mark.parametrize(("changes", "dice"), [(ACES, 7), ({"fighters.aces": True}, 6 + 1 / 6)])
def test_an_ace_adds_a_die_and_one_group_in_six_has_one(changes, dice):
    fought = fight(scenario(group((0, 0)), hulk(at=(0, 5))), changes)
    assert fought.shots("blue", "fighter-guns") == about(dice, 0.4)


def test_an_ace_takes_1_off_the_morale_roll():
    written = scenario(group((0, 0), size=3), hulk(at=(0, 5)))
    fought = fight(written, ACES | {"fighters.morale": True})
    assert fought.shots("blue", "fighter-guns") == about(4 * 4 / 6, 2)


def test_five_fighters_may_roll_four_dice_and_a_needle():
    snipes = script("def attack(view, flight): snipe(view, view.enemies[0], 0)")
    played = replays(scenario(group((0, 0), size=5), hulk(at=(0, 5))), ACES, 60, blue=snipes)
    assert {shot["shots"] for replay in played for shot in events(replay, "fires")} == {4}
    hits = [bool(events(replay, "loses", system="drive")) for replay in played]
    assert hits == [events(replay, "snipes")[0]["hits"] for replay in played]
    assert 0 < sum(hits) < 24
