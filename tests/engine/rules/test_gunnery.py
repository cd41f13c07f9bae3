"""Ships firing at ships. A beam die averages 4/6, 3/6, 2/6 and 1/6 against each screen level."""

import math

import pytest

from ftsim.errors import DoctrineError
from tests.engine.battles import (
    TABLE,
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
from tests.engine.fleets import ARCS


def at_bearing(degrees, length=10):
    return length * math.sin(math.radians(degrees)), length * math.cos(math.radians(degrees))


def damage(gun, target, rules="ft2", changes=None, **side):
    written = scenario({"ships": [gun], **side}, target, rules)
    return fight(written, changes).mean("red.hull_lost")


@pytest.mark.parametrize(
    ("apart", "dice"), [(0, 3), (12, 3), (12.001, 2), (24, 2), (36, 1), (36.001, 0)]
)
def test_a_band_includes_its_upper_limit(apart, dice):
    assert damage(ship("a-battery"), hulk(at=(0, apart))) == about(dice * 4 / 6, 1.3)


@pytest.mark.parametrize(
    ("screens", "armour", "sixths"), [(1, 0, 3), (2, 0, 2), (3, 0, 1), (0, 2, 2), (3, 2, 1)]
)
def test_screens_and_armour_levels_add_up_to_three(screens, armour, sixths):
    target = hulk(at=(0, 9), screens=screens, armour=armour)
    assert damage(ship("a-battery"), target) == about(3 * sixths / 6, 1.3)


@pytest.mark.parametrize(
    ("rules", "degrees", "arcs"),
    [
        ("ft2", 44, ["fore"]),
        ("ft2", 45, ["fore", "starboard"]),
        ("ft2", 135, ["starboard"]),
        ("ft2", 136, []),
        ("ft2", -46, ["port"]),
        ("fleet-book", -30, ["fore", "fore-port"]),
        ("fleet-book", 31, ["fore-starboard"]),
        ("fleet-book", 90, ["fore-starboard", "aft-starboard"]),
        ("fleet-book", 180, []),
        ("fleet-book", 210, ["aft-port"]),
    ],
)
def test_the_arcs_that_bear(rules, degrees, arcs):
    make, gun = (book_ship, fit("beam", 2)) if rules == "fleet-book" else (ship, fit("b-battery"))
    target = make(at=at_bearing(degrees + 60))
    firers = {arc: make(gun | {"arcs": [arc]}, course=2) for arc in ARCS[rules]}
    assert [a for a in firers if logged(scenario(firers[a], target, rules), "fires")] == arcs


def test_a_station_fires_aft():
    station = ship(fit("b-battery", arcs=["aft"]), kind="station", thrust=0)
    assert damage(station, hulk(at=(0, -9))) == about(8 / 6, 1.1)


@pytest.mark.parametrize(("lost", "fired"), [(0, 3), (1, 1), (2, 0)])
def test_torpedoes_need_a_fire_control_of_their_own(lost, fired):
    firer = ship("b-battery", fit("pulse-torpedo", count=2), lost=["fire-control"] * lost)
    assert len(logged(scenario(firer, hulk(at=(0, 9))), "fires")) == fired


def book_shots(firer, changes=None, at=(0, 5)):
    shots = logged(scenario(firer, book_ship(at=at), "fleet-book"), "fires", changes)
    return sorted(shot["weapon"] for shot in shots)


def test_fleet_book_torpedoes_need_one_fire_control_between_them():
    arms = fit("beam", 1), fit("pulse-torpedo", count=2)
    everything = ["beam-1", "pulse-torpedo", "pulse-torpedo"]
    assert book_shots(book_ship(*arms)) == ["beam-1"]
    assert book_shots(book_ship(*arms[::-1])) == everything[1:]
    assert book_shots(book_ship(*arms, "fire-control")) == everything
    shared = {"weapons.pulse-torpedo.fire_control": "shared"}
    assert book_shots(book_ship(*arms), shared) == everything


def test_a_fleet_book_scattergun_needs_no_fire_control():
    blind = book_ship("scattergun", fit("beam", 1), lost=["fire-control"])
    assert book_shots(blind) == ["scattergun"]
    assert book_shots(blind, {"weapons.scattergun.fire_control": "shared"}) == []
    assert book_shots(book_ship("scattergun", "pulse-torpedo")) == ["pulse-torpedo", "scattergun"]


@pytest.mark.parametrize(
    ("keys", "changes", "fired"),
    [
        ({}, {}, ["scattergun"]),
        ({}, {"weapons.scattergun.fires_aft": False}, []),
        ({"kind": "station", "thrust": 0}, {}, ["beam-1", "scattergun"]),
        ({"kind": "station", "thrust": 0}, {"kinds.station.fires_aft": False}, ["scattergun"]),
    ],
)
def test_only_scatterguns_and_stations_fire_aft_in_the_fleet_book(keys, changes, fired):
    assert book_shots(book_ship(fit("beam", 1), "scattergun", **keys), changes, (0, -5)) == fired


SPLIT_FIRE = """
def fire(view, ship):
    for weapon, enemy in zip(ship.weapons, view.enemies):
        aim(view, weapon, enemy)
"""


def test_one_target_for_each_fire_control():
    firer = ship(fit("b-battery", count=3))
    shots = logged(scenario(firer, hulk(at=(0, 9), count=2)), "fires", doctrine=SPLIT_FIRE)
    assert [shot["target_id"] for shot in shots] == [1, 2]
    with pytest.raises(DoctrineError, match="more targets"):
        fight(scenario(firer, hulk(at=(0, 9), count=3)), n=1, blue=script(SPLIT_FIRE))


@pytest.mark.parametrize(
    ("orders", "keys", "complaint"),
    [
        ("aim(view, gun, enemy); aim(view, gun, enemy)", {}, "already used"),
        ("aim(view, gun, enemy)", {"lost": ["b-battery"]}, "lost, empty"),
        ("aim(view, gun, enemy)", {"course": 6}, "out of arc"),
        ("aim(view, gun, enemy)", {"at": (0, -16)}, "out of arc or range"),
        ("aim(view, gun, ship)", {}, "not an enemy"),
        ("aim(view, enemy.weapons[0], enemy)", {}, "does not have"),
        ("go_home(view)", {}, "another decision"),
    ],
)
def test_the_engine_refuses_an_illegal_shot(orders, keys, complaint):
    source = f"def fire(view, ship): gun, enemy = ship.weapons[0], view.enemies[0]; {orders}"
    written = scenario(ship("b-battery", **keys), hulk("c-battery", at=(0, 9)))
    with pytest.raises(DoctrineError, match=complaint):
        fight(written, n=1, blue=script(source))


def courier(**keys):
    return ship("c-battery", mass=2, **keys)


@pytest.mark.parametrize(
    ("changes", "wins", "both_die"),
    [({}, 3 / 8, 0), ({"fire.order": "simultaneous"}, 1 / 4, 1 / 4)],
)
def test_a_ship_killed_first_fires_back_only_when_fire_is_simultaneous(changes, wins, both_die):
    """Each kills on a half. In turn, the first wins 1/2 of the time and the second 1/4."""
    fought = fight(scenario(courier(), courier(at=(0, 9), course=6)), changes)
    assert (fought.wins("blue"), fought.wins("red")) == (about(wins), about(wins))
    assert (fought.column("blue.ships_lost") & fought.column("red.ships_lost")).mean() == about(
        both_die
    )


@pytest.mark.parametrize(
    ("rules", "changes", "extra", "first"),
    [
        ("ft2", {}, {}, 0),
        ("ft3-alt", {}, {}, 0),
        ("ft2", {}, {"arrives": 2}, 1 / 2),
        ("ft2", {}, {"speed": 200}, 1 / 2),  # it has left the table by then
        ("ft2", {"fire.first": "die"}, {}, 1 / 2),
        ("fleet-book", {}, {}, 1 / 2),
        ("fleet-book", {"fire.first": "most-ships"}, {}, 0),
    ],
)
def test_who_fires_first_when_red_has_one_ship_more(rules, changes, extra, first):
    """The first of the two gunships to fire destroys the other."""
    make = book_ship if rules == "fleet-book" else ship
    deadly = {"weapons.gun": {"range": 9, "damage": {"score": 999}}}
    red = [make("gun", at=(0, 9), course=6), make(at=(99, 99), **extra)]
    written = scenario(make("gun"), red, rules, turns=2, table=TABLE)
    assert fight(written, deadly | changes).mean("red.ships_lost") == about(first)


@pytest.mark.parametrize(
    ("changes", "wanted"),
    [({}, {(1, 4, 2, 5, 3)}), ({"fire.first": "die"}, {(1, 4, 2, 5, 3), (4, 1, 5, 2, 3)})],
)
def test_sides_alternate_and_a_ship_with_no_shot_keeps_its_sides_go(changes, wanted):
    blue = [hulk("c-battery", at=(0, -50)), hulk("c-battery", count=3)]
    written = scenario(blue, hulk("c-battery", at=(0, 9), course=6, count=2))
    battles = replays(written, changes, n=20)
    assert {tuple(e["id"] for e in events(replay, "fires")) for replay in battles} == wanted


def test_the_most_urgent_ship_fires_first():
    written = scenario(ship("c-battery", count=3), hulk(at=(0, 9)))
    shots = logged(written, "fires", doctrine="def urgency(view, ship): return ship.id % 2")
    assert [shot["id"] for shot in shots] == [1, 0, 2]


def test_of_equally_near_enemies_drift_takes_the_first_listed():
    targets = [hulk(at=(5, 9 + 1e-7)), hulk(at=(-5, 9)), hulk(at=(0, -3))]
    [shot] = logged(scenario(ship("b-battery"), targets), "fires")
    assert shot["target_id"] == 1


@pytest.mark.parametrize(("rules", "wrecked"), [("ft2", 171 / 1296), ("ft3-alt", 0)])
def test_two_ones_wreck_an_aa_battery_for_good(rules, wrecked):
    fought = fight(scenario(hulk("aa-battery"), hulk(at=(0, 9)), rules, turns=2))
    assert 2 - fought.shots("blue", "aa-battery") == about(wrecked)


def test_a_submunition_pack_fires_once_and_ignores_screens():
    fought = fight(scenario(ship("submunition"), hulk(at=(0, 6), screens=3), turns=3))
    assert fought.shots("blue", "submunition") == 1
    assert fought.mean("red.hull_lost") == about(2, 1.3)


def test_armour_comes_off_a_railguns_damage_die():
    """3+ hits. Less 2, only a 6 doubles the class."""
    target = hulk(at=(0, 12), armour=2, screens=3)
    assert damage(ship(fit("railgun", 3)), target) == about(4 / 6 * 3 * 7 / 6, 2)


def test_a_needle_takes_the_named_system_for_good():
    source = "def fire(view, ship): aim(view, ship.weapons[0], view.enemies[0], 4)"
    written = scenario(ship("needle-beam"), ship("a-battery", "pdaf", at=(0, 9)), turns=60)
    [replay] = replays(written, blue=script(source))
    assert [lost["system"] for lost in events(replay, "loses")] == ["pdaf"]
    assert events(replay, "repairs") == events(replay, "damaged") == []


def test_a_needle_hits_on_a_six():
    """It names nothing, so it takes a station's first system: its only fire control."""
    station = ship("c-battery", at=(0, 9), course=6, kind="station", thrust=0, mass=10)
    written = scenario([hulk("needle-beam"), ship(at=(0, -99))], station)
    assert fight(written).shots("red", "c-battery") == about(5 / 6)


@pytest.mark.parametrize(
    ("firer", "target", "tech", "mean"),
    [
        ({}, {}, {}, 0.5 * 2.9),
        ({}, {"mass": 20}, {}, 0.4 * 2.9),
        ({}, {"mass": 10, "thrust": 8}, {}, 0.2 * 2.9),
        ({}, {"mass": 10, "thrust": 8, "lost": ["drive"]}, {}, 0.3 * 2.9),
        ({}, {"screens": 1, "armour": 1}, {}, 0.5 * 2.1),
        ({"kind": "station", "thrust": 0}, {}, {}, 0.6 * 2.9),
        ({}, {}, {"hit": 20}, 0.7 * 2.9),
        ({}, {}, {"damage": -2}, 0.5 * 2.5),
    ],
)
def test_bells_modifiers(firer, target, tech, mean):
    """An A battery at 20 hits half the time, for 2, 2, 2, 3, 3, 3, 3, 3, 4 or 4."""
    dealt = damage(ship("a-battery", **firer), hulk(at=(0, 20), **target), "ft3-alt", tech=tech)
    assert dealt == about(mean, 1.6)


def test_at_no_chance_there_is_no_shot():
    assert not logged(scenario(ship("c-battery"), ship(at=(0, 36), mass=4), "ft3-alt"), "fires")


@pytest.mark.parametrize(
    ("gun", "armour", "on_hull"),
    [
        (fit("beam", 1), 0, 4 / 5),
        (fit("beam", 1), 99, 2 / 15),
        (fit("beam", 1), 1, 1 / 6 + 2 / 15),
        (fit("pulse-torpedo"), 99, 5 / 6 * (0 + 1 + 1 + 2 + 2 + 3) / 6),
        (fit("pulse-torpedo"), 1, 5 / 6 * 2.5),
        (fit("k-gun", 3), 99, 5 / 6 * 3.5),
        (fit("mkp"), 99, 4 / 6 * 3),
        (fit("needle-beam"), 99, 2 / 6),
    ],
)
def test_what_gets_past_armour_boxes(gun, armour, on_hull):
    target = book_ship(at=(0, 6), armour=armour)
    assert damage(book_ship(gun), target, "fleet-book") == about(on_hull, 2.2)


def test_armour_boxes_wear_away():
    fought = fight(
        scenario(book_ship(fit("beam", 3)), book_ship(at=(0, 6), armour=2), "fleet-book", 12)
    )
    assert fought.tally("blue", "beam-3", "damage") - fought.mean("red.hull_lost") == about(2, 0.1)
