"""Battles reproduce `odds`, and the switches that show only in play do what the rulings say."""

import math
from collections import Counter
from fractions import Fraction as F

import numpy as np
import pytest
import tomli_w

from ftsim.engine.results.columns import COLUMNS, SIDE_COLUMNS
from ftsim.errors import DoctrineError
from ftsim.model.rules.stacking import load_rules
from ftsim.play.jobs import Job, play
from ftsim.play.match import prepare
from ftsim.replays.replay import replay_match
from tests.dice.by_hand import EXAMPLES, mean, shot

BASES = ["ft2", "ft3-alt", "fleet-book"]
BATTLES = 6000
SIGMAS = 4.8
"""Thousands of comparisons are made, so each is allowed a one-in-a-million error."""
DOGFIGHTER = """
from ftsim.doctrine import STEADY, strike
PLAIN_PYTHON = True
def helm(view, ship): return STEADY
def fly_fighters(view, group): pass
def attack(view, flight):
    for other in view.enemy_flights:
        strike(view, other)
"""
PIVOTER = """
from ftsim.doctrine import Order
PLAIN_PYTHON = True
def helm(view, ship): return Order(turn=6, accelerate=0)
"""


class Range:
    """Blue fires north at red, which lies `apart` from it."""

    def __init__(self, folder):
        self.folder = folder

    def match(self, rules, blue, red, apart=5, changes=None, doctrines=None, **more):
        sides, designs = {}, {}
        for name, given, y, course in (("blue", blue, 100, 12), ("red", red, 100 + apart, 6)):
            hull = {"hull": 500} if "fleet-book" in rules else {}
            designs[name] = {"mass": 1000, **hull, **given.get("design", {})}
            control = [{"type": "fire-control"}] * bool(hull)
            designs[name]["systems"] = [*control, *given.get("systems", ())]
            ship = {"design": name, "at": [100, y], "course": course, **given.get("ship", {})}
            fighters = [{"at": [100, y], **group} for group in given.get("fighters", ())]
            sides[name] = {"doctrine": "drift", "ships": [ship], "fighters": fighters}
        path = self.folder / "range.toml"
        table = {"width": 300, "height": 300}
        scenario = {"rules": rules.split("+")[0], "turns": 1, "table": table, **more}
        path.write_text(tomli_w.dumps(scenario | {"designs": designs, "sides": sides}))
        return prepare(path, rules, doctrines, changes)

    def play(self, *arguments, battles=BATTLES, **options):
        played = play(Job(self.match(*arguments, **options), 11, 0, battles))
        names = [*COLUMNS, *(f"{side}.{name}" for side in ("blue", "red") for name in SIDE_COLUMNS)]
        return dict(zip(names, played.rows.T, strict=True)), played.tallies

    def doctrine(self, text):
        (self.folder / "mine.py").write_text(text)
        return {"blue": str(self.folder / "mine.py")}


@pytest.fixture
def field(tmp_path):
    return Range(tmp_path)


def assert_mean(found, spread, samples=BATTLES):
    expected = mean(spread)
    variance = sum((value - expected) ** 2 * chance for value, chance in spread.items())
    assert abs(found - expected) <= SIGMAS * math.sqrt(variance / samples) + 1e-9


def assert_chance(found, chance):
    assert_mean(found, {1: chance, 0: 1 - chance})


def assert_drawn_from(values, spread):
    assert set(values) <= set(spread)
    assert_mean(values.mean(), spread)
    for value, chance in spread.items():
        if chance > 0.01:
            assert_chance((values == value).mean(), chance)


def mounts(rule_sets, wanted):
    """Each weapon at its lowest and its highest class. An overlay's only where it changes them."""
    for rules in rule_sets:
        base = load_rules(rules.split("+")[0])
        full = load_rules(rules)
        for name, rule in full.weapons.items():
            is_new = (
                "+" not in rules
                or rule != base.weapons.get(name)
                or full.modifiers != base.modifiers
            )
            if is_new and wanted(rule):
                for size in sorted({min(1, rule.classes), rule.classes}):
                    system = {"type": name} | ({"class": size} if size else {})
                    yield pytest.param(rules, system, id=f"{full.name}-{name}-{size}")


def house_rules():
    """Those with orders are tested with the orders given, in test_new_weapons_in_play."""
    for path in sorted(EXAMPLES.glob("*.toml")):
        if "orders." in path.read_text():
            continue
        yield f"{'fleet-book' if 'fleet-book' in path.read_text() else 'ft2'}+{path}"


def odds_of(rules, system, distance, **options):
    return shot(system["type"], rules, distance, class_=system.get("class"), **options)


EVERY_RULE_SET = [*BASES, *(f"{base}+railgun-4d6" for base in BASES), *house_rules()]


