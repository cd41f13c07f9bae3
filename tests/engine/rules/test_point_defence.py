"""Ships firing at fighters and missiles. Blue attacks, and red defends."""

import pytest

from tests.engine.battles import about, book_ship, fight, fit, group, hulk, logged, scenario, ship

STANDARD = "standard fighters"


def missile_kills(*defenders, rules="ft2"):
    written = scenario(ship("missile", at=(0, -15)), list(defenders), rules)
    fought = fight(written)
    kills = fought.tally("blue", "missile", "shot_down")
    assert fought.tally("blue", "missile", "struck") == pytest.approx(1 - kills)
    return kills


def fighter_kills(*defenders, rules="ft2", type_="standard"):
    attackers = group((0, -10), type=type_, book=rules == "fleet-book")
    fought = fight(scenario(attackers, list(defenders), rules))
    return fought.tally("blue", f"{type_} fighters", "shot_down")


@pytest.mark.parametrize(
    ("rules", "defence", "chance"),
    [
        ("ft2", "pdaf", 1 / 6),
        ("ft2", fit("pdaf", count=3), 1 - (5 / 6) ** 3),
        ("ft2", "c-battery", 1 / 6),
        ("ft2", "scattergun", 0),
        ("ft2", "b-battery", 0),
        ("ft3-alt", "pdaf", 1 / 6),
        ("ft3-alt", "c-battery", 0.3),
    ],
)
def test_one_ship_against_a_missile(rules, defence, chance):
    assert missile_kills(hulk(defence), rules=rules) == about(chance)


@pytest.mark.parametrize(
    ("defence", "apart", "chance"), [("adaf", 6, 1 / 6), ("adaf", 6.01, 0), ("pdaf", 1, 0)]
)
def test_only_an_adaf_covers_a_friend_and_only_within_six(defence, apart, chance):
    """The escort is behind its friend, so the missile itself is out of its range."""
    assert missile_kills(hulk(), hulk(defence, at=(0, apart))) == about(chance)


def test_an_adaf_fires_at_a_group_that_passes_within_six():
    """The group stops at (0, -3), 6 from the escort, which is 6.7 from the group's target."""
    for x, kills in ((6, 4 / 6), (6.01, 0)):
        blue = group((0, -3))
        fought = fight(scenario(blue, [hulk(), hulk("adaf", at=(x, -3))]))
        assert fought.tally("blue", STANDARD, "shot_down") == about(kills, 0.8)


@pytest.mark.parametrize(
    ("rules", "defence", "type_", "kills"),
    [
        ("ft2", "pdaf", "standard", 4 / 6),
        ("ft2", "pdaf", "heavy", 3 / 6),
        ("ft2", "c-battery", "standard", 2 / 6),
        ("ft2", "scattergun", "standard", 3.5),
        ("ft2", "scattergun", "heavy", 1.5),
        ("ft3-alt", "c-battery", "standard", 0.4),
        ("fleet-book", "pds", "standard", 0.8),
        ("fleet-book", fit("beam", 1), "standard", 0.4),
        ("fleet-book", fit("k-gun", 1), "standard", 2 / 6),
        ("fleet-book", "scattergun", "heavy", 2),
    ],
)
def test_one_ship_against_fighters(rules, defence, type_, kills):
    defender = book_ship(defence) if rules == "fleet-book" else hulk(defence)
    spread = 1.7 if defence == "scattergun" else 1.1
    assert fighter_kills(defender, rules=rules, type_=type_) == about(kills, spread)


def test_only_the_survivors_strike():
    fought = fight(scenario(group((0, -10)), hulk(fit("pdaf", count=3))))
    assert fought.mean("red.hull_lost") == about((6 - 3 * 4 / 6) * 4 / 6, 1.8)


def test_a_c_battery_fires_at_fighters_or_at_ships_but_not_both():
    source = """
    def defend(view, ship):
        defend_against(view, ship, ship.defences[0], view.enemy_flights[0])
    """
    written = scenario(hulk("c-battery"), group((0, -10)) | {"ships": [hulk(at=(0, 9))]})
    for doctrine, phase in ((source, "point-defence"), (None, "fire")):
        [shot] = logged(written, "fires", doctrine=doctrine, side="blue")
        assert shot["phase"] == phase


def test_a_c_battery_needs_a_fire_control_and_a_pdaf_does_not():
    blind = {"mass": 18, "lost": ["fire-control"]}
    assert fighter_kills(ship("c-battery", **blind)) == 0
    assert fighter_kills(ship("pdaf", **blind)) == about(4 / 6, 0.8)


def station(*systems, **keys):
    return hulk(*systems, kind="station", thrust=0, **keys)


@pytest.mark.parametrize(
    ("rules", "defender", "changes", "chance"),
    [
        ("ft3-alt", station("a-battery"), {}, 0.3),
        ("ft3-alt", station("a-battery"), {"switches.station_bonus_on_flak": True}, 0.4),
        ("ft3-alt", station("c-battery"), {}, 0.2),
        ("ft3-alt", station("a-battery", course=6), {}, 0),
        ("ft3-alt", hulk("a-battery"), {}, 0),
        ("ft2", station("a-battery"), {}, 0),
    ],
)
def test_a_stations_battery_against_fighters_at_thirty(rules, defender, changes, chance):
    fought = fight(scenario(group((0, 42)), defender, rules), changes)
    assert fought.tally("blue", STANDARD, "shot_down") == about(chance)


def test_a_stations_battery_against_a_missile():
    """The launcher runs on past the station, which leaves the gun only the missile, at 50 - 30."""
    launcher = ship("missile", at=(0, 15), course=6, speed=30)
    fought = fight(scenario(launcher, station("a-battery"), "ft3-alt"))
    assert fought.tally("blue", "missile", "shot_down") == about(0.2)


def test_flak_takes_a_fire_control():
    blue = group((0, 42)) | {"ships": [hulk(at=(20, 0))]}
    guns = fit("a-battery", arcs=["fore"]), fit("a-battery", arcs=["starboard"])
    for mass, phases in ((18, ["point-defence"]), (20, ["point-defence", "fire"])):
        shots = logged(scenario(blue, station(*guns, mass=mass), "ft3-alt"), "fires")
        assert [shot["phase"] for shot in shots] == phases


@pytest.mark.parametrize(
    ("systems", "apart", "kills"),
    [(("pds", "adfc"), 6, 0.8), (("pds", "adfc"), 6.01, 0), (("pds",), 3, 0)],
)
def test_an_adfc_lends_its_pds_to_a_friend_within_six(systems, apart, kills):
    escort = book_ship(*systems, at=(0, apart))
    assert fighter_kills(book_ship(), escort, rules="fleet-book") == about(kills, 1.1)


def test_a_scattergun_that_rolls_one_hits_the_friend_it_covers():
    written = scenario(
        book_ship("missile", at=(0, -15)),
        [book_ship(), book_ship("scattergun", at=(0, 4))],
        "fleet-book",
    )
    fought = fight(written)
    from_friend = fought.mean("red.hull_lost") - fought.tally("blue", "missile", "damage")
    assert from_friend == about(1 / 6)
