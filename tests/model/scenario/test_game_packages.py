"""Games saved by the game viewer."""

import json
from copy import deepcopy

import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings

import ftsim
from ftsim.errors import InputError
from ftsim.model.reading.files import is_package
from ftsim.model.scenario.game_package import scenario_of
from ftsim.model.scenario.loading import load_setup
from ftsim.model.ships.catalogue import read_designs
from tests.model.mangling import mangled, or_refused, some_accepted

# Its one gun covers the fore-starboard arc alone.
WREN = {
    "name": "Wren",
    "mass": 20,
    "hull": {"points": 6},
    "systems": [{"name": "drive", "thrust": 4}, {"name": "fireControl"}],
    "weapons": [{"name": "beam", "class": 3, "leftArc": "FS", "numArcs": 1}],
}
HULK = {"name": "Hulk", "mass": 10, "hull": {"points": 2}}


def placed(id, owner, ship, x, y, **keys):
    start = {"position": {"x": x, "y": y}, "facing": 12, "speed": 0}
    return {"name": "placeShip", "id": id, "owner": owner, "object": ship, "svg": ""} | start | keys


ANN = placed("A1", "Ann", WREN, 10, 20, movementMode="cinematic")
BOB = placed("B1", "Bob", HULK, 18, 15)


def game(*commands, **keys):
    board = {"mode": "fixed", "width": 60, "height": 40}
    state = {"map": board, "objects": []}
    return {"name": "Duel", "map": board, "initialState": state, "commands": [*commands]} | keys


@pytest.fixture
def save(tmp_path):
    def save(content):
        (path := tmp_path / "game.json").write_text(json.dumps(content))
        return path

    return save


@pytest.fixture
def as_toml(save):
    def as_toml(content):
        raw = scenario_of(path := save(content))
        path.with_suffix(".toml").write_text(tomli_w.dumps(raw), encoding="utf-8")
        return path.with_suffix(".toml")

    return as_toml


def test_only_json_with_commands_is_a_package(save, as_toml):
    assert is_package(save(game()))
    assert not is_package(save(WREN))
    assert not is_package(save(["commands"]))
    assert not is_package(as_toml(game(ANN, BOB)))


def test_ships_keep_their_owners_places_courses_and_speeds(as_toml):
    setup = load_setup(as_toml(game(ANN, BOB | {"facing": 4, "speed": 7}, ANN | {"id": "A2"})))
    table = setup.scenario.table
    assert (setup.scenario.name, setup.rules.name) == ("Duel", "fleet-book")
    assert (table.width, table.height) == (60, 40)
    assert [
        (force.name, s.name, s.build.name, s.x, s.y, s.squadron.course, s.squadron.speed)
        for force in setup.forces
        for s in force.ships
    ] == [
        ("Ann", "A1", "Wren", 10, 20, 12, 0),
        ("Ann", "A2", "Wren", 10, 20, 12, 0),
        ("Bob", "B1", "Hulk", 18, 25, 4, 7),
    ]


@pytest.mark.parametrize(
    ("x", "y", "is_in_arc"), [(18, 15, True), (2, 15, False), (18, 25, False), (2, 25, False)]
)
def test_a_ship_above_and_to_the_right_on_the_map_is_off_the_starboard_bow(
    as_toml, x, y, is_in_arc
):
    path = as_toml(game(ANN, placed("B1", "Bob", HULK, x, y)))
    result = ftsim.run(path, doctrines="drift", n=20, seed=1, jobs=1)
    assert (result.sides["Bob"].hull_lost > 0) == is_in_arc


def test_a_fluid_map_has_no_edges(as_toml):
    far = placed("B1", "Bob", HULK, -30, 90)
    setup = load_setup(as_toml(game(ANN, far, map={"mode": "fluid", "width": 72, "height": 48})))
    assert setup.scenario.table is None
    assert [(s.x, s.y) for force in setup.forces for s in force.ships] == [(10, 28), (-30, -42)]


def test_a_ship_placed_in_a_later_turn_arrives_then(as_toml):
    later = {"name": "advancePhase", "phase": 1, "turn": 35}
    setup = load_setup(as_toml(game(ANN, BOB, later, ANN | {"id": "A2"})))
    assert [ship.squadron.arrives for ship in setup.forces[0].ships] == [1, 35]
    assert setup.scenario.turns == 64


def test_the_first_state_gives_ships_and_the_map_and_the_rest_is_noted(save):
    state = {
        "map": {"mode": "fixed", "width": 50, "height": 30},
        "mapFeatures": [{"id": "Moon"}],
        "objects": [
            ANN | {"objType": "ship", "dmgHull": 2, "ammo": ["m"], "systems": []},
            {"objType": "ordnance", "id": "Mine", "position": {"x": 1, "y": 1}},
            {"objType": "fighters", "id": "Stowed", "position": {"ship": "A1", "hangar": "h"}},
        ],
    }
    moves = [{"name": "moveShip", "id": "A1"}] * 2
    raw = scenario_of(save({"initialState": state, "commands": [BOB, *moves]}))
    (ship,) = raw["sides"]["Ann"]["ships"]
    assert (ship["at"], ship["damage"]) == ([10, 10], 2)
    rules, left_out, commands, unread = raw["notes"]
    assert "Continuum" in rules
    assert left_out.endswith("left out: map feature Moon, ordnance Mine.")
    assert commands.endswith("2 other commands: moveShip.")
    assert unread == "A1 starts without what the game records under ammo."


