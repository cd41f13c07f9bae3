"""Threshold checks and damage control, set off by a timed event of known size."""

from collections import Counter

import pytest

from ftsim.errors import DoctrineError
from tests.engine.battles import (
    about,
    book_ship,
    events,
    fight,
    fit,
    hulk,
    logged,
    replays,
    scenario,
    script,
    ship,
)

GUNS = fit("c-battery", count=10)
# So many fire controls that the guns are never left without one.
CONTROLS = fit("fire-control", count=60)


def struck(victim, damage, rules="ft2", turns=1):
    target = book_ship(at=(0, 9)) if rules == "fleet-book" else hulk(at=(0, 9))
    blow = {"turn": 1, "side": "blue", "damage": damage}
    return scenario(victim, target, rules, turns, events=[blow])


@pytest.mark.parametrize(
    ("rules", "keys", "damage", "checks"),
    [
        ("ft2", {"mass": 22}, 2, []),  # rows of 3, 4 and 4
        ("ft2", {"mass": 22}, 3, [6]),
        ("ft2", {"mass": 22}, 10, [6, 5]),
        ("ft2", {"mass": 22}, 11, []),
        ("ft2", {"mass": 22, "damage": 3}, 4, [5]),
        ("ft2", {"mass": 200}, 99, [6, 5, 4, 4, 4]),
        ("ft3-alt", {"mass": 48, "kind": "station", "thrust": 0}, 23, [6, 5]),
        ("fleet-book", {"hull": 15}, 3, []),  # rows of 4, 4, 4 and 3
        ("fleet-book", {"hull": 15}, 4, [6]),
        ("fleet-book", {"hull": 15}, 8, [4]),
        ("fleet-book", {"hull": 15, "damage": 4}, 8, [3]),
        ("fleet-book", {"hull": 15}, 12, [2]),
        ("fleet-book", {"hull": 15, "armour": 5}, 8, []),
        ("fleet-book", {"hull": 2}, 1, [6]),
    ],
)
def test_the_checks_that_one_attack_brings(rules, keys, damage, checks):
    found = logged(struck(ship(**keys), damage, rules), "threshold")
    assert [check["lost_on"] for check in found] == checks


def test_a_tech_level_can_add_a_row():
    written = struck({"ships": [ship(mass=18)], "tech": {"rows": 1}}, 6, "ft3-alt")
    assert [check["lost_on"] for check in logged(written, "threshold")] == [6, 5]


@pytest.mark.parametrize(("damage", "kept"), [(10, 5 / 6), (20, 5 / 9), (30, 5 / 18)])
def test_every_system_rolls_for_every_row(damage, kept):
    fought = fight(struck(ship(GUNS, CONTROLS, mass=80), damage), n=10_000)
    assert fought.shots("blue", "c-battery") == about(10 * kept, 1.6, 10_000)


def test_two_rows_at_once_are_one_harder_check_in_the_fleet_book():
    victim = book_ship(fit("beam", 1, count=10), CONTROLS, hull=40)
    fought = fight(struck(victim, 20, "fleet-book"), n=10_000)
    assert fought.shots("blue", "beam-1") == about(5, 1.6, 10_000)


def test_checks_wait_until_a_ship_has_finished_with_its_target():
    written = scenario(ship(fit("a-battery", count=6)), ship(at=(0, 9), mass=80, damage=9))
    kinds = [e["type"] for e in replays(written)[0].events if e["phase"] == "fire"]
    assert kinds[:8] == ["fires"] * 6 + ["damaged", "threshold"]


def test_a_drive_is_halved_and_then_stopped():
    written = struck(ship(mass=80, thrust=5), 30)
    thrusts = Counter(
        (len(events(replay, "loses", system="drive")), replay.frames[-1]["ships"][0]["thrust"])
        for replay in replays(written, {"repair.chance": 0}, n=40)
    )
    assert set(thrusts) == {(0, 5), (1, 2), (2, 0)}


def test_a_lost_generator_is_a_screen_level_less():
    fought = fight(scenario(ship("a-battery"), hulk(at=(0, 9), screens=2, lost=["screen"])))
    assert fought.mean("red.hull_lost") == about(3 * 3 / 6, 1.3)


def test_a_spare_generator_keeps_the_screens_up():
    target = book_ship(at=(0, 9), screens=3, lost=["screen"])
    fought = fight(scenario(book_ship(fit("beam", 1)), target, "fleet-book"))
    assert fought.mean("red.hull_lost") == about(7 / 15, 1)