@pytest.mark.parametrize(
    ("rules", "system"),
    [*mounts(EVERY_RULE_SET, lambda rule: rule.damage and rule.is_mounted)],
)
def test_a_ships_weapon(field, rules, system):
    rule = load_rules(rules).weapons[system["type"]]
    flies = rule.flight or rule.salvo
    stores = (
        [{"type": rule.salvo.magazine, "size": 1}] if rule.salvo and rule.salvo.magazine else []
    )
    blue = {"systems": [system | {"count": 1 if flies else 2}, *stores], "design": {"mass": 60}}
    for apart, screens, armour in ((5.5, 0, 0), (12, 1, 2), (17.5, 2, 1)):
        red = {"design": {"screens": screens, "armour": armour}}
        rows, tallies = field.play(rules, blue, red, apart)
        target = {"mass": 1000, "thrust": 0, "screens": screens, "armour": armour}
        firer = {"firer_mass": 60, "firer_thrust": 0, "count": 1 if flies else 2}
        expected = odds_of(rules, system, 3 if flies else apart, **target, **firer)
        if not expected.stopped:
            assert_drawn_from(rows["red.hull_lost"], expected.distribution)
            continue
        dealt = sum(n for key, n in tallies.items() if key[0] == "weapon" and key[3] == "damage")
        assert_mean(dealt / BATTLES, expected.distribution)
        stopped = dealt / BATTLES - rows["red.hull_lost"].mean()
        assert_chance(stopped / armour, expected.stopped / armour)


@pytest.mark.parametrize("rules", BASES)
def test_fighters_against_ships(field, rules):
    for name, kind in load_rules(rules).fighters.types.items():
        weapon = kind.ordnance or kind.weapon or "fighter-guns"
        for screens in range(3):
            red = {"design": {"screens": screens}}
            rows, _ = field.play(rules, {"fighters": [{"type": name}]}, red)
            expected = shot(weapon, rules, 3, screens=screens, count=6, against="ships")
            assert_drawn_from(rows["red.hull_lost"], expected.distribution)


def kills(tallies, side, battles=BATTLES):
    return (
        sum(n for key, n in tallies.items() if key[:2] == ("weapon", side) and key[3] == "kills")
        / battles
    )


def capped(spread, most):
    totals = Counter()
    for value, chance in spread.items():
        totals[min(value, most)] += chance
    return totals


def threats(rules):
    """Red's ship leaves the table after launching, so that blue has nothing else to fire at."""
    away = {"ship": {"speed": 500}}
    yield "fighters", 0, 6, away | {"fighters": [{"type": "standard"}]}
    yield "fighters", 1, 6, away | {"fighters": [{"type": "heavy"}]}
    yield "missiles", 0, 1, away | {"systems": [{"type": "missile"}]}
    if rules == "fleet-book":
        yield "salvos", 0, 6, away | {"systems": [{"type": "salvo-rack"}]}


@pytest.mark.parametrize(
    ("rules", "system"),
    [
        *mounts(
            BASES,
            lambda rule: not rule.fighters_only and (rule.against_fighters or "d10" in rule.tags),
        )
    ],
)
@pytest.mark.parametrize("kind", ["warship", "station"])
def test_point_defence_and_flak(field, rules, system, kind):
    for against, screens, size, red in threats(rules):
        _, tallies = field.play(rules, {"systems": [system], "design": {"kind": kind}}, red)
        expected = odds_of(
            rules, system, 3, against=against, screens=screens, station=kind == "station"
        )
        assert_mean(kills(tallies, "blue"), capped(expected.distribution, size))


@pytest.mark.parametrize("rules", ["ft2", "fleet-book"])
def test_fighters_against_fighters_and_missiles(field, rules):
    doctrines, battles = field.doctrine(DOGFIGHTER), 300
    types = load_rules(rules).fighters.types
    for name in ("standard", "interceptor", "attack", "torpedo", "kravak"):
        for against, screens, size, red in threats(rules):
            weapon = types[name].weapon or "fighter-guns"
            expected = shot(weapon, rules, 3, against=against, screens=screens, count=4)
            if expected.hit:
                blue = {"fighters": [{"type": name, "size": 4}]}
                _, tallies = field.play(rules, blue, red, doctrines=doctrines, battles=battles)
                assert_mean(
                    kills(tallies, "blue", battles), capped(expected.distribution, size), battles
                )


def markers(*scores):
    """Guns that always do a set damage, so that what the enemy takes shows which survive."""
    changes = {
        f"weapons.gun{score}": {"range": 50, "fire_control": "none", "damage": {"score": score}}
        for score in scores
    }
    return [{"type": f"gun{score}"} for score in scores], changes


def blow(damage, ships=()):
    return [{"turn": 1, "side": "blue", "damage": damage, "ships": list(ships)}]


def test_published_chances_of_losing_named_systems(field):
    systems, changes = markers(1, 2, 4)
    blue = {"systems": systems, "design": {"mass": 40}}
    rows, _ = field.play("ft2", blue, {}, changes=changes, events=blow(5))
    for named, chance in ((1, F(1, 6)), (3, F(1, 36)), (7, F(1, 216))):
        assert_chance((rows["red.hull_lost"] & named == 0).mean(), chance)
    for damage, chance in ((5, F(5, 6)), (10, F(5, 9)), (15, F(5, 18))):
        rows, _ = field.play("ft2", blue, {}, changes=changes, events=blow(damage))
        assert_chance((rows["red.hull_lost"] & 1).mean(), chance)


