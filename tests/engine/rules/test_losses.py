"""Battles that run out of turns, and protected ships that leave. Nothing here is in range."""

from pathlib import Path

import pytest

import ftsim
from ftsim.engine.terms import Reason
from tests.engine.battles import TABLE, book_ship, fight, fit, hulk, scenario, script, ship

CASES = Path(__file__).parent / "cases"
OLD = {"victory.by_losses": False}
NO_REPAIRS = {"repair.parties_lost_to": "nothing", "classes.cruiser.parties": 0}
RED_WINS, DRAWN = ("red", Reason.LOSSES), (None, Reason.TIME_OUT)
JUMP = "def helm(view, ship): return jump(view) if ship.id == 0 else STEADY"
LAUNCH = """
def launch_missiles(view, ship):
    for launcher in ship.launchers:
        if can_launch(view, ship, launcher):
            launch(view, launcher, ship.x, ship.y + 9)
"""


def gunship(*, at=(10, 10), **keys):
    return ship("c-battery", at=at, **keys)


def merchant(**keys):
    return ship(**{"kind": "merchant", "at": (10, 10), **keys})


def happens(side, name, turn=1, **what):
    return {"turn": turn, "side": side, "ships": [name], **(what or {"damage": 999})}


def verdict(blue, red=None, /, *events, rules="ft2", turns=3, changes=None, **doctrines):
    whole = (
        book_ship(fit("beam", 1), at=(90, 90)) if rules == "fleet-book" else gunship(at=(90, 90))
    )
    written = scenario(blue, red or whole, rules, turns, table=TABLE, events=events)
    return fight(written, changes, n=20, **doctrines).verdict()[:2]


def alike(count, lost, side):
    """Ships of one price, and the event that destroys some of them."""
    at = (30, 10) if side == "blue" else (70, 90)
    ships = [gunship(at=at, count=lost, name="doomed"), gunship(at=at, count=count - lost)]
    return ships, [happens(side, "doomed")] * bool(lost)


@pytest.mark.parametrize(
    ("blue", "red", "changes", "winner"),
    [
        ((3, 1), (1, 0), {}, "red"),
        ((1, 0), (3, 1), {}, "blue"),
        ((4, 1), (1, 0), {}, None),
        ((2, 1), (6, 1), {}, "red"),  # 1/2 - 1/6 is a third, though not in floating point
        ((2, 1), (5, 1), {}, None),
        ((6, 5), (2, 1), {}, "red"),
        ((12, 3), (2, 1), {}, None),  # three times the points, but half the share
        ((12, 2), (2, 1), {}, "blue"),
        ((4, 1), (1, 0), {"victory.lead": 0.25}, "red"),
        ((3, 1), (1, 0), {"victory.lead": "1 / 2"}, None),
        ((12, 1), (1, 0), {"victory.lead": 0}, "red"),
        ((2, 1), (2, 1), {"victory.lead": 0}, None),
        ((6, 5), (1, 0), OLD, None),
    ],
)
def test_a_lead_of_a_third_in_the_share_lost_wins(blue, red, changes, winner):
    (blues, ours), (reds, theirs) = alike(*blue, "blue"), alike(*red, "red")
    found = verdict(blues, reds, *ours, *theirs, changes=changes)
    assert found == (winner, Reason.LOSSES if winner else Reason.TIME_OUT)


@pytest.mark.parametrize(("mass", "wanted"), [(100, RED_WINS), (101, DRAWN)])
def test_the_share_is_of_points_and_not_of_ships(mass, wanted):
    """At a point for each unit of mass, 50 is a third of 150 and less than a third of 151."""
    blue = [merchant(mass=50, name="doomed"), merchant(mass=mass)]
    prices = {"construction.points": {"replace": True, "hull": "mass"}}
    assert verdict(blue, None, happens("blue", "doomed"), changes=prices) == wanted


def test_damage_short_of_destruction_is_no_loss():
    assert verdict(hulk("c-battery", damage=199)) == DRAWN


@pytest.mark.parametrize(("build", "wanted"), [(gunship, RED_WINS), (merchant, DRAWN)])
@pytest.mark.parametrize("way", ["edge", "jump", "withdrawal"])
def test_a_warship_that_leaves_is_lost_and_a_merchant_is_not(build, wanted, way):
    blue = [build(name="leaver", course=6, speed=20 * (way == "edge")), build()]
    events = [happens("blue", "leaver", withdraw=True)] * (way == "withdrawal")
    doctrines = {"blue": script(JUMP)} if way == "jump" else {}
    written = scenario(blue, gunship(at=(90, 90)), turns=3, table=TABLE, events=events)
    fought = fight(written, n=3, **doctrines)
    assert (fought.verdict()[:2], fought.mean("blue.escaped")) == (wanted, 1)
    assert fight(written, OLD, n=3, **doctrines).verdict()[:2] == DRAWN