def repairs_by(victim, rules="ft2", changes=None):
    far = book_ship(at=(0, 99)) if rules == "fleet-book" else ship(at=(0, 99))
    return fight(scenario(victim, far, rules), changes).tally("blue", 0, "repairs")


@pytest.mark.parametrize("parties", [0, 1, 2, 3, 4])
def test_each_party_repairs_on_a_six(parties):
    victim = ship(GUNS, fit("repair-party", count=parties), mass=4, lost=["c-battery"] * 2)
    assert repairs_by(victim) == about(1 - (5 / 6) ** parties)


def test_bells_station_has_one_more_party():
    station = ship(GUNS, kind="station", thrust=0, lost=["c-battery"])
    assert repairs_by(station, "ft3-alt") == about(1 - (5 / 6) ** 3)


@pytest.mark.parametrize(
    ("mass", "jobs", "sixths"), [(20, 1, 1), (40, 1, 2), (80, 1, 3), (80, 2, 4)]
)
def test_at_most_three_crew_parties_share_a_job(mass, jobs, sixths):
    victim = book_ship(fit("pds", count=2), mass=mass, hull=10, lost=["pds"] * jobs)
    assert repairs_by(victim, "fleet-book") == about(sixths / 6, 0.65)


@pytest.mark.parametrize(("damage", "parties"), [(4, 4), (5, 3), (14, 2), (18, 1)])
def test_crew_parties_go_with_their_hull_boxes(damage, parties):
    """Hull 19 and four crew factors put the marks on boxes 5, 10, 15 and 19."""
    by_event = struck(book_ship(mass=64, hull=19), damage, "fleet-book")
    at_start = scenario(book_ship(mass=64, hull=19, damage=damage), book_ship(), "fleet-book")
    for written in (by_event, at_start):
        assert replays(written)[0].frames[-1]["ships"][0]["parties"] == parties


@pytest.mark.parametrize(("lost_to", "there"), [("threshold-checks", 5 / 6), ("nothing", 1)])
def test_repair_parties_take_threshold_checks(lost_to, there):
    written = struck(ship(GUNS, mass=18, lost=["c-battery"]), 4)
    fought = fight(written, {"repair.parties_lost_to": lost_to})
    assert fought.tally("blue", 0, "repairs") == about(there / 6)


def test_the_order_of_repair():
    lost = ["ftl", "pdaf", "c-battery", "screen", "fire-control", "drive", "drive"]
    written = scenario(ship("pdaf", "c-battery", screens=1, lost=lost), ship(at=(0, 99)), turns=9)
    repaired = logged(written, "repairs", {"repair.chance": 1})
    assert [(e["turn"], e["system"]) for e in repaired] == list(enumerate(lost[::-1], start=1))


@pytest.mark.parametrize("is_for_good", [False, True])
def test_a_gun_that_is_lost_for_good_is_never_repaired(is_for_good):
    changes = {"repair.chance": 1, "weapons.c-battery.lost_for_good": is_for_good}
    by_a_check = struck(ship(fit("c-battery", count=60), mass=18), 5, turns=9)
    from_the_start = scenario(ship("c-battery", lost=["c-battery"]), ship(at=(0, 99)))
    for written in (by_a_check, from_the_start):
        repaired = [each["system"] for each in logged(written, "repairs", changes)]
        assert ("c-battery" in repaired) != is_for_good


def test_a_repaired_gun_fires_from_the_next_turn():
    written = scenario(ship("c-battery", lost=["c-battery"]), hulk(at=(0, 9)), turns=3)
    assert [shot["turn"] for shot in logged(written, "fires", {"repair.chance": 1})] == [2, 3]


@pytest.mark.parametrize(
    ("orders", "complaint"),
    [
        ("assign(view, ship.systems[0], 3)", "more repair parties"),
        ("assign(view, ship.systems[1], 1)", "not needed"),
        ("assign(view, ship.systems[0], 1); assign(view, ship.systems[0], 1)", "already ordered"),
    ],
)
def test_the_engine_refuses_an_illegal_repair(orders, complaint):
    written = scenario(ship(lost=["drive"]), ship(at=(0, 99)))
    with pytest.raises(DoctrineError, match=complaint):
        fight(written, {"repair.chance": 0}, n=1, blue=script(f"def repair(view, ship): {orders}"))