@pytest.mark.parametrize(
    ("commands", "message"),
    [
        ([], "commands: place the ships of 0 players"),
        ([ANN], r"commands: place the ships of 1 player \(Ann\)"),
        ([ANN, BOB, BOB | {"owner": "Cy"}], r"3 players \(Ann, Bob, Cy\).*fleet_name"),
        ([ANN, BOB | {"owner": "ann"}], r"\[1\].owner: .* Rename the player"),
        ([ANN, BOB | {"owner": "Draw"}], r"\[1\].owner: .* Rename the player"),
        ([ANN, BOB | {"owner": None}], r"\[1\].owner: is missing"),
        ([ANN, BOB | {"movementMode": "vector"}], r"\[1\].movementMode: mixes"),
        ([ANN, BOB | {"course": 90}], r"\[1\].movementMode: mixes"),
        ([ANN, BOB | {"position": None}], r"\[1\].position: .* hidden ships"),
        ([ANN, BOB | {"position": {"x": 5, "y": 41}}], r"\[1\].position: is off the map"),
        ([ANN, BOB | {"facing": 13}], r"\[1\].facing: must be a whole number from 1 to 12"),
        ([ANN, BOB | {"dmgHull": 2}], r"\[1\].dmgHull: must be under the ship's 2"),
        (
            [ANN, BOB | {"object": HULK | {"weapons": [{"name": "spinalNova"}]}}],
            r'\[1\].object: "Hulk" .* spinalNova',
        ),
        ([ANN, BOB | {"object": {"mass": 5}}], r"commands\[1\].object.hull: is missing"),
    ],
)
def test_what_cannot_be_played_is_refused_by_the_packages_own_keys(save, commands, message):
    with pytest.raises(InputError, match=f"game.json: .*{message}"):
        scenario_of(save(game(*commands)))


def test_a_game_of_vector_ships_is_played_that_way(save):
    south_east = {"movementMode": "vector", "course": 315, "facing": 9, "speed": 10}
    path = save(game(ANN | south_east, BOB | {"movementMode": "vector"}))
    ann = ftsim.replay(path, doctrines="drift").frames[1]["ships"][0]
    assert (ann["course"], ann["facing"]) == (4.5, 9)
    assert ann["at"] == pytest.approx([10 + 50**0.5, 20 - 50**0.5], abs=0.01)


def test_a_package_is_also_a_file_of_fleets(save):
    odd = placed("C1", "Cy", HULK | {"name": "Odd", "flawed": True}, 0, 0, position=None)
    path = save(game(ANN, BOB | {"movementMode": "vector"}, odd, ANN))
    file = read_designs(path)
    assert file.fleets == {"Ann": ("Wren", "Wren"), "Bob": ("Hulk",), "Cy": ("Odd",)}
    assert list(file.refused) == ["Odd"]
    (scenario := path.with_name("battle.toml")).write_text("""
        rules = "fleet-book"
        design_files = ["game.json"]
        sides.blue.ships = [{ design = "hulk", at = [0, 40] }]
        sides.red.ships = [{ fleet = "game.json", fleet_name = "Ann", at = [0, 0] }]
    """)
    assert [len(force.ships) for force in load_setup(scenario).forces] == [1, 2]


STATE = {"mapFeatures": [{"id": "Moon"}], "objects": [ANN | {"objType": "ship", "dmgHull": 1}]}
WHOLE = game(BOB, {"name": "advancePhase", "turn": 2}, deepcopy(ANN), initialState=STATE)


@some_accepted
@settings(max_examples=300, suppress_health_check=list(HealthCheck))
@given(content=mangled(WHOLE, oddities=[None, "\ud83d"]))
def test_a_spoilt_package_is_a_sound_scenario_or_names_itself(as_toml, content):
    path = None
    with or_refused(naming="game.json"):
        path = as_toml(content)
    if path:
        assert all(force.ships for force in load_setup(path).forces)


def test_a_package_is_run_checked_and_replayed_as_its_scenario(cli, save, as_toml):
    path, written = save(game(ANN, BOB)), as_toml(game(ANN, BOB))
    result = cli("run", path, "-n", 20, "--json")
    assert result["sides"] == cli("run", written, "-n", 20, "--json")["sides"]
    assert "Continuum" in result["notes"][0]
    assert "a valid scenario" in cli("check", path)
    assert "Turn 1" in cli("replay", path)
