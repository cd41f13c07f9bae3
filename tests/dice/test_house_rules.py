"""Each example house rule against a calculation that shares no code with the tables."""

from fractions import Fraction as F

import pytest
from pytest import approx

from ftsim.model.rules.rule_text import differences
from ftsim.model.rules.stacking import load_rules
from ftsim.model.ships.design import Design, Fitting
from ftsim.model.ships.shipyard import build
from tests.dice.by_hand import BEAM_DIE, EXAMPLES, added, mean, shot, then, throws


def example(name, base=""):
    return f"{base}{base and '+'}{EXAMPLES / name}.toml"


def built(name, *systems, **design):
    fitted = tuple(Fitting(type=system) for system in systems)
    return build("ship", Design(systems=fitted, **design), load_rules(example(name)))


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.stem)
def test_an_example_is_short(path):
    assert len(path.read_text().splitlines()) < 30


@pytest.mark.parametrize("screens", range(3))
def test_heavy_beam(screens):
    reroll = F(10, 6) / F(5, 6)
    die = mean(throws(lambda n: max(0, max(0, n - 2) - screens), 6)) + reroll / 6
    for distance, dice in {12: 2, 24: 1, 36: 0}.items():
        found = shot("heavy-beam-3", example("heavy-beam"), distance, screens=screens)
        assert found.mean == approx(float(dice * die), abs=1e-10)


@pytest.mark.parametrize("size", range(1, 5))
@pytest.mark.parametrize("armour", range(3))
def test_margin_railgun(size, armour):
    for need in range(2, 7):

        def damage(first, second, need=need):
            roll = max(first, second) if size >= 3 else first
            step = min(3, roll - need) - armour
            return [1, size, 2 * size, 3 * size][step] if step >= 0 else 0

        options = {"distance": 6 * (need - 1), "class_": size}
        found = shot("margin-railgun", example("margin-railgun", "ft2"), armour=armour, **options)
        assert found.distribution == throws(damage, 6, 6)
        boxes = shot("margin-railgun", example("margin-railgun", "fleet-book"), armour=5, **options)
        assert boxes.stopped == boxes.hit


def test_dearer_a_battery():
    changed = differences(load_rules("ft2"), load_rules(example("dearer-a-battery")))
    assert changed == [("weapons.a-battery.mass", 3, 4)]
    assert not built("dearer-a-battery", "a-battery", mass=6).price.legal


def test_tougher_cruisers():
    ships = {mass: built("tougher-cruisers", mass=mass) for mass in (18, 22, 40)}
    assert (ships[22].rows, ships[22].thresholds[:3]) == ((2, 3, 3, 3), (6, 6, 5))
    assert (ships[18].rows, ships[40].thresholds[:3]) == ((4, 5), (6, 5, 4))


@pytest.mark.parametrize("screens", range(3))
def test_graser(screens):
    hits = throws(lambda a, b: BEAM_DIE[screens][a - 1] + BEAM_DIE[screens][b - 1], 6, 6)
    found = shot("graser-3", example("graser"), 30, screens=screens, armour=99)
    assert found.distribution == then(hits, lambda count: added(*[throws(int, 6)] * count))
    assert (found.hit, found.stopped) == (1 - hits[0], 2 * mean(hits))


@pytest.mark.parametrize(("distance", "screens", "less"), [(6, 0, 0), (7, 0, 1), (30, 2, 4)])
def test_plasma_lance(distance, screens, less):
    table = {6: 1, 7: 2, 8: 2, 9: 3, 10: 4, 11: 6, 12: 9}
    found = shot("plasma-lance", example("plasma-lance", "ft2"), distance, screens=screens)
    assert found.distribution == throws(lambda a, b: table.get(a + b - less, 0), 6, 6)
    assert found.effects == {"burn_out": F(1, 36)}


def test_gatling():
    one = throws(
        lambda hit, again, a, b: min(a, b) * ((again if hit == 1 else hit) >= 4), 6, 6, 4, 4
    )
    found = shot("gatling", example("gatling", "ft3-alt"), 8)
    assert (found.distribution, found.hit) == (added(one, one, one), 1 - one[0] ** 3)


@pytest.mark.parametrize(("distance", "mass", "need"), [(6, 100, 2), (18, 100, 3), (18, 99, 4)])
def test_critical_torpedoes(distance, mass, need):
    found = shot("pulse-torpedo", example("critical-torpedoes"), distance, mass=mass, armour=9)
    assert found.distribution == throws(
        lambda hit, a, b: a + b if hit == 6 else a * (hit >= need), 6, 6, 6
    )
    assert found.stopped == F(6 - need, 6) * 2


