"""Reading scenarios: deployment, goals, events, settings, limits and mistakes."""

import tomllib

import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings

from ftsim.errors import InputError
from ftsim.model.scenario.changes import changes_of
from ftsim.model.scenario.loading import load_setup, shipped_battles
from tests.model.mangling import mangled, or_refused, some_accepted

PLAIN = """
turns = 10
table = { width = 72, height = 48 }

[designs.boat]
mass = 10
thrust = 6
screens = 0
systems = [{ type = "b-battery", arcs = ["fore", "port"] }]

[sides.blue]
ships = [{ design = "boat", at = [30, 20] }]

[sides.red]
ships = [{ design = "light-cruiser", name = "Flag", at = [30, 40], course = 6, speed = 4 }]
"""
RICH = (
    PLAIN
    + """
goal = { exit = "south", ships = 1, destroy = ["boat"], protect = "Flag", breaks_at = 0.5 }
tech = { hit = 10, rows = 1 }
fighters = [{ at = [5, 5], size = 3, type = "heavy" }]

[[events]]
turn = 3
side = "red"
ships = ["Flag"]
damage = 2
"""
)
BOAT = "sides.blue.ships[0]"


@pytest.fixture
def load(tmp_path):
    def load(text=PLAIN, changes=None, rules=None):
        path = tmp_path / "battle.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_setup(path, changes_of(rules, None, changes))

    return load


def blue(load, **keys):
    return load(changes={f"{BOAT}.{key}": value for key, value in keys.items()}).forces[0].ships


@pytest.mark.parametrize("name", shipped_battles())
def test_a_shipped_scenario_loads_with_legal_ships(name):
    setup = load_setup(name)
    assert setup.scenario.about
    assert not setup.notes
    assert all(built.price.legal for built in setup.builds)
    if setup.rules.edition == "ft2":
        assert load_setup(name, changes_of("ft3-alt")).rules.name == "ft3-alt"


@pytest.mark.parametrize(
    ("formation", "course", "places"),
    [
        ("abreast", 12, [(26, 20), (30, 20), (34, 20)]),
        ("abreast", 3, [(30, 24), (30, 20), (30, 16)]),
        ("astern", 3, [(30, 20), (26, 20), (22, 20)]),
        ("wedge", 12, [(30, 20), (34, 16), (26, 16)]),
        ("ring", 12, [(30, 24), (34, 20), (30, 16), (26, 20)]),
        ("block", 12, [(28, 20), (32, 20), (28, 16), (32, 16)]),
    ],
)
def test_formations(load, formation, course, places):
    ships = blue(load, count=len(places), formation=formation, course=course, spacing=4)
    assert [(ship.x, ship.y) for ship in ships] == places


def test_ships_that_are_alike_are_numbered(load):
    assert [ship.name for ship in blue(load)] == ["boat"]
    assert [ship.name for ship in blue(load, count=2, name="Picket")] == ["Picket 1", "Picket 2"]


@pytest.mark.parametrize(("budget", "count"), [(52, 1), (155, 2), (156, 3)])
def test_a_budget_buys_whole_ships(load, budget, count):
    # Hull 20, FTL 10, drive 15 and the battery 7 make 52.
    assert len(blue(load, budget=budget)) == count


def test_a_name_picks_out_a_ship_or_its_whole_squadron(load):
    for name, expected in (("BOAT", ["boat 1", "boat 2"]), ("boat 2", ["boat 2"])):
        event = {"turn": 2, "side": "Blue", "ships": name, "withdraw": True}
        setup = load(changes={f"{BOAT}.count": 2, "events": [event]})
        _, ships = setup.ships_in(setup.scenario.events[0])
        assert [ship.name for ship in ships] == expected


def test_tech_changes_one_sides_hull_rows(load):
    assert load(RICH).forces[1].ships[0].build.rows == (2, 3, 3, 3)


