"""Every change takes effect, is refused with the clash named, or is said to touch nothing."""

import tomllib
from copy import deepcopy
from functools import reduce
from pathlib import Path

import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import ftsim
from ftsim.model.reading.settings import key_text, parse_value, value_text
from ftsim.model.rules.stacking import shipped_rules
from ftsim.model.scenario.changes import changes_of
from ftsim.model.scenario.effect import in_play
from ftsim.model.scenario.loading import load_setup

pytestmark = pytest.mark.usefixtures("faults")

FILES = {
    "battle": tomllib.loads("""
        rules = "house.toml"
        turns = 12
        design_files = ["yard.toml"]
        table = { width = 90, height = 90 }
        events = [{ turn = 3, side = "red", damage = 1 }]
        doctrines.turret.lead = 2
        designs.Own = { mass = 20, thrust = 4, systems = ["a-battery", "b-battery"] }
        [sides.blue]
        doctrine = "range-keeper"
        ships = [
          { design = "Own", count = 2, at = [45, 20], speed = 6, scatter = 2 },
          { design = "Bought", at = [30, 20], speed = 6 },
        ]
        [sides.red]
        doctrine = "charge"
        ships = [{ fleet = "squadron.toml", at = [45, 70], course = 6, speed = 4, scatter = 2 }]
    """),
    "yard": {"designs": {"Bought": {"mass": 16, "thrust": 6, "systems": ["b-battery"]}}},
    "squadron": {
        "designs": {
            name: {"mass": 24, "thrust": 4, "systems": ["a-battery", "c-battery"]}
            for name in ("Old Faithful", "Second")
        }
    },
    "house": tomllib.loads(shipped_rules()["ft2"].read_text()),
}
EDITS = [
    ("battle", ("turns",), [4, 20]),
    ("battle", ("table", "width"), [50, 60.5]),
    ("battle", ("events", 0, "damage"), [3, 6]),
    ("battle", ("doctrines", "turret", "lead"), [0, 4.5]),
    ("battle", ("designs", "Own", "thrust"), [0, 8]),
    ("battle", ("designs", "Own", "systems", 1), ["pulse-torpedo", {"type": "aa-battery"}]),
    ("battle", ("sides", "blue", "parameters", "pace"), [0, 3]),
    ("battle", ("sides", "blue", "doctrine"), ["charge", "drift"]),
    ("battle", ("sides", "red", "doctrine"), ["range-keeper", "drift"]),
    ("battle", ("sides", "blue", "ships", 0, "count"), [1, 4]),
    ("battle", ("sides", "blue", "ships", 1, "design"), ["frigate", "Own"]),
    ("battle", ("sides", "red", "ships", 0, "at"), [[20, 50], [70, 80]]),
    ("battle", ("sides", "red", "goal"), ["hold-out", {"breaks_at": 0.4}]),
    ("yard", ("designs", "Bought", "screens"), [1, 3]),
    ("squadron", ("designs", "Old Faithful", "mass"), [6, 80]),
    ("house", ("weapons", "a-battery", "damage", "dice"), [[1, 1, 1], [5, 4, 3]]),
    ("house", ("weapons", "railgun", "range"), [30, 28]),
    ("house", ("repair", "chance"), [0, "1 - 0.1 ** parties"]),
    ("house", ("fire", "order"), ["simultaneous", "alternate"]),
    ("house", ("fighters", "group"), [4, 5]),
]
SPELLINGS = [str, str.upper, lambda step: step.replace("-", "_").replace(" ", "-")]


def write(folder, files):
    Path(folder).mkdir(exist_ok=True)
    for name, table in files.items():
        Path(folder, f"{name}.toml").write_text(tomli_w.dumps(table))
    return f"{folder}/battle.toml"


def by_route(route, scenario, changes, other):
    """The result, with the first change made by `route` and the rest by --set."""
    (key, value), *rest = changes.items()
    options = {"n": 40, "set": dict(rest), "jobs": 0}
    if route == "--vary":
        return ftsim.sweep(scenario, {key: [value, other]}, **options).points[0].result
    if route == "--variant":
        variants = [f"{key}={value_text(value)}"]
        return ftsim.compare(scenario, variants=variants, **options).cases[1].result
    if route == "file":
        table = {"command": "run", "scenario": scenario, "set": [f"{key}={value_text(value)}"]}
        Path("q.toml").write_text(tomli_w.dumps(table))
        return ftsim.rerun("q.toml", **options)
    if route == "--doctrine" and key.lower().endswith(".doctrine"):
        return ftsim.run(scenario, doctrines={key.split(".")[1]: value}, **options)
    return ftsim.run(scenario, **options | {"set": changes})


