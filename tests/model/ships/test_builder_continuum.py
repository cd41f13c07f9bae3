"""The ship builder's files under Continuum, and the Phalons' under the Fleet Book."""

import json

import pytest

import ftsim
from ftsim.errors import InputError


def arcs(left="FP", number=3, **keys):
    return {"leftArc": left, "numArcs": number, **keys}


def ship(*items, name="Heron", **keys):
    systems = [{"name": "drive", "thrust": 4}, {"name": "fireControl"}, *items]
    return {"name": name, "mass": 100, "hull": {"points": 20}, "systems": systems, **keys}


@pytest.fixture
def check(tmp_path):
    def checked(content, rules="continuum"):
        (path := tmp_path / "ships.json").write_text(json.dumps(content))
        return ftsim.check(path, rules=rules).files[0]

    return checked


@pytest.mark.parametrize(
    ("item", "label", "mass", "points"),
    [
        ({"name": "graser", **arcs("F", 2), "class": 3}, "graser-3", 10, 30),
        ({"name": "graser", **arcs(), "class": 2, "heavy": True}, "heavy-graser-2", 15, 45),
        (
            {"name": "graser", **arcs(), "class": 1, "heavy": True, "highIntensity": True},
            "heavy-graser-1-high-intensity",
            3,
            12,
        ),
        ({"name": "plasmaCannon", **arcs("F", 6), "class": 1}, "plasma-cannon-1", 2, 6),
        ({"name": "emp", **arcs(), "class": 4}, "emp-4", 12, 36),
        ({"name": "gatling", **arcs("F", 6)}, "gatling", 4, 16),
        ({"name": "meson", **arcs("F", 1)}, "meson", 2, 8),
        ({"name": "pulser", **arcs(), "range": "short"}, "pulser-short", 3, 15),
        ({"name": "pulser", **arcs(), "range": "undefined"}, "pulser-medium", 3, 15),
        ({"name": "gravitic", **arcs(), "class": 3}, "gravitic-3", 6, 18),
        ({"name": "fusion", **arcs(), "mode": "torpedo"}, "fusion-torpedo", 5, 15),
        ({"name": "needle", **arcs("F", 2), "class": 2}, "needle-beam-2", 6, 18),
        (
            {"name": "torpedoPulse", **arcs("F", 2), "modifier": "long"},
            "pulse-torpedo-long",
            10,
            30,
        ),
        ({"name": "kgun", **arcs("F", 1), "class": 5, "modifier": "short"}, "k-gun-5-short", 6, 24),
        ({"name": "beam", **arcs("AP", 2), "class": 2}, "beam-2", 1, 3),
        ({"name": "ads", **arcs()}, "ads", 2, 6),
        ({"name": "grapeshot"}, "grapeshot", 1, 4),
        ({"name": "spinalBeam", "range": "long"}, "spinal-beam-long", 32, 128),
        ({"name": "spinalSingularity", "range": "short"}, "spinal-singularity-short", 8, 40),
        ({"name": "missile", "modifier": "er"}, "er-missile", 3, 9),
        ({"name": "amt"}, "amt", 2, 10),
        ({"name": "rocketPod"}, "rocket-pod", 1, 3),
        ({"name": "pbl", **arcs("F", 2), "class": 3}, "plasma-bolt-launcher-3", 12, 36),
        ({"name": "screen", "advanced": True}, "advanced-screen", 8, 32),
        ({"name": "screen", "area": True}, "area-screen", 20, 70),
        ({"name": "stealthField"}, "stealth-field", 5, 30),
        ({"name": "holofield"}, "holofield", 10, 50),
        ({"name": "ecm", "area": True}, "area-ecm", 2, 6),
        ({"name": "fireControl", "advanced": True}, "advanced-fire-control", 1, 5),
        ({"name": "adfc", "advanced": True}, "advanced-adfc", 2, 10),
        ({"name": "damageControl"}, "repair-party", 0, 5),
        ({"name": "hangar"}, "hangar", 9, 27),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_item_has_the_books_mass_and_points(check, item, label, mass, points):
    designs = check([ship(name="Bare"), ship(item)]).designs
    bare, fitted = designs["Bare"].price, designs["Heron"].price
    assert label in [mount.label for mount in designs["Heron"].mounts]
    assert (fitted.fitted_mass - bare.fitted_mass, fitted.points - bare.points) == (mass, points)


def test_hulls_armour_turrets_and_fighters(check):
    def extra(*items, **keys):
        designs = check([ship(name="Bare"), ship(*items, **keys)]).designs
        return designs["Heron"].price.points - designs["Bare"].price.points

    assert extra(armour=[[3, 1], [0, 2]]) == 3 * 2 + 1 * 4 + 2 * 6
    assert extra(hull={"points": 20, "stealth": "2"}, armour=[[5, 0]]) == 10 + 4 * 25
    assert extra(flawed=True) == -(100 + 40 + 40 + 4) // 5 + 1
    turret = {"name": "turret", **arcs("F", 6), "weapons": ["b"], "facingArc": "F", "size": 1}
    assert extra(turret, {"name": "beam", "class": 3, "id": "b", **arcs("F", 1)}) == 12 + 6
    groups = [{"type": "lightAttack", "mods": ["fast"], "skill": "ace"}]
    assert (
        extra({"name": "hangar"}, {"name": "launchTube", "catapult": True}, fighters=groups)
        == 28 + 30
    )


def test_a_file_that_needs_continuum_says_so(check):
    graser = {"name": "graser", **arcs(), "class": 1}
    file = check([ship(name="Plain"), ship(graser)], "fleet-book")
    assert "needs continuum" in file.refused["Heron"]
    assert "graser" in file.refused["Heron"]
    with pytest.raises(InputError, match="--rules continuum"):
        check(ship(graser), None)


@pytest.mark.parametrize(
    "name",
    [
        "transporter",
        "marines",
        "cloakField",
        "sensors",
        "mineLayer",
        "spinalNova",
        "reflex",
        "stinger",
    ],
)
def test_what_is_not_played_is_refused_by_name_one_ship_at_a_time(check, name):
    file = check([ship(name="Plain"), ship({"name": name})])
    assert (list(file.designs), file.refused) == (
        ["Plain"],
        {"Heron": f"ftsim does not play {name}."},
    )


def test_check_says_why_the_builders_total_differs(check):
    [note] = check(ship({"name": "screen"}, mass=40)).designs["Heron"].design.notes
    assert "2 by the book and 3 in the ship builder" in note


def test_a_phalon_ship_is_read_under_the_fleet_book(check):
    """Fleet Book 2's worked example."""
    pulsers = [{"name": "pulser", **arcs("F", number)} for number in (1, 1, 3, 6, 6)]
    rest = [{"name": name} for name in ("ftl", "fireControl", "fireControl", "shroud")]
    written = ship(*pulsers, {"name": "pbl", "class": 3, **arcs()}, *rest, armour=[[8, 0], [4, 0]])
    built = check(written, None).designs["Heron"]
    assert (built.price.points, built.price.fitted_mass, built.price.legal) == (379, 100, True)
    assert "nobody has set is medium" in built.notes[0]