def test_published_losses_of_one_big_ship_and_of_four_small(field):
    (gun,), changes = markers(1)
    big = {"systems": [gun] * 4, "design": {"hull": 40}}
    rows, _ = field.play("fleet-book", big, {}, changes=changes, events=blow(10))
    assert_chance(1 - rows["red.hull_lost"].mean() / 4, F(1, 6))
    small = {"systems": [gun], "design": {"hull": 10}, "ship": {"count": 4}}
    rows, _ = field.play("fleet-book", small, {}, changes=changes, events=blow(10, ["blue 1"]))
    assert set(rows["red.hull_lost"]) == {3}


def test_who_fires_first(field):
    systems, deadly = markers(600)
    one, two = {"systems": systems}, {"systems": systems, "ship": {"count": 2}}
    rows, _ = field.play("ft2", two, one, changes=deadly | {"fire.first": "die"})
    assert_chance(rows["blue.ships_lost"].mean(), F(1, 2))
    rows, _ = field.play("ft2", two, one, changes=deadly)
    assert set(rows["blue.ships_lost"]) == {0}
    rows, _ = field.play("ft2", one, one, changes=deadly | {"fire.order": "simultaneous"})
    assert set(rows["blue.ships_lost"]) == set(rows["red.ships_lost"]) == {1}


def test_the_halted_pivot(field):
    doctrines = field.doctrine(PIVOTER)
    assert (
        replay_match(field.match("ft2", {}, {}, doctrines=doctrines), 1, 0).frames[-1]["ships"][0][
            "course"
        ]
        == 6
    )
    with pytest.raises(DoctrineError, match="blue"):
        field.play("ft2", {}, {}, changes={"movement.halted_pivot": False}, doctrines=doctrines)


@pytest.mark.parametrize(("lost_to", "left"), [("threshold-checks", 0), ("nothing", 3)])
def test_repair_parties_take_threshold_checks(field, lost_to, left):
    changes = {"repair.parties_lost_to": lost_to, "hull.thresholds": 1}
    match = field.match("ft2", {"design": {"mass": 40}}, {}, changes=changes, events=blow(5))
    assert replay_match(match, 1, 0).frames[-1]["ships"][0]["parties"] == left


@pytest.mark.parametrize("first", [False, True])
def test_fighters_that_move_first_are_left_behind(field, first):
    red = {"ship": {"course": 3, "speed": 10}}
    changes = {"switches.fighters_move_first": first}
    _, tallies = field.play("ft2", {"fighters": [{}]}, red, changes=changes, battles=1)
    assert tallies["flight", "blue", "standard fighters", "struck", None] == (0 if first else 6)


@pytest.mark.parametrize(("endurance", "strikes"), [(True, 3), (False, 8)])
def test_endurance(field, endurance, strikes):
    changes = {"fighters.endurance": endurance}
    _, tallies = field.play("ft2", {"fighters": [{}]}, {}, changes=changes, turns=8, battles=1)
    assert tallies["flight", "blue", "standard fighters", "struck", None] == 6 * strikes


@pytest.mark.parametrize(("morale", "chance"), [(False, 1), (True, F(2, 6))])
def test_morale(field, morale, chance):
    changes = {"fighters.morale": morale, "weapons.pdaf.against_fighters.damage": {"score": 4}}
    _, tallies = field.play(
        "ft2", {"fighters": [{}]}, {"systems": [{"type": "pdaf"}]}, changes=changes
    )
    assert_chance(
        tallies["flight", "blue", "standard fighters", "struck", None] / 2 / BATTLES, chance
    )


@pytest.mark.parametrize(("rated", "chance"), [(False, F(5, 10)), (True, F(4, 10))])
def test_a_damaged_drive_under_bell(field, rated, chance):
    red = {"design": {"thrust": 8}, "ship": {"lost": ["drive"]}}
    changes = {"switches.rated_thrust_counts": rated}
    rows, _ = field.play("ft3-alt", {"systems": [{"type": "a-battery"}]}, red, changes=changes)
    assert_chance(np.mean(rows["red.hull_lost"] > 0), chance)


def test_bells_tech_levels_and_station(field):
    blue = {"systems": [{"type": "b-battery"}], "design": {"kind": "station"}}
    changes = {"sides.blue.tech": {"hit": 15, "damage": 3}}
    rows, _ = field.play("ft3-alt", blue, {}, changes=changes)
    expected = shot("b-battery", "ft3-alt", 5, station=True, tech_hit=15, tech_damage=3)
    assert expected.hit == F(85, 100)
    assert_drawn_from(rows["red.hull_lost"], expected.distribution)
