"""JSON from the ship builder."""

import json

import pytest
from hypothesis import HealthCheck, given, settings

from ftsim.errors import InputError
from ftsim.model.rules.stacking import load_rules
from ftsim.model.scenario.changes import changes_of
from ftsim.model.scenario.loading import load_setup
from ftsim.model.ships.catalogue import read_designs
from ftsim.model.ships.shipyard import build
from tests.model.mangling import count, mangled, some_accepted

RULES = load_rules("fleet-book")

# Mass 60, hull 26, armour 4, drive 24, FTL 12, screen 9, fire control 4, beam 18, PDS 3,
# launcher 9, magazine 12 and hangar 27 make 208 points.
HERON = {
    "name": "Heron",
    "class": "Cruiser",
    "mass": 60,
    "points": 1,
    "orientation": "alpha",
    "hull": {"points": 13, "rows": 4, "stealth": "0", "streamlining": "none"},
    "armour": [[2, 0]],
    "systems": [
        {"name": "drive", "thrust": 4, "advanced": False, "id": "d"},
        {"name": "ftl"},
        {"name": "screen", "x": 3, "y": 4},
        {"name": "fireControl"},
        {"name": "magazine", "id": "m", "capacity": 2},
        {"name": "hangar", "id": "h"},
    ],
    "weapons": [{"name": "beam", "class": 3, "leftArc": "AP", "numArcs": 3}, {"name": "pds"}],
    "ordnance": [{"name": "salvoLauncher", "leftArc": "FP", "numArcs": 3, "magazine": "m"}],
    "fighters": [{"type": "attack", "mods": ["longRange"], "hangar": "h", "number": 6}],
    "extras": {},
}


def heron(**changes):
    return HERON | changes


def with_item(key, **item):
    return heron(**{key: [*HERON[key], item]})


def bare(**keys):
    return {"name": "Heron", "mass": 60, "hull": {"points": 6}} | keys


def gun(class_, left, number):
    return {"class": class_, "leftArc": left, "numArcs": number}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (path := tmp_path / "ships.json").write_text(json.dumps(content))
        return read_designs(path)

    return read


@pytest.fixture
def built(read):
    return lambda ship: build("Heron", read(ship).designs["Heron"], RULES)


def mounts(ship, label):
    return [mount for mount in ship.mounts if mount.label == label]


def test_a_ship_is_priced_afresh(built):
    ship = built(HERON)
    assert (ship.price.points, ship.price.points_with_fighters) == (208, 208 + 18 + 6 + 6)
    assert (ship.rows, ship.armour_boxes, ship.parties) == ((4, 3, 3, 3), 2, 3)
    assert ship.price.legal
    assert not ship.design.notes


@pytest.mark.parametrize(
    ("left", "arcs"),
    [
        ("FP", {"fore-port", "fore", "fore-starboard"}),
        ("AP", {"aft-port", "fore-port", "fore"}),
        ("F", {"fore", "fore-starboard", "aft-starboard"}),
    ],
)
def test_arcs_run_clockwise_from_the_leftmost(built, left, arcs):
    ship = built(with_item("weapons", name="torpedoPulse", leftArc=left, numArcs=3))
    assert set(mounts(ship, "pulse-torpedo")[0].arcs) == arcs


