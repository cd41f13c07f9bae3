"""Shipbuilding, against figures worked out by hand from the construction rules."""

from functools import cache

import pytest

from ftsim.errors import InputError
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import structure
from ftsim.model.rules.stacking import load_rules
from ftsim.model.scenario.changes import rule_settings
from ftsim.model.ships.design import Design
from ftsim.model.ships.shipyard import build

rules_named = cache(load_rules)
ARCS = ["fore", "port", "starboard", "aft"]


def built(rules="ft2", **design):
    return build("ship", structure(design, Design, Place("ship.toml")), rules_named(rules))


@pytest.mark.parametrize(
    ("mass", "rows", "fire_controls", "parties"),
    [
        (4, (1, 1), 1, 0),
        (18, (4, 5), 1, 1),
        (19, (3, 3, 4), 2, 2),
        (37, (4, 5, 5, 5), 3, 3),
        (101, (10, 10, 10, 10, 11), 3, 3),
        (200, (16, 16, 17, 17, 17, 17), 5, 3),
    ],
)
def test_mass_sets_the_hull(mass, rows, fire_controls, parties):
    ship = built(mass=mass)
    assert (ship.rows, ship.free_fire_controls, ship.parties) == (rows, fire_controls, parties)


def test_a_supership_pays_double_for_thrust():
    assert built(mass=120, thrust=2).price.points == 240 + 120 + 480


def test_a_station_pays_for_its_hull_and_a_fourth_arc():
    station = built(mass=40, kind="station", systems=[{"type": "a-battery", "arcs": ARCS}])
    assert (station.price.points, station.price.capacity) == (80 + 16, 20)
    assert station.price.legal


def test_bells_station_has_a_row_fewer_and_a_party_more():
    station = built("ft3-alt", mass=60, kind="station")
    assert (station.rows, station.parties) == ((10, 10, 10), 4)


@pytest.mark.parametrize(("gun", "masses"), [("c", [1, 1, 2]), ("b", [2, 3, 4]), ("a", [3, 4, 6])])
def test_bells_arcs_cost_mass(gun, masses):
    fits = [[{"type": f"{gun}-battery", "arcs": ARCS[:arcs]}] for arcs in (1, 2, 3)]
    assert [built("ft3-alt", mass=40, systems=fit).price.fitted_mass for fit in fits] == masses


@pytest.mark.parametrize(("mass", "weight"), [(20, 0), (21, 1), (37, 2), (149, 2), (150, 3)])
def test_bells_armour_weighs_more_on_larger_ships(mass, weight):
    assert built("ft3-alt", mass=mass, armour=1).price.fitted_mass == weight


def test_a_small_armoured_ship_pays_for_two_more_thrust_under_ft3_alt():
    assert built("ft3-alt", mass=16, thrust=4, armour=1).price.points == 40 + 16 + 24


@pytest.mark.parametrize(
    ("rules", "design", "fault"),
    [
        ("ft2", {"mass": 4, "systems": ["a-battery"]}, "carries 3 mass and has room for 2"),
        ("ft2", {"mass": 10, "thrust": 9}, "thrust is at most 8"),
        ("ft2", {"mass": 90, "screens": 4}, "at most level 3"),
        ("ft2", {"mass": 30, "systems": ["aa-battery"]}, "needs a capital ship"),
        ("ft2", {"mass": 30, "systems": ["fighter-bay"]}, "needs a capital ship"),
        ("ft2", {"mass": 30, "systems": [{"type": "b-battery", "arcs": "aft"}]}, "aft arc"),
        ("ft2", {"mass": 30, "systems": [{"type": "torpedo", "arcs": "port"}]}, "fore arc only"),
        ("ft2", {"mass": 60, "kind": "merchant", "systems": ["b-battery"]}, "a merchant carries"),
        ("ft2", {"mass": 10, "systems": [{"type": "repair-party", "count": 2}]}, "only double"),
        ("ft3-alt", {"mass": 8, "screens": 1}, "screens are at most"),
        ("ft3-alt", {"mass": 20, "armour": 1, "thrust": 8}, "thrust 6 at most"),
        ("fleet-book", {"mass": 100, "hull": 9}, "a tenth of the mass"),
        ("fleet-book", {"mass": 10, "hull": 10}, "carries 11 mass and has room for 10"),
        (
            "fleet-book",
            {"mass": 50, "hull": 9, "systems": [{"type": "beam", "class": 3, "arcs": "FP/FS"}]},
            "next to each other",
        ),
    ],
)
def test_an_illegal_design_says_why(rules, design, fault):
    (found,) = built(rules, **design).price.faults
    assert fault in found