def test_a_merchant_is_lost_when_it_is_destroyed():
    blue = [merchant(name="doomed"), merchant()]
    assert verdict(blue, None, happens("blue", "doomed")) == RED_WINS


@pytest.mark.parametrize(("course", "wanted"), [(6, DRAWN), (9, RED_WINS)])
def test_a_warship_that_leaves_by_its_goal_is_not_lost(course, wanted):
    """Neither side makes its exit, so no goal decides. Blue has ships to spare."""
    ships = [gunship(course=course, speed=20), gunship(count=2)]
    blue = {"ships": ships, "goal": {"exit": "south", "ships": 2}}
    assert verdict(blue, {"ships": [gunship(at=(90, 90))], "goal": {"exit": "north"}}) == wanted


@pytest.mark.parametrize(
    ("systems", "keys", "repairable", "for_good"),
    [
        (["c-battery"], {}, DRAWN, DRAWN),
        ([], {}, RED_WINS, RED_WINS),
        (["pdaf", "adaf"], {}, RED_WINS, RED_WINS),
        (["c-battery"], {"lost": ["c-battery"]}, DRAWN, RED_WINS),
        (["c-battery", "c-battery"], {"lost": ["c-battery"]}, DRAWN, DRAWN),
        (["c-battery"], {"lost": ["fire-control"] * 2}, DRAWN, RED_WINS),
        (["c-battery"], {"lost": ["fire-control", "drive", "drive"]}, DRAWN, DRAWN),
        (["c-battery"], {"lost": ["c-battery"], "kind": "station", "thrust": 0}, DRAWN, RED_WINS),
        ([], {"kind": "merchant"}, DRAWN, DRAWN),
        (["missile"], {"lost": ["fire-control"] * 2}, DRAWN, DRAWN),
        (["missile"], {"lost": ["missile"]}, DRAWN, RED_WINS),
        (["fighter-bay"], {"lost": ["fire-control"] * 2}, DRAWN, DRAWN),
        (["fighter-bay"], {"lost": ["fighter-bay"]}, RED_WINS, RED_WINS),
        ([fit("fighter-bay", fighters="interceptor")], {}, RED_WINS, RED_WINS),
    ],
)
def test_what_a_ship_can_fight_with(systems, keys, repairable, for_good):
    blue, idle = ship(*systems, **keys), script("def repair(view, ship): pass")
    assert verdict(blue, blue=idle) == repairable
    for changes in (NO_REPAIRS, {"repair.chance": 0}):
        assert verdict(blue, changes=changes, blue=idle) == for_good
    assert verdict(blue, changes=OLD, blue=idle) == DRAWN


def test_a_gun_that_is_spent_or_burnt_out_is_past_repair():
    target = hulk("c-battery", at=(0, 6))
    assert verdict(ship("submunition"), target) == RED_WINS
    burns = {"weapons.c-battery.damage.burn_out": 1}
    assert verdict(gunship(at=(0, 0)), target, changes=burns) == RED_WINS
    assert verdict(gunship(at=(0, 0)), target) == DRAWN


@pytest.mark.parametrize(("turns", "wanted"), [(2, DRAWN), (3, RED_WINS)])
def test_a_missile_ship_is_armed_until_its_last_missile_has_run_its_course(turns, wanted):
    assert verdict(ship("missile"), turns=turns, blue=script(LAUNCH)) == wanted


@pytest.mark.parametrize(
    ("systems", "lost", "wanted"),
    [
        (["salvo-launcher", fit("magazine", size=4)], [], DRAWN),
        (["salvo-launcher", fit("magazine", size=3)], [], RED_WINS),
        (["salvo-launcher", fit("magazine", size=4)], ["magazine"], RED_WINS),
        (["salvo-launcher", fit("magazine", size=4)], ["fire-control"], RED_WINS),
        (["salvo-rack"], [], RED_WINS),
        (["scattergun"], ["fire-control"], DRAWN),
    ],
)
def test_fleet_book_arms_after_three_salvos(systems, lost, wanted):
    blue, changes = book_ship(*systems, lost=lost), {"repair.chance": 0}
    assert verdict(blue, rules="fleet-book", changes=changes, blue=script(LAUNCH)) == wanted