@pytest.mark.parametrize(
    ("weapon", "arcs", "is_noted"),
    [
        ({"name": "submunition", "leftArc": "FP", "numArcs": 3}, "F", True),
        ({"name": "submunition", "leftArc": "F", "numArcs": 3}, "FS", True),
        ({"name": "submunition", "leftArc": "AP", "numArcs": 3}, "FP", True),
        ({"name": "submunition", "leftArc": "AS", "numArcs": 6}, "F", True),
        ({"name": "submunition", "leftArc": "AS", "numArcs": 1}, "AS", False),
        ({"name": "needle", **gun(1, "F", 2)}, "F", True),
        ({"name": "needle", **gun(1, "FP", 2)}, "F", True),
        ({"name": "needle", **gun(1, "AS", 2)}, "AS", True),
        ({"name": "needle", **gun(1, "A", 2)}, "AP", True),
        ({"name": "needle", **gun(1, "AP", 3)}, "FP", True),
        ({"name": "beam", **gun(1, "F", 2)}, "F FS AS A AP FP", False),
        ({"name": "beam", **gun(2, "F", 4)}, "F FS AS", True),
        ({"name": "beam", **gun(2, "AP", 5)}, "F AP FP", True),
        ({"name": "beam", **gun(2, "AP", 6)}, "F FS AS A AP FP", False),
        ({"name": "beam", **gun(3, "AP", 5)}, "F FS AS AP FP", False),
        ({"name": "kgun", **gun(1, "F", 1)}, "F FS AS A AP FP", False),
        ({"name": "kgun", **gun(2, "FP", 2)}, "F FP", False),
        ({"name": "kgun", **gun(2, "FP", 3)}, "F FP", True),
        ({"name": "kgun", **gun(4, "F", 6)}, "F", True),
        ({"name": "torpedoPulse", "leftArc": "FP", "numArcs": 6}, "F FS FP", True),
        ({"name": "mkp", "arc": "FS"}, "FS", False),
        ({"name": "mkp"}, "F", False),
        ({"name": "salvo"}, "F FS FP", False),
        ({"name": "salvo", "leftArc": "F", "numArcs": 6}, "F FS AS", False),
    ],
)
def test_arcs_are_the_builders_as_far_as_the_fleet_book_allows(built, weapon, arcs, is_noted):
    ship = built(bare(weapons=[weapon]))
    initials = ["".join(word[0] for word in arc.split("-")) for arc in ship.mounts[0].arcs]
    assert " ".join(initials).upper() == arcs
    assert ship.price.legal
    assert any("is played as" in note for note in ship.design.notes) == is_noted


@pytest.mark.parametrize(
    ("advanced", "weapon", "group", "flown"),
    [
        (True, "scatterGun", {}, "kravak"),
        (True, "mkp", {"mods": ["heavy"]}, "kravak+heavy"),
        (True, "mkp", {"type": "attack"}, "attack"),
        (True, "pds", {}, "standard"),
        (False, "scatterGun", {}, "standard"),
    ],
)
def test_kravak_fighters_go_with_an_advanced_drive_and_kravak_guns(
    built, advanced, weapon, group, flown
):
    systems = [{"name": "drive", "thrust": 4, "advanced": advanced}, {"name": "hangar"}]
    ship = built(bare(systems=systems, weapons=[{"name": weapon}], fighters=[group]))
    assert mounts(ship, "hangar")[0].fighter.name == flown
    assert bool(ship.design.notes) == (flown == "attack")


@pytest.mark.parametrize(
    ("systems", "kind"),
    [
        ([], "station"),
        ([{"name": "drive", "thrust": 0}], "station"),
        ([{"name": "drive", "thrust": 1}], "warship"),
        ([{"name": "ftl"}], "warship"),
    ],
)
def test_a_ship_that_can_neither_thrust_nor_jump_is_a_station(built, systems, kind):
    assert built(bare(systems=systems)).design.kind == kind


def test_a_launcher_takes_its_range_from_its_own_magazine(built):
    ship = with_item("systems", name="magazine", id="far", capacity=3, modifier="er")
    ship["ordnance"] = [*HERON["ordnance"], {"name": "salvoLauncher", "magazine": "far"}]
    ship = built(ship)
    for kind, salvos in (("", 2), ("er-", 3)):
        (launcher,), (store,) = (mounts(ship, kind + s) for s in ("salvo-launcher", "magazine"))
        assert (launcher.feed, store.size) == (store.feed, salvos)


def test_a_hangar_without_a_group_is_empty(built):
    ship = built(with_item("systems", name="hangar", id="spare"))
    assert [hangar.size for hangar in mounts(ship, "hangar")] == [6, 0]


