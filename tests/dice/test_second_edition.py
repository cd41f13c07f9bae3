"""Every second-edition weapon against the rulebook's dice."""

from fractions import Fraction as F

import pytest

from tests.dice.by_hand import BEAM_DIE, added, shot, then, throws

BATTERIES = {
    "c-battery": {12: 1},
    "b-battery": {12: 2, 24: 1},
    "a-battery": {12: 3, 24: 2, 36: 1},
    "aa-battery": {18: 4, 36: 3, 54: 2},
}


def beam_dice(dice, level=0):
    return added(*[throws(lambda face: BEAM_DIE[level][face - 1], 6)] * dice)


@pytest.mark.parametrize("weapon", BATTERIES)
@pytest.mark.parametrize(
    ("screens", "armour"), [(0, 0), (1, 0), (2, 0), (3, 0), (0, 1), (0, 2), (1, 1), (3, 2)]
)
def test_batteries_roll_their_dice_against_screens_and_armour(weapon, screens, armour):
    near = 0
    for far, dice in BATTERIES[weapon].items():
        expected = beam_dice(dice, min(3, screens + armour))
        for distance in (near, far):
            found = shot(weapon, "ft2", distance, screens=screens, armour=armour)
            assert (found.distribution, found.hit) == (expected, 1 - expected[0])
        near = far + 0.01
    beyond = shot(weapon, "ft2", near)
    assert (beyond.hit, beyond.mean) == (0, 0)


def test_a_band_edge_allows_a_hair_more():
    assert shot("a-battery", "ft2", 12 + 1e-7).mean == 2
    assert shot("a-battery", "ft2", 12 + 1e-5).mean == F(4, 3)


@pytest.mark.parametrize(
    ("distance", "chance"), [(18, F(171, 1296)), (36, F(16, 216)), (54, F(1, 36))]
)
def test_two_ones_burn_out_an_aa_battery(distance, chance):
    assert shot("aa-battery", "ft2", distance).effects == {"burn_out": chance}


@pytest.mark.parametrize(("distance", "need"), [(6, 3), (12, 4), (18, 5), (24, 6), (24.5, 7)])
def test_a_torpedo_ignores_screens_and_armour(distance, need):
    found = shot("pulse-torpedo", "ft2", distance, screens=3, armour=2)
    assert found.distribution == throws(lambda hit, damage: damage * (hit >= need), 6, 6)
    assert found.hit == F(7 - need, 6)


@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize("armour", [0, 1, 2])
def test_armour_comes_off_a_railguns_damage_die(size, armour):
    for distance, need in {6: 2, 12: 3, 18: 4, 24: 5, 30: 6, 31: 7}.items():
        assert shot(
            "railgun", "ft2", distance, class_=size, armour=armour, screens=3
        ).distribution == throws(
            lambda hit, die, need=need: (hit >= need) * size * (2 if die - armour >= 4 else 1), 6, 6
        )


def test_one_shot_weapons_ignore_defences():
    for distance, dice in {6: 3, 12: 2, 18: 1, 19: 0}.items():
        assert shot("submunition", "ft2", distance, screens=3, armour=2).distribution == beam_dice(
            dice
        )
    assert shot("scattergun", "ft2", 12, screens=3, armour=2).distribution == throws(int, 6)
    assert shot("missile", "ft2", 6, screens=3).distribution == throws(lambda a, b: a + b, 6, 6)


def test_needles():
    beam, missile = shot("needle-beam", "ft2", 9, screens=3), shot("needle-missile", "ft2", 6)
    assert (beam.mean, beam.effects) == (0, {"knock_out": F(1, 6)})
    assert shot("needle-beam", "ft2", 9.1).hit == 0
    assert (missile.distribution, missile.effects) == (throws(int, 6), {"knock_out": F(1, 2)})


@pytest.mark.parametrize("screens", range(4))
def test_screens_come_off_an_emp_die(screens):
    found = shot("emp-missile", "ft2", 6, screens=screens)
    assert (found.mean, found.effects) == (0, {"threshold_check": F(4 - screens, 6)})


@pytest.mark.parametrize("rules", ["ft2", "ft3-alt"])
@pytest.mark.parametrize(
    ("weapon", "against", "screens", "faces"),
    [
        ("pdaf", "fighters", 0, (0, 0, 0, 1, 1, 2)),
        ("pdaf", "fighters", 1, (0, 0, 0, 0, 1, 2)),
        ("adaf", "fighters", 0, (0, 0, 0, 1, 1, 2)),
        ("pdaf", "missiles", 0, (0, 0, 0, 0, 0, 1)),
        ("adaf", "missiles", 0, (0, 0, 0, 0, 0, 1)),
        ("scattergun", "fighters", 0, (1, 2, 3, 4, 5, 6)),
        ("scattergun", "fighters", 1, (0, 1, 1, 2, 2, 3)),
        ("scattergun", "missiles", 0, (0,) * 6),
        ("a-battery", "fighters", 0, (0,) * 6),
        *(("fighter-guns", "ships", level, faces) for level, faces in enumerate(BEAM_DIE)),
        ("fighter-guns", "fighters", 0, (0, 0, 0, 1, 1, 2)),
        ("fighter-guns", "fighters", 1, (0, 0, 0, 0, 1, 2)),
        ("interceptor-guns", "fighters", 0, (0, 0, 1, 1, 2, 2)),
        ("interceptor-guns", "ships", 0, (0,) * 6),
        ("attack-fighter-guns", "ships", 0, (0, 0, 1, 1, 2, 2)),
        ("attack-fighter-guns", "fighters", 0, (0, 0, 0, 0, 0, 1)),
        ("torpedo-fighter-guns", "fighters", 0, (0, 0, 0, 0, 0, 1)),
        ("torpedo-fighter-guns", "ships", 0, (0,) * 6),
        ("fighter-torpedo", "ships", 3, (0, 0, 0, 4, 5, 6)),
        ("kravak-fighter-guns", "ships", 3, (0, 0, 0, 1, 1, 2)),
    ],
)
def test_fighters_and_point_defence_are_the_same_under_bell(rules, weapon, against, screens, faces):
    options = {"against": against, "screens": screens, "mass": 2, "thrust": 8}
    assert shot(weapon, rules, 6, **options).distribution == throws(lambda n: faces[n - 1], 6)
    assert shot(weapon, rules, 6.1, **options).hit == 0


def test_a_c_battery_as_point_defence():
    assert shot("c-battery", "ft2", 6, against="fighters").mean == F(2, 6)
    assert shot("c-battery", "ft2", 6, against="missiles").mean == F(1, 6)


def test_several_mounts_add_up():
    found = shot("pulse-torpedo", "ft2", 12, count=3)
    one = then({True: F(1, 2), False: F(1, 2)}, lambda hit: throws(int, 6) if hit else {0: 1})
    assert (found.distribution, found.hit) == (added(one, one, one), F(7, 8))