def battles(result):
    sides = [(s.won_by, s.hull_lost, s.points_lost) for s in result.sides.values()]
    return sides, result.lengths, result.unit_turns


@settings(max_examples=70, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.sampled_from(EDITS), min_size=1, max_size=3, unique_by=lambda edit: edit[1][:2]),
    st.sampled_from(["--set", "--vary", "--variant", "--doctrine", "file"]),
    st.sampled_from(SPELLINGS),
    st.booleans(),
)
def test_any_key_by_any_route_gives_the_battles_of_an_edited_file(edits, route, spell, is_second):
    edited, changes = deepcopy(FILES), {}
    for file, path, values in edits:
        holder = reduce(
            lambda t, step: t[step] if isinstance(t, list) else t.setdefault(step, {}),
            path[:-1],
            edited[file],
        )
        holder[path[-1]] = value = values[is_second]
        changes[key_text(*(s if isinstance(s, int) else spell(s) for s in path))] = value
    scenario, other = write("first", FILES), edits[0][2][not is_second]
    wanted = battles(ftsim.run(write("edited", edited), n=40, jobs=0))
    assert battles(by_route(route, scenario, changes, other)) == wanted
    # What is said to touch nothing must change no battle.
    if in_play(load_setup(scenario, changes_of(settings=changes))) == in_play(load_setup(scenario)):
        assert battles(ftsim.run(scenario, n=40, jobs=0)) == wanted


VALUES = st.recursive(
    st.text(max_size=8) | st.integers(-99, 99) | st.booleans() | st.sampled_from(["true", "1.5"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)


@settings(suppress_health_check=list(HealthCheck))
@given(VALUES)
def test_a_value_in_a_printed_command_reads_back(value):
    assert parse_value(value_text(value)) == value


def test_a_design_from_a_fleet_file_is_changed():
    before, after = (
        ftsim.run("fleetset.toml", set=each, n=400).sides["home"].win_rate
        for each in ({}, {"designs.Wren.hull": 50})
    )
    assert after > before + 0.3


@pytest.mark.parametrize("name", ["heavy-cruiser", "heavy-cruiser-refit"])
@pytest.mark.parametrize("refit", ["refit", "Refit"])
def test_a_refit_is_changed_under_either_name(name, refit):
    setup = load_setup("duel", changes_of(settings={f"designs.{name}.thrust": 1, refit: True}))
    assert [built.design.thrust for built in setup.builds] == [1, 1]


def test_a_change_can_mend_a_file():
    Path("weak.toml").write_text(Path("weak.toml").read_text().replace("30", "0"))
    assert ftsim.check("weak.toml", set={"turns": 3}).files[0].kind == "scenario"


def test_a_whole_and_its_part_both_take_effect_in_either_order():
    changes = ["sides.red.goal.points=true", "sides.red.goal={ hold_out = 3 }"]
    for each in (changes, changes[::-1]):
        goal = load_setup("duel", changes_of(settings=each)).forces[1].side.goal
        assert (goal.points, goal.hold_out) == (True, 3)


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (
            "sweep --vary sides.blue.doctrine=charge,drift --doctrine blue=brawler",
            "--vary --doctrine",
        ),
        ("sweep --vary rules=ft2,ft3-alt --rules ft2", "--vary --rules"),
        ("sweep --vary turns=3,4 --set Turns=5", "--vary --set"),
        ("sweep --vary turns=3,4 --variant turns=5", "--vary --variant"),
        ("sweep --vary turns=3,4 --vary TURNS,table.width=70,80", "--vary turns"),
        ("sweep --vary sides.red.tech={hit=0},{hit=9} --set sides.red.tech.hit=5", "--vary --set"),
        ("run --set rules=ft3-alt --rules ft2", "--set --rules"),
        ("run --set sides.blue.doctrine=drift --doctrine blue=charge", "--set --doctrine"),
        ("run --set rules.fire.first=die --set fire.first=die", "rules.fire.first"),
        ("run --set sides.red.ships[0].speed=1 --set sides.red.ships.0.speed=2", "ships.0"),
        ("run --doctrine drift --doctrine red=charge --doctrine blue=charge", "drift charge"),
        ("tournament --doctrine drift --set sides.blue.doctrine=charge", "--set --doctrine"),
        ("compare --set turns=3 --variant turns=4 --variant turns=5", "--set --variant"),
        ("tune --doctrine red=drift --against charge", "--doctrine --against"),
    ],
)
def test_a_clash_is_refused_and_both_are_named(cli, words, named):
    command, *options = words.split()
    said = cli(command, "duel", *options, status=2)
    assert "both set" in said
    assert all(word in said for word in named.split())