def test_a_setting_can_change_a_stock_design(load):
    design = load(changes=["designs.light-cruiser.thrust=2"]).forces[1].ships[0].build.design
    assert (design.thrust, design.mass) == (2, 22)


def test_illegal_designs_may_fight(load):
    builds = load(rules="ft3-alt").builds
    assert "light-cruiser" in [built.name for built in builds if not built.price.legal]


def test_designs_come_from_a_file_beside_the_scenario(load, tmp_path):
    (tmp_path / "ours.toml").write_text("[designs.light-cruiser]\nmass = 30")
    setup = load(changes={"design_files": "ours.toml"})
    assert setup.forces[1].ships[0].build.design.mass == 30


def test_a_file_that_names_no_rules_takes_any_edition(load):
    text = PLAIN.replace("light-cruiser", "tibet").replace('"boat"', '"furious"')
    text = text[: text.index("[designs")] + text[text.index("[sides.blue") :]
    assert [force.points for force in load(text, rules="fleet-book").forces] == [219, 162]
    with pytest.raises(InputError, match="made for ft2"):
        load('rules = "ft2"' + text, rules="fleet-book")


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + PLAIN.encode(),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace(" ", "\u00a0"),
        PLAIN.replace("mass = 10", "Mass = 10.0").replace("screens", "armor"),
        PLAIN.replace('"light-cruiser"', '" Light Cruiser "').replace("b-battery", "B_Battery"),
    ],
)
def test_a_file_is_read_as_people_save_and_type_it(load, saved):
    assert load(saved).scenario == load().scenario


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        ("turns", "trns", 'trns: no key "trns". Did you mean "turns"'),
        ('"light-cruiser"', '"lite-cruiser"', 'design: no design .* Did you mean "light-cruiser"'),
        ('"light-cruiser"', '"furious"', "is a fleet-book design"),
        ('"port"', '"prot"', 'systems.0..arcs: no arc "prot" .* Did you mean "port"'),
        ("mass = 10", 'mass = "10"', "designs.boat.mass: must be a whole number .* without quotes"),
        ("mass = 10", "mass = 10.5", "designs.boat.mass: must be a whole number"),
        ("mass = 10", "mass = true", "designs.boat.mass: must be a whole number"),
        ("mass = 10", "mass = -10", "designs.boat.mass: must be a whole number from 1 to 10,000"),
        ("mass = 10", "mass = 1e300", "designs.boat.mass: must be a whole number from 1 to 10,000"),
        ("mass = 10", "", "designs.boat.mass: is missing"),
        ("[30, 20]", "[nan, 20]", r"at\[0\]: must be a number .* not nan"),
        ("[30, 20]", "[30]", "at: must be a list of exactly 2"),
        ("[30, 20]", "[73, 20]", "at: puts a ship at .73, 20., off the table"),
        ("[30, 20]", "[1, 20], count = 3", "at: puts a ship at .-2, 20., off the table"),
        ("course = 6", "course = 180", "course: must be a whole number from 0 to 12"),
        ("width = 72", "width = inf", "table.width: must be a number"),
        ("turns = 10", "turns = 1001", "turns: must be a whole number from 1 to 1,000"),
        ("turns = 10", "turns = ", "is not valid TOML.*line 2"),
        ("turns = 10", 'rules = "ft4"', 'rules: no rule set or file "ft4"'),
        ("turns = 10", "asteroids = []", 'Did you mean "terrain"'),
        ("turns = 10", "gravity = 1", "does not play gravity"),
        ("turns = 10", 'design_files = ["gone.toml"]', r"design_files\[0\]: no design file"),
        ("[sides.red]", "[sides.red]\nboarding = 3", "does not play boarding"),
        ("[sides.red]", "[sides.draw]", 'called "draw"'),
        ("[sides.red]", "[sides.green]\n[sides.red]", "sides: must be two, not 3"),
        ("[sides.red]", '[sides.red]\ndoctrine = "../evil.py"', "is not a doctrine's name"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_remedy(load, good, bad, message):
    with pytest.raises(InputError, match=f"battle.toml: .*{message}"):
        load(PLAIN.replace(good, bad))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({f"{BOAT}.count": 0}, "has no ships"),
        ({f"{BOAT}.count": 1000}, "1,001 ships between them. The limit is 1,000"),
        ({f"{BOAT}.budget": 1e6}, "The limit is 1,000"),
        ({f"{BOAT}.count": 200, "designs.boat.systems[0].count": 400}, "limit is 50,000"),
        ({"sides.blue.ships": [{"design": "boat", "at": [1, 1]}] * 1001}, "limit of 1,000"),
        ({f"{BOAT}.count": 1, f"{BOAT}.budget": 99}, "both count and budget"),
        ({f"{BOAT}.arrives": 11}, "after the last turn, 10"),
        ({f"{BOAT}.damage": 5}, "under the ship's 5 hull boxes"),
        ({f"{BOAT}.lost": ["screen"]}, 'no system "screen" on this ship'),
        ({f"{BOAT}.lost": ["drive"] * 3}, "at most 2 times"),
        ({f"{BOAT}.fleet": "x.json"}, "needs one of design"),
        ({"sides.blue.goal": "destory"}, 'Did you mean "destroy"'),
        ({"sides.blue.goal.exit": "nort"}, 'Did you mean "north"'),
        ({"sides.blue.goal.destroy": "Flagg"}, 'on side red. Did you mean "Flag"'),
        ({"sides.blue.goal.protect": "Flag"}, 'no ship "Flag" on side blue'),
        ({"sides.blue.goal.ships": 2}, "counts ships that exit"),
        ({"sides.blue.goal": {"exit": "north", "ships": 2}}, "at most the 1 that"),
        ({"sides.blue.goal": {"exit": "north", "among": "bot"}}, 'Did you mean "boat"'),
        ({"sides.blue.goal.hold_out": 11}, "after the last turn"),
        ({"sides.blue.fighters": [{"at": [1, 1], "size": 7}]}, "at most 6"),
        ({"sides.bleu.doctrine": "drift"}, 'Did you mean "blue"'),
        ({"events": [{"turn": 2, "side": "blue"}]}, "does nothing"),
        ({"events": [{"turn": 2, "side": "red", "parameters": {"a": 1}}]}, "need a doctrine"),
        ({"events": [{"turn": 2, "side": "red", "damage": 1}] * 1001}, "limit of 1,000"),
    ],
)
def test_what_cannot_be_played_is_refused(load, changes, message):
    with pytest.raises(InputError, match=message):
        load(changes=changes)