def test_a_carrier_is_armed_while_it_has_fighters():
    """Its group strikes on turns 1 to 3 and lands on turn 4."""
    carrier, target = ship("fighter-bay"), hulk("c-battery", "pdaf", at=(0, 13))
    harmless = {"weapons.pdaf.against_fighters.damage": {"score": 0}}
    harmless |= {"weapons.c-battery.against_fighters.damage": {"score": 0}}
    deadly = harmless | {"weapons.pdaf.against_fighters.damage": {"score": 6}}
    for turns in (2, 3, 4):
        assert verdict(carrier, target, turns=turns, changes=harmless) == DRAWN
    assert verdict(carrier, target, turns=1, changes=deadly) == RED_WINS
    assert verdict(carrier, target, turns=4, changes=harmless | {"fighters.rearm": [0]}) == RED_WINS


@pytest.mark.parametrize(("turns", "wanted"), [(2, DRAWN), (3, RED_WINS)])
def test_a_group_with_no_bay_counts_until_it_is_spent(turns, wanted):
    changes = {"hull.thresholds": 1, "repair.chance": 0}
    blow = happens("blue", "carrier", turn=2, damage=5)
    carrier, target = ship("fighter-bay", name="carrier"), hulk("needle-beam", at=(0, 13))
    assert verdict(carrier, target, blow, turns=turns, changes=changes) == wanted


@pytest.mark.parametrize(
    ("goal", "wanted"),
    [
        ({}, RED_WINS),
        ({"destroy": "foe"}, RED_WINS),
        ({"hold_out": True}, ("blue", Reason.HELD_OUT)),
        ({"protect": "ward"}, ("blue", Reason.HELD_OUT)),
        ({"points": True}, (None, Reason.POINTS)),
    ],
)
def test_a_goal_comes_before_losses(goal, wanted):
    blue = {"ships": [gunship(course=6, speed=20), gunship(name="ward")], "goal": goal}
    assert verdict(blue, gunship(at=(90, 90), name="foe")) == wanted


def test_a_ship_still_to_come_is_not_lost():
    blue, red = [gunship(), gunship(arrives=3)], [gunship(at=(90, 90))]
    assert verdict(*({"ships": ships, "goal": {"hold_out": 2}} for ships in (blue, red))) == DRAWN


@pytest.mark.parametrize("way", ["edge", "jump", "withdrawal"])
@pytest.mark.parametrize("build", [gunship, merchant])
def test_a_protected_ship_that_leaves_fails_its_side(build, way):
    ships = [build(name="ward", course=6, speed=20 * (way == "edge")), gunship()]
    events = [happens("blue", "ward", withdraw=True)] * (way == "withdrawal")
    doctrines = {"blue": script(JUMP)} if way == "jump" else {}
    battle = {"ships": ships, "goal": {"protect": "ward"}}, None, *events
    assert verdict(*battle, **doctrines) == ("red", Reason.TARGET_FLED)
    old = {"victory.protected_must_stay": False}
    assert verdict(*battle, changes=old, **doctrines) == ("blue", Reason.HELD_OUT)


@pytest.mark.parametrize(
    ("course", "wanted"), [(6, ("blue", Reason.EXIT)), (9, ("red", Reason.TARGET_FLED))]
)
def test_a_protected_ship_may_leave_by_its_sides_exit(course, wanted):
    """The ward leaves on turn 1, and its escorts to the south on turn 3."""
    ships = [gunship(name="ward", course=course, speed=20), gunship(course=6, speed=4, count=2)]
    goal = {"protect": "ward", "exit": "south", "ships": 2}
    assert verdict({"ships": ships, "goal": goal}) == wanted


def test_the_hunter_wins_when_its_prey_flies_off_the_table():
    result = ftsim.run(CASES / "protected-ship-flees.toml", n=20, jobs=1)
    assert result.sides["hunter"].won_by == {"target-fled": 20}


def test_a_rout_is_no_draw():
    """Without the rule, an unarmed Courier that is still about saves a third of the battles."""
    new, old = (ftsim.run(CASES / "rout.toml", set=rule, n=300, jobs=1) for rule in ({}, OLD))
    assert old.draws > 50
    assert new.sides["blue"].wins >= 294