def test_fleet_book_points_leave_the_fighters_out():
    hangar = {"type": "hangar", "fighters": "heavy + attack"}
    price = built("fleet-book", mass=50, hull=10, ftl=False, systems=[hangar]).price
    assert (price.points, price.points_with_fighters) == (50 + 20 + 27, 97 + 18 + 12 + 6)


def test_the_bill_lists_each_part_and_line():
    systems = [{"type": "a-battery", "arcs": "fore", "count": 2}, "pdaf"]
    items = built(mass=20, thrust=4, screens=1, systems=systems).price.items
    assert {item.name: (item.mass, item.points) for item in items} == {
        "hull": (0, 40),
        "ftl": (0, 20),
        "drive": (0, 40),
        "screens": (3, 25),
        "2 x a-battery (fore)": (6, 14),
        "pdaf": (1, 3),
    }


def test_crew_marks_are_spread_along_the_hull():
    assert built("fleet-book", mass=64, hull=19).crew_marks == (5, 10, 15, 19)


@pytest.mark.parametrize("arcs", [["Fore", " PORT"], ["F", "P"], "fore, port", "P/F"])
def test_arcs_are_read_as_people_type_them(arcs):
    (mount,) = built(mass=20, systems=[{"type": "B Battery", "arcs": arcs}]).mounts
    assert (mount.type, mount.arcs) == ("b-battery", ("fore", "port"))


@pytest.mark.parametrize("name", ["sensors", "ram", "Nova Cannon", "wave_gun", "cloak", "marines"])
def test_a_system_that_is_not_played_is_named_as_such(name):
    with pytest.raises(InputError, match=r"systems\[0\].type: ftsim does not play"):
        built(mass=50, systems=[name])


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ({"type": "a-batery"}, 'type: no system "a-batery" under ft2. Did you mean "a-battery"'),
        ({"type": "screen"}, "Give the design screens = 1"),
        ({"type": "a-battery", "arcs": ["for"]}, 'arcs: no arc "for".* Did you mean "fore"'),
        ({"type": "a-battery", "arcs": []}, "arcs: names no arc"),
        ({"type": "a-battery", "class": 2}, "class: a-battery has no class"),
        ({"type": "railgun"}, "class: railgun needs a class from 1 to 3"),
        ({"type": "fighter-bay", "size": 7}, "size: a bay holds at most 6"),
        ({"type": "fighter-bay", "fighters": "atack"}, 'Did you mean "attack"'),
        ({"type": "fighter-bay", "fighters": "attack+torpedo"}, "armed differently"),
    ],
)
def test_a_malformed_system_is_an_error(system, message):
    with pytest.raises(InputError, match=message):
        built(mass=50, systems=[system])


@pytest.mark.parametrize(
    ("rules", "design", "message"),
    [
        ("ft2", {"mass": 20, "hull": 8}, "hull: ft2 works out hull boxes from mass"),
        ("fleet-book", {"mass": 20}, "hull: is missing"),
        ("ft2", {"mass": 20, "kind": "station", "thrust": 2}, "thrust: a station has no drive"),
        ("ft2", {"mass": 20, "cloak": True}, "does not play cloak"),
        ("ft2", {"mass": 20, "systems": [{"type": "pdaf", "count": 300}] * 2}, "at most 500"),
    ],
)
def test_a_malformed_design_is_an_error(rules, design, message):
    with pytest.raises(InputError, match=message):
        built(rules, **design)


def test_a_mount_of_the_usual_class_is_as_one_that_names_it():
    rules = load_rules("fleet-book", rule_settings(["weapons.beam.usual_class=3"]))
    for beam in ("beam", {"type": "beam", "class": 3}):
        design = structure({"mass": 50, "hull": 15, "systems": [beam]}, Design, Place("ship.toml"))
        mount = build("ship", design, rules).mounts[0]
        assert (mount.class_, len(mount.arcs)) == (3, 3)