@pytest.mark.parametrize(
    ("bay", "mass", "points"),
    [
        ({"type": "cargo", "capacity": 5}, 5, 0),
        ({"type": "passenger", "capacity": 9}, 3, 0),
        ({"type": "troop", "capacity": 9}, 3, 0),
        ({"type": "troop", "capacity": 9, "ratio": 1}, 9, 0),
        ({"type": "boat", "capacity": 4}, 6, 18),
        ({"type": "cargo", "capacity": 2.5}, 3, 0),
        ({"type": "cargo", "capacity": 3, "ratio": 0.3334}, 2, 0),
        ({}, 1, 0),
    ],
)
def test_bays(built, bay, mass, points):
    bare, price = built(HERON).price, built(with_item("systems", name="bay", **bay)).price
    assert (price.fitted_mass - bare.fitted_mass, price.points - bare.points) == (mass, points)


def test_other_ways_to_save_the_same_ship(built):
    assert built(heron(mass="60", armour=[2], notes=None, uuid="u")).design == built(HERON).design


def test_screen_levels_add_and_civilians_have_less_crew(built):
    assert built(with_item("systems", name="screen", level=2)).design.screens == 3
    assert built(heron(civilian=True)).parties == 2


@pytest.mark.parametrize(
    ("ship", "note"),
    [
        (heron(hull={"points": 15, "rows": 3}), "has 3 rows"),
        (heron(ordnance=[{"name": "missile"}]), "More Thrust"),
        (heron(ordnance=[{"name": "salvoLauncher"}]), "linked to no magazine"),
        (heron(motto="Onward"), '"motto" is not read'),
        (with_item("weapons", name="beam", **gun(3, "A", 1)), "only the aft arc"),
        (with_item("weapons", name="beam", **gun(2, "AP", 2)), "2 by the Fleet Book and 1 in"),
        (heron(hull={"points": 9, "streamlining": "partial"}), "6 by the Fleet Book and 3 in"),
        (heron(hull={"points": 9, "streamlining": "full"}), "12 by the Fleet Book and 6 in"),
        (with_item("systems", name="screen") | {"mass": 66}, "7 by the Fleet Book and 6 in"),
        (bare(mass=9, systems=[{"name": "drive", "thrust": 1}]), "1 by the Fleet Book and 0 in"),
    ],
)
def test_what_is_played_otherwise_is_noted(built, ship, note):
    (found,) = built(ship).design.notes
    assert note in found


@pytest.mark.parametrize(
    ("ship", "named"),
    [
        (with_item("weapons", name="graser", leftArc="F", numArcs=1, heavy=True), "graser"),
        (with_item("weapons", name="spinalBeam", range="long"), "spinalBeam"),
        (with_item("systems", name="decoy", type="capital", level=0), "decoy"),
        (with_item("systems", name="turret", weapons=["a"], size=2), "turret"),
        (with_item("systems", name="fireControl", advanced=True), "fireControl (advanced)"),
        (with_item("systems", name="screen", area=True), "screen (area)"),
        (with_item("systems", name="hangar", isRack=True), "hangar (isRack)"),
        (with_item("ordnance", name="salvo", modifier="twostage"), "salvo (twostage)"),
        (with_item("fighters", type="standard"), "group without a hangar"),
        (heron(fighters=[{"type": "plasma", "mods": ["robot"]}]), "(plasma), fighters (robot)"),
        (heron(fighters=[{"type": "standard", "skill": "ace"}]), "fighters (ace)"),
        (heron(armour=[[0, 2]]), "regenerating armour"),
        (heron(hull={"points": 15, "stealth": "1"}), "stealth"),
        (heron(orientation="beta"), "beta orientation"),
        (heron(flawed=True), "flawed"),
    ],
)
def test_an_unsupported_ship_is_refused_by_name_and_the_rest_stay(read, ship, named):
    file = read({"name": "Fleet", "ships": [HERON, ship | {"name": "Odd"}]})
    assert list(file.designs) == ["Heron"]
    assert named in file.refused["Odd"]