def test_an_overlay_goes_on_each_varied_rule_set():
    found = ftsim.sweep("weak.toml", {"rules": ["ft2", "ft3-alt"]}, rules="railgun-4d6", n=1)
    assert [p.result.rules for p in found.points] == ["ft2+railgun-4d6", "ft3-alt+railgun-4d6"]


def test_options_override_a_study_file_only_where_they_speak(cli):
    Path("q.toml").write_text(
        'command = "run"\nscenario = "duel"\ndoctrines = { blue = "drift", red = "drift" }\n'
        "set = { Turns = 1, fire.order = 'simultaneous' }"
    )
    result = ftsim.rerun("q.toml", doctrines={"blue": "charge"}, set={"turns": 2}, n=5)
    assert (result.doctrines, result.lengths) == ({"blue": "charge", "red": "drift"}, {2: 5})
    Path("v.toml").write_text(
        'command = "compare"\nscenario = "duel"\nvariants = [{ rules = "ft3-alt" }, { name = "x" }]'
    )
    assert "--rules ft2 and v.toml: variants[0]" in cli(
        "rerun", "v.toml", "--rules", "ft2", status=2
    )


@pytest.mark.parametrize(
    ("option", "why"),
    [
        ("--set designs.frigate.thrust=8", "no frigate takes part"),
        ("--set weapons.railgun.points=9", "no ship carries railgun"),
        ("--set fighters.morale=true", "no fighters take part"),
        ("--set doctrines.turret.lead=1", "no ship is flown by turret"),
        ("--set sides.red.ships[0].spacing=9", "nothing that takes part depends on it"),
        ("--rules railgun-4d6", "nothing that takes part depends on it"),
    ],
)
def test_a_change_that_touches_nothing_says_so(cli, option, why):
    words = ["duel", *option.split()]
    assert f"{option} touches nothing in this battle: {why}" in cli("check", *words)
    words += ["--doctrine", "charge"]
    for command in (["run", "-n", 5], ["replay"]):
        assert f"{option} touches nothing in this battle: {why}" in cli(*command, *words)
    assert why in cli("compare", *words, "-n", 5, "--json")["verdict"]


def test_a_change_that_tells_anywhere_in_a_study_gets_no_such_note():
    found = ftsim.compare(["duel", "weak.toml"], set={"designs.frigate.thrust": 8}, n=5)
    assert not any("touches nothing" in note for note in found.notes)
    assert ftsim.run("duel", rules="ft2", set={"turns": 30}, n=5).notes == ()


def test_commands_without_battles_account_for_their_settings(cli):
    assert "touches nothing" in cli("odds", "a-battery", "--set", "weapons.railgun.mass=2")
    assert "touches nothing" not in cli("odds", "a-battery", "--set", "weapons.a-battery.mass=2")
    assert "changes nothing" in cli("list", "doctrines", "--set", "fire.first=die", status=2)


def test_parameters_of_an_unused_doctrine_are_checked(cli):
    said = cli("run", "duel", "--set", "doctrines.turret.nonsense=3", status=2)
    assert 'no parameter "nonsense" of turret' in said


@pytest.mark.parametrize("doctrine", ["admiral", "turret"])
@pytest.mark.parametrize("on_squadron", [False, True])
def test_a_replaced_doctrines_parameters_do_not_pass_on(doctrine, on_squadron):
    line = "parameters = { caution = 0.0 }"
    bare = Path("kept-parameters.toml").read_text().replace(line, "")
    Path("bare.toml").write_text(bare)
    if on_squadron:
        Path("kept-parameters.toml").write_text(bare.replace("[0, 0],", f"[0, 0], {line},"))
    wanted = ftsim.run("bare.toml", doctrines={"blue": doctrine}, n=60)
    for route in ({"doctrines": {"blue": doctrine}}, {"set": {"sides.blue.doctrine": doctrine}}):
        result = ftsim.run("kept-parameters.toml", n=60, **route)
        assert result.sides == wanted.sides
        assert "parameters for range-keeper are left out" in result.notes[0]


def test_a_missing_doctrine_can_be_replaced(cli):
    Path("weak.toml").write_text(Path("weak.toml").read_text().replace("charge", "lost"))
    for command in ("run", "tournament"):
        assert "turret" in cli(command, "weak.toml", "--doctrine", "turret", "-n", 5)


def test_a_study_file_may_name_the_values_of_any_key():
    assert ftsim.rerun("named-values.toml").axes == {"turns": ("Short", "Long")}
    Path("q.toml").write_text(
        'command = "sweep"\nscenario = "duel"\nn = 1\nvary.table.width = "70,80"\n'
        '[vary.sides.blue.doctrine]\nBold = "charge"\nIdle = "drift"'
    )
    axes = {"table.width": (70, 80), "sides.blue.doctrine": ("Bold", "Idle")}
    assert ftsim.rerun("q.toml").axes == axes