def test_nimble_escorts():
    rules, plain, less = example("nimble-escorts"), F(4, 6), F(2, 6)
    assert shot("b-battery", rules, 12, mass=18, thrust=6).mean == 2 * less
    assert shot("b-battery", rules, 12, mass=19, thrust=6).mean == 2 * plain
    assert shot("b-battery", rules, 12, mass=18, thrust=6, firer_thrust=6).mean == 2 * plain
    assert shot("b-battery", rules, 12, station=True).mean == 3 * plain


def test_ablative_armour():
    rules = example("ablative-armour")
    torpedo = throws(lambda hit, die: max(1, die - 2) * (hit >= 3), 6, 6)
    assert shot("pulse-torpedo", rules, 6, armour=2, count=2).distribution == added(
        torpedo, torpedo
    )
    volley = throws(lambda *dice: max(0, sum(BEAM_DIE[0][n - 1] for n in dice) - 2), 6, 6, 6, 6)
    assert shot("submunition", rules, 12, armour=2, count=2).distribution == volley


@pytest.mark.parametrize("screens", range(4))
def test_screen_saves(screens):
    point = throws(lambda die: int(die < 7 - screens), 6)
    rolled = throws(lambda hit, die: die * (hit >= 3), 6, 6)
    found = shot("pulse-torpedo", example("screen-saves"), 6, screens=screens)
    assert found.distribution == then(rolled, lambda points: added(*[point] * points))


def test_shredder():
    die = throws(lambda face, extra: BEAM_DIE[0][face - 1] + extra * (face == 6), 6, 3)
    found = shot("shredder", example("shredder", "fleet-book"), 18, armour=9)
    assert (found.distribution, found.stopped) == (added(die, die), F(4, 3))


def test_spinal_mount():
    rules = example("spinal-mount")
    found = shot("spinal-mount", rules, 24.2, firer_mass=60, kind="station")
    hit = 1 - F(6, 10) ** 2
    best = throws(lambda *dice: sum(dice) - min(dice), 8, 8, 8)
    assert found.distribution == then({1: hit, 0: 1 - hit}, lambda hits: best if hits else {0: 1})
    assert shot("spinal-mount", rules, 25).hit == F(4, 10)
    one, bare = built("spinal-mount", "spinal-mount", mass=62), built("spinal-mount", mass=62)
    assert (one.price.fitted_mass, one.price.points - bare.price.points) == (13, 65)
    assert built("spinal-mount", "spinal-mount", "spinal-mount", mass=30).price.faults == (
        "a ship has one spine",
        "spinal-mount: needs a ship of mass 40",
    )


def test_three_row_hulls():
    big, small = (built("three-row-hulls", mass=mass, hull=31, ftl=False) for mass in (100, 99))
    assert (big.rows, big.price.points) == ((11, 10, 10), 100 + 93)
    assert (small.rows, small.price.points) == ((8, 8, 8, 7), 99 + 62)


def test_heavy_turrets():
    ships = [built("heavy-turrets", "a-battery", mass=mass, ftl=False) for mass in (20, 40)]
    assert [(s.price.fitted_mass, s.price.points) for s in ships] == [(6, 30 + 13), (5, 80 + 13)]


@pytest.mark.parametrize(("size", "sides"), [(1, 4), (3, 8)])
def test_mass_driver(size, sides):
    die = throws(lambda first, extra: first + extra * (first == sides), sides, sides)
    dice = throws(lambda a, b: (a + b >= 7) * (2 if a == b else 1), 6, 6)
    found = shot("mass-driver", example("mass-driver", "ft2"), 20, class_=size)
    assert found.distribution == then(dice, lambda count: added(*[die] * count))
    assert found.effects == {"burn_out": F(3, 36)}


def test_doubles_among_the_best_dice_of_one_roll():
    def score(*dice):
        low, high = sorted(dice)[1:]
        return (low + high + 1) * (2 if low == high else 1)

    roll = {"dice": 3, "best": 2, "add_up": True, "modifier": 1, "score": "roll * (1 + doubles)"}
    found = shot("missile", "ft2", 1, set={"weapons.missile.damage": roll})
    assert found.distribution == throws(score, 6, 6, 6)