@pytest.mark.parametrize(
    ("item", "points"),
    [
        ({"name": "mineLayer"}, 10),
        ({"name": "mineLayer", "capacity": 5}, 16),
        ({"name": "mineSweeper"}, 15),
    ],
)
def test_minelayers_and_sweepers_cost_what_the_builder_charges(built, item, points):
    assert built(with_item("systems", **item)).price.points - built(HERON).price.points == points


def test_repeated_ships_share_a_name_only_if_they_are_alike(read):
    file = read({"name": "First", "ships": [HERON, heron(mass=61), HERON]})
    assert file.fleets == {"First": ("Heron", "Heron (2)", "Heron")}


@pytest.mark.parametrize(
    ("ship", "message"),
    [
        (heron(mass="big"), "mass: must be a whole number"),
        (heron(mass=None), "mass: is missing"),
        (heron(name=7), "name: must be text"),
        (heron(wepons=[]), 'Did you mean "weapons"'),
        (with_item("weapons", name="kgun", leftArc="F", numArcs=1), "[2].class: is missing"),
        (with_item("weapons", name="beam", **gun(7, "F", 1)), "[2].class: beam needs a class"),
        (with_item("weapons", name="needle", leftArc="X", numArcs=1), "leftArc: no choice"),
        (with_item("systems", name="magazine", capacity=1.5), "capacity: must be a whole"),
        ("Heron", "must be a table"),
    ],
)
@pytest.mark.parametrize("is_fleet", [True, False])
def test_a_wrong_ship_is_refused_alone(read, ship, message, is_fleet):
    file = read({"ships": [HERON, ship]} if is_fleet else [HERON, ship])
    (reason,) = file.refused.values()
    assert list(file.designs) == ["Heron"]
    assert f"ships.json: {'ships' * is_fleet}[1]" in reason
    assert message in reason


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"ships": []}, "holds 0 ships"),
        ({"ships": [{}] * 1001}, "holds 1,001 ships"),
        ({"fleet": []}, "neither a ship"),
        (7, "must be a table"),
    ],
)
def test_a_malformed_file_is_an_error(read, content, message):
    with pytest.raises(InputError, match=f"ships.json: .*{message}"):
        read(content)


def test_a_scenario_takes_ships_and_whole_fleets(read, tmp_path):
    odd = heron(name="Odd", flawed=True)
    read([{"name": "Home", "ships": [HERON, HERON]}, {"name": "Away", "ships": [odd]}])
    (path := tmp_path / "battle.toml").write_text("""
        rules = "fleet-book"
        design_files = ["ships.json"]
        sides.blue.ships = [{ design = "heron", at = [0, 40] }]
        sides.red.ships = [{ fleet = "ships.json", at = [0, 0] }]
    """)
    choice = "sides.red.ships[0].fleet_name"
    blue, red = load_setup(path, changes_of(settings={choice: "home"})).forces
    assert [(ship.name, ship.x) for ship in red.ships] == [("Heron 1", -1.5), ("Heron 2", 1.5)]
    assert (blue.points, red.points) == (238, 476)
    with pytest.raises(InputError, match=r"several fleets\. Choose from: Home, Away"):
        load_setup(path)
    with pytest.raises(InputError, match='"Odd" cannot be played: it needs continuum, since'):
        load_setup(path, changes_of(settings={choice: "away"}))


@some_accepted
@settings(
    max_examples=200, deadline=None, suppress_health_check=list(HealthCheck), derandomize=True
)
@given(ship=mangled(HERON, oddities=[None, 7, 12, "\ud83d"]))
def test_a_spoilt_ship_builds_or_is_refused_and_spares_its_fleet(read, built, ship):
    good = built(HERON).design
    file = read({"ships": [HERON, ship]})
    assert file.designs["Heron"] == good
    count(not file.refused)
    assert all(build(*entry, RULES).price.points > 0 for entry in file.designs.items())
    assert all("ships[1]" in why or "does not play" in why for why in file.refused.values())
