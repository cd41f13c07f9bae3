"""Stacking rule files, changing them, and what a wrong one is told."""

import re
import tomllib
from pathlib import Path

import attrs
import pytest

from ftsim.errors import InputError
from ftsim.model.reading.files import PACKAGE, shipped_folder
from ftsim.model.reading.schema import keys_of
from ftsim.model.rules import gauges, rolls
from ftsim.model.rules import rule_set as rule_keys
from ftsim.model.rules import weapons as weapon_keys
from ftsim.model.rules.rule_text import as_toml, differences, resolved
from ftsim.model.rules.stacking import layers_of, load_rules, shipped_rules
from ftsim.model.scenario.changes import changes_of, rule_settings
from ftsim.model.scenario.loading import load_setup
from ftsim.model.ships.design import Design, Fitting
from ftsim.model.ships.shipyard import build
from ftsim.tools.odds import odds

GUN = "[weapons.gun]\nrange = 12\n"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(text, name="mine.toml"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def changed(spec, *settings):
    base = spec.split("+")[0]
    found = differences(load_rules(base), load_rules(spec, rule_settings(settings)))
    return {key: second for key, _, second in found}


def test_later_files_win_and_settings_win_over_all():
    write("weapons.a-battery = { mass = 4, points = 9 }\nfire.first = 'die'", "a.toml")
    write("weapons.a-battery.mass = 5", "b.toml")
    assert changed("ft2+a+b.toml", "rules.weapons.A_Battery.points=20") == {
        "fire.first": "die",
        "weapons.a-battery.mass": 5,
        "weapons.a-battery.points": 20,
    }


def test_an_edited_file_is_read_again():
    for mass in (4, 5):
        assert changed("ft2+" + write(f"weapons.a-battery.mass = {mass}")) == {
            "weapons.a-battery.mass": mass
        }


def test_extends_is_found_beside_the_file():
    Path("club").mkdir()
    write("extends = 'ft3-alt'\nweapons.pdaf.points = 4", "club/base.toml")
    rules = load_rules(write("extends = 'base.toml'", "club/top.toml"))
    assert (rules.flak is not None, rules.weapons["pdaf"].points({})) == (True, 4)


def test_remove_and_replace():
    write("weapons.needle-beam.remove = true\nweapons.submunition.shots.remove = true")
    assert changed("ft2+mine") == {"weapons.needle-beam": None, "weapons.submunition.shots": None}
    write("[weapons.emp-missile]\ndamage = { replace = true, score = 3 }")
    assert odds("emp-missile", "ft2+mine", range=1).distribution == {3: 1}


def test_new_bands_and_a_new_model_displace_what_was_inherited():
    write("weapons.a-battery.bands = [5, 10, 50]\nweapons.b-battery.like = 'c-battery'")
    assert odds("a-battery", "ft2+mine", range=50).hit == 0.5
    assert odds("b-battery", "ft2+mine", range=13).hit == 0
    write("weapons.k-gun.range = 20")
    rules = "fleet-book+railgun-4d6+mine"
    assert [odds("k-gun", rules, range=at).hit > 0 for at in (20, 21)] == [True, False]


def test_a_change_to_a_weapon_reaches_those_like_it():
    assert set(changed("ft2", "weapons.pdaf.against_fighters.range=9")) == {
        "weapons.pdaf.against_fighters.range",
        "weapons.adaf.against_fighters.range",
    }


@pytest.mark.parametrize("group", layers_of("ft3-alt")[-1].groups)
def test_each_of_bells_groups_can_be_left_out(group):
    assert differences(load_rules("ft3-alt"), load_rules(f"ft3-alt~{group}"))


def test_bell_without_his_groups_fights_as_the_second_edition():
    rules = load_rules("~".join(["ft3-alt", *layers_of("ft3-alt")[-1].groups]))
    left = [key for key, *_ in differences(load_rules("ft2"), rules)]
    assert left and all(
        re.match(r"switches|construction|weapons\.\w-battery\.mass", k) for k in left
    )
    assert odds("a-battery", "ft3-alt~size-modifier", range=6, mass=2, thrust=8).hit == 0.4


@pytest.mark.parametrize("spec", ["ft2", "ft3-alt", "fleet-book", "fleet-book+railgun-4d6"])
def test_a_resolved_rule_set_is_a_rule_file(spec):
    again = load_rules(write(as_toml(resolved(load_rules(spec)))))
    assert all(key.startswith("switches") for key, *_ in differences(load_rules(spec), again))


def test_odd_text_survives_being_written_out():
    raw = {"about": 'a "b" \\ \x7f \x1b \u00e9', "weapons": {"my.gun": {"tags": ["[x]"]}}}
    assert tomllib.loads(as_toml(raw)) == raw


def ship(*settings, rules="ft3-alt", **design):
    return build("ship", Design(**design), load_rules(rules, rule_settings(settings)))


@pytest.mark.parametrize(
    ("mass", "rows", "without_a_row", "parties"),
    [(4, (2,), (1,), 1), (22, (5, 6), (4, 4), 3), (80, (13, 13, 14), (10, 10, 10), 4)],
)
def test_bells_stations(mass, rows, without_a_row, parties):
    station = ship(mass=mass, kind="station")
    assert (station.rows, station.parties) == (rows, parties)
    assert (
        ship("switches.stations_lose_boxes=true", mass=mass, kind="station").rows == without_a_row
    )


def test_bells_battery_masses_and_armour_switch():
    for name, masses in {"c": [1, 1, 2], "b": [2, 3, 4], "a": [3, 4, 6]}.items():
        arcs = [("fore", "port", "starboard")[:count] for count in (1, 2, 3)]
        fits = [(Fitting(type=f"{name}-battery", arcs=each),) for each in arcs]
        assert [ship(mass=40, systems=fit).price.fitted_mass for fit in fits] == masses
    assert not ship(mass=40, armour=3).price.legal
    assert ship("switches.most_armour_levels=3", mass=40, armour=3).price.legal


def test_the_cpv_switch():
    design = {"rules": "fleet-book", "mass": 200, "hull": 40}
    assert (
        ship("switches.cpv=true", **design).price.points - ship(**design).price.points == 400 - 200
    )


def test_a_file_as_people_type_it():
    write(
        GUN + "band = 6\nhit.need = [3, 5]\ndamage = { dice = 2, score = 'face - target.armour' }",
        "clean.toml",
    )
    write(
        "\ufeff[Weapons.GUN]\r\nRange = '12'\r\nband = 6.0\r\nHit.Need = ['3+', '5+']\r\n"
        "damage = { Dice = 2, score = 'Face \u2212 Target.Armor' }\r\n"
    )
    clean, typed = (odds("gun", f"ft2+{name}", range=9, armour=1) for name in ("clean", "mine"))
    assert typed.distribution == clean.distribution


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends = 'mine.toml'", "extends: mine.toml extends mine.toml. Break the circle"),
        ("extends = 'fleet-book'", "cannot be stacked on ft2"),
        ("extends = 'ft-2'", 'extends: no rule set or file "ft-2". Did you mean "ft2"'),
        ("weapons.a-battery.like = 'a-battery'", "a-battery is like a-battery"),
        ("weapons.a-batery.mass = 4", 'did you mean "a-battery"'),
        ("weapons.torpedo.mass = 4", 'another name for "pulse-torpedo"'),
        ("weapons.a-battery.cost = 4", 'Did you mean "points"'),
        ("weapons.a-battery.dice = 4", 'Did you mean "hit.dice" or "damage.dice"'),
        (
            "weapons.a-battery.damage.dice = [2, 1]",
            "has 2 entries, but the weapon has 3 range bands",
        ),
        ("weapons.railgun.mass = [2, 1]", "has 2 entries, but the weapon has 3 classes"),
        ("weapons.railgun.hit.percent = 50", "add replace = true"),
        ("weapons.pdaf.mass = nan", "must be a number or a formula"),
        ("switches.fighters_move_frist = true", 'Did you mean "fighters_move_first"'),
        ("switches.fighters_move_first = 'yes'", "must be true, false or a number"),
        ("modifiers.x = { weapons = ['battery'], hit = -1 }", "use damage in place of hit"),
        ("[under.fleetbook]", 'Did you mean "fleet-book"'),
        (
            GUN + "damage.faces = [0, 1, 2]",
            "damage.faces: has 3 entries, but rolls of 1 to 6 need 6",
        ),
        (GUN + "damage.dice = '2d6'", "as dice = 2, sides = 6"),
        (GUN + "damage = 'd6 + 1'", "must be plain dice"),
        (GUN + "damage.score = 'screens'", "Write target.screens or firer.screens"),
        (GUN + "damage.score = 'target.luck'", 'cannot read "target.luck" here'),
        (GUN + "damage.score = 'target.escort'", "by its mass"),
        (GUN + "damage.score = '1 if roll = 6 else 0'", "Write == for equals"),
        (GUN + "damage.score = 'if roll > 3 then 1'", "A if TEST else B"),
        (GUN + "damage.score = \"target.kind == 'station'\"", "as target.station"),
        (GUN + "damage.score = 'margin'", "Add hit.need"),
        (GUN + "damage.score = 'damage - 1'", "per_hit"),
        (GUN + "damage.score = 'class'", "Add the highest class"),
        (GUN + "damage.score = '__import__(1)'", "is not a formula"),
        (GUN + "damage.score = '1 / (roll - 1)'", "divides by 0"),
        (GUN + "damage = '1d6'\narmour = 'bypass'", "Choose from: all, half, one, none"),
        ("```toml\nextends = 'ft2'\n```", "Remove the lines that start with ```"),
        ("# nothing yet", "is empty"),
        (GUN + "damage.rerolls = 1", "reroll_on: is missing"),
        (GUN + "damage.row = 'target.screens'", "does nothing without faces"),
        (GUN + "bands = [6, 18]\ndamage.dice = 1", "cannot be given with bands"),
        (GUN + "damage.dice = 1000", "must be at most 100"),
        (GUN + "damage = '100d100'", "too many results"),
        (GUN + "damage.reroll_on = [1, 2, 3, 4, 5, 6]", "too many results"),
        (GUN + "damage = { dice = 60, sides = 20, best = 30 }", "too many results"),
        ("construction.limits.x.ok = 'count.a-battery < 3'", "as count.a_battery"),
    ],
)
def test_a_wrong_file_is_told_where_and_what_to_do(text, message):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        odds("gun" if GUN in text else "a-battery", "ft2+" + write(text), range=6)
    assert re.match(r"mine\.toml: |fleet-book\.toml: edition", str(caught.value))


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        (
            "weapons.a-battery.mas=4",
            '--set: weapons.a-battery.mas: no key "mas". Did you mean "mass"',
        ),
        ("fire.order=by-mass", "Choose from: alternate, simultaneous, as-if-simultaneous, random"),
        ("weapons.a-battery.damage.dice[3]=1", "Choose an entry from [0] to [2]"),
        ("turns=4", "turns: changes a scenario"),
        ("fire.order", "Write KEY=VALUE"),
    ],
)
def test_a_wrong_setting(setting, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_rules("ft2", rule_settings([setting]))


def test_an_overlay_needs_something_under_it():
    with pytest.raises(InputError, match=r"Write ft2\+railgun-4d6"):
        load_rules("railgun-4d6")
    assert load_setup("duel", changes_of("railgun-4d6")).rules.name == "ft2+railgun-4d6"


@pytest.mark.parametrize(
    ("scenario", "rules"), [("duel", "fleet-book"), ("fleet-book-line", "ft3-alt")]
)
def test_designs_keep_to_their_edition(scenario, rules):
    with pytest.raises(InputError, match="another edition"):
        load_setup(scenario, changes_of(rules))


def test_nothing_that_plays_names_a_rule_set_or_a_weapon():
    weapons = {name for spec in ("ft2", "fleet-book") for name in load_rules(spec).weapons}
    mechanisms = {"vector"}  # also a plain word, so it counts only in quotes
    names = "|".join(map(re.escape, set(shipped_rules()) - mechanisms))
    quoted = "|".join(map(re.escape, weapons - {"missile"} | mechanisms))
    pattern = re.compile(
        rf"\b({names})\b|[\"']({quoted})[\"']|\.edition\b|rules\.name\s*(==|!=|in)\W"
    )
    folders = (PACKAGE / "engine", PACKAGE / "doctrine", shipped_folder("ai"))
    files = [path for folder in folders for path in folder.rglob("*.py")]
    assert len(files) > 30
    assert [path.name for path in files if pattern.search(path.read_text(encoding="utf-8"))] == []


def test_the_manual_has_every_key_and_every_switch():
    docs = PACKAGE.parent / "docs"
    names = ("rule-files.md", "weapons.md", "gauges.md", "table.md")
    pages = [(docs / name).read_text(encoding="utf-8") for name in names]
    words = set(re.findall(r"\w+", " ".join(pages)))
    modules = (rule_keys, weapon_keys, rolls, gauges)
    kinds = [kind for module in modules for kind in vars(module).values()]
    tables = [
        k
        for k in kinds
        if isinstance(k, type)
        and attrs.has(k)
        and k.__module__ in [module.__name__ for module in modules]
    ]
    assert {key for table in tables for key in keys_of(table)} - words == set()
    played = (docs / "rules-played.md").read_text(encoding="utf-8")
    for spec in ("ft3-alt", "fleet-book+railgun-4d6+vector", "continuum"):
        assert all(f"`switches.{name}`" in played for name in load_rules(spec).switch_facts)