def test_too_many_designs_are_refused(load):
    with pytest.raises(InputError, match=r"designs: are 1,001\. The limit is 1,000"):
        load(PLAIN + "".join(f"[designs.d{n}]\nmass = 1\n" for n in range(1000)))


def test_an_exit_needs_a_table(load):
    with pytest.raises(InputError, match="needs an edge"):
        load(PLAIN.replace("table =", "# "), {"sides.blue.goal.exit": "north"})


@some_accepted
@settings(
    max_examples=100, deadline=None, suppress_health_check=list(HealthCheck), derandomize=True
)
@given(raw=mangled(tomllib.loads(RICH)))
def test_a_spoilt_scenario_loads_or_names_its_file(load, raw):
    with or_refused(naming="battle.toml"):
        setup = load(tomli_w.dumps(raw))
        assert all(force.ships or force.fighters for force in setup.forces)


def test_refit_plays_each_stock_design_as_its_legal_refit():
    stock, refitted = (
        load_setup("fleet-action", changes_of("ft3-alt", None, {"refit": refit}))
        for refit in (False, True)
    )
    assert not all(built.price.legal for built in stock.builds)
    assert all(ship.build.price.legal for force in refitted.forces for ship in force.ships)
    with pytest.raises(InputError, match="refit: fleet-book has no refits"):
        load_setup("fleet-book-line", changes_of(settings={"refit": True}))
