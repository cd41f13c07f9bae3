"""Battles reproduce `odds` for the Phalons' weapons, Continuum's and the samples'."""

import numpy as np
import pytest

import ftsim
from ftsim.dice.armoury import arms_of
from ftsim.model.rules.stacking import load_rules
from tests.engine.battles import book_ship, fight, fit, scenario
from tests.engine.rules.test_gauges import sample

N, SIGMAS = 3000, 4.8
CONTINUUM = load_rules("continuum")
SHIPS = [
    ("continuum", name)
    for name, rule in CONTINUUM.weapons.items()
    if rule.damage and rule.is_mounted
]
SHIPS += [("fleet-book", "pulser"), ("fleet-book", "plasma-bolt-launcher")]
SHIPS += [(sample("six-round-gun"), "revolver")]


def agrees(played, shot):
    spread = np.sqrt(sum(chance * (n - shot.mean) ** 2 for n, chance in shot.distribution.items()))
    return played == pytest.approx(shot.mean, abs=SIGMAS * spread / np.sqrt(N) + 1e-9)


def arms(rules, weapon):
    """Each setting, in class 2 if there is one."""
    every = arms_of(weapon, load_rules(rules))
    return [arm for arm in every if arm.class_ == min(2, every[-1].class_)]


@pytest.mark.parametrize(("rules", "weapon"), SHIPS, ids=[weapon for _, weapon in SHIPS])
def test_at_a_ship(rules, weapon):
    rule = load_rules(rules).weapons[weapon]
    if rule.salvo and rule.salvo.magazine:
        pytest.skip("it fires as its rack does")
    apart = 5 if rule.is_sidearm or weapon == "scattergun" else 10
    screens, speed = int(not rule.is_sidearm), 0 if rule.salvo else 13
    for arm in arms(rules, weapon):
        mount = fit(
            weapon,
            arm.class_ * bool(rule.classes),
            **{"setting": arm.setting} if arm.setting else {},
        )
        red = book_ship(at=(0, apart - speed), speed=speed, mass=120, screens=screens, rows=1)
        changes = (
            {f"weapons.{weapon}.salvo.aimed": [1]} if rule.salvo and rule.salvo.aimed else None
        )
        played = fight(scenario(book_ship(mount), red, rules), changes, n=N)
        asked = {"range": 0 if rule.salvo else apart, "mass": 120, "screens": screens}
        asked["given"] = {"target.speed": speed} if weapon == "gravitic" else None
        shot = ftsim.odds(rule.label(*arm), rules, against="ships", **asked)
        assert shot.mean > 0
        assert agrees(played.tally("blue", rule.label(*arm), "damage"), shot)


@pytest.mark.parametrize(
    "weapon", ["beam-2", "graser-2", "k-gun-2", "torpedo", "spinal-singularity"]
)
def test_layers_take_what_odds_says(weapon):
    name, class_ = weapon.removesuffix("-2"), 2 * weapon.endswith("-2")
    red = book_ship(at=(0, 9), mass=120, armour=[150] * 3, rows=1)
    played = fight(scenario(book_ship(fit(name, class_)), red, "continuum"), n=4 * N)
    [shot] = ftsim.odds(weapon, "continuum", range=9, mass=120, layers=3).to_json()["shots"]
    hull = played.column("red.hull_lost")
    slack = SIGMAS * max(0.3, hull.std()) / np.sqrt(4 * N)
    assert hull.mean() == pytest.approx(shot["mean_to_hull"], abs=slack)
    assert sum(shot["mean_by_layer"]) + shot["mean_to_hull"] == pytest.approx(shot["mean"])


@pytest.mark.parametrize(
    "kind", ["standard", "interceptor", "attack", "torpedo", "graser", "plasma", "mkp", "light"]
)
def test_fighters_at_a_ship(kind):
    fighter = CONTINUUM.fighters.types[kind]
    weapon = fighter.ordnance or fighter.weapon or "fighter-guns"
    blue = {"ships": [book_ship(at=(900, 900))], "fighters": [{"at": [0, 0], "type": kind}]}
    played = fight(scenario(blue, book_ship(at=(0, 9), rows=1), "continuum"), n=N)
    shot = ftsim.odds(weapon, "continuum", range=3, count=fighter.group or 6)
    assert agrees(played.mean("red.hull_lost"), shot)


@pytest.mark.parametrize("weapon", ["pds", "ads", "grapeshot", "gatling", "phaser"])
def test_point_defence(weapon):
    blue = {"ships": [book_ship(at=(900, 900))], "fighters": [{"at": [0, 0], "type": "heavy"}]}
    red = book_ship(fit(weapon, int(weapon == "phaser")), at=(0, 9), course=6)
    played = fight(scenario(blue, red, "continuum"), {"fighters.group": 20}, n=N)
    shot = ftsim.odds(weapon, "continuum", range=3, against="fighters", screens=1)
    assert agrees(played.tally("red", weapon + "-1" * (weapon == "phaser"), "kills"), shot)
