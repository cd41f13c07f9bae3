"""Jim Bell's two tables, cell by cell, with his modifiers and the other readings of his post."""

from fractions import Fraction as F

import pytest

from tests.dice.by_hand import shot, then, throws

TO_HIT = {
    "c-battery": "70 60 60 50 40 20",
    "b-battery": "60 60 50 50 40 30 20 10",
    "a-battery": "50 50 50 50 50 40 30 20 10",
    "aa-battery": "30 40 50 50 50 50 50 40 30 20 10",
    "pulse-torpedo": "70 60 50 40 30 20 10",
    "railgun": "80 70 60 50 40 30 20 10",
}
# For rolls of -5 to 10.
DAMAGE = {
    "c-battery": "0000001111111122",
    "b-battery": "0001111112222233",
    "a-battery": "1111222223333344",
    "aa-battery": "1122222333344455",
    "pulse-torpedo": "0000001223344556",
    "railgun": "0000001111122222",
}


def bell(weapon, distance, **options):
    return shot(weapon, "ft3-alt", distance, **options)


def percent(weapon="a-battery", distance=6, **options):
    return bell(weapon, distance, **options).hit * 100


def expected(weapon, shift, times=1):
    """At range 6, with the damage roll moved along the table by `shift`."""
    hit = F(int(TO_HIT[weapon][:2]), 100)
    damage = throws(lambda die: times * int(DAMAGE[weapon][max(-5, min(10, die + shift)) + 5]), 10)
    return then({True: hit, False: 1 - hit}, lambda hits: damage if hits else {0: 1})


@pytest.mark.parametrize("weapon", TO_HIT)
def test_every_cell_of_the_table_to_hit(weapon):
    cells = [int(cell) for cell in TO_HIT[weapon].split()]
    for band, cell in enumerate(cells):
        assert percent(weapon, 6 * band + 0.01) == percent(weapon, 6 * band + 6) == cell
        assert percent(weapon, 6 * band + 6, station=True) == cell + 10
    assert percent(weapon, 6 * len(cells) + 0.01, station=True, tech_hit=50) == 0


@pytest.mark.parametrize("weapon", DAMAGE)
def test_every_cell_of_the_damage_table(weapon):
    """A one-sided die, shifted by the tech level, reads each cell alone."""
    one_face = {f"weapons.{weapon}.damage.{k}": v for k, v in (("sides", 1), ("highest", 10))}
    for roll, cell in zip(range(-5, 11), DAMAGE[weapon], strict=True):
        found = bell(weapon, 6, tech_damage=roll - 1, set=one_face)
        assert found.mean / found.hit == int(cell)


@pytest.mark.parametrize("weapon", DAMAGE)
def test_each_level_of_screen_and_armour_takes_two_off(weapon):
    for screens in range(4):
        for armour in range(3):
            found = bell(weapon, 6, screens=screens, armour=armour)
            assert found.distribution == expected(weapon, -2 * (screens + armour))
            assert found.effects == {}


@pytest.mark.parametrize("size", [2, 3])
def test_a_railguns_damage_is_times_its_class(size):
    assert bell("railgun", 6, class_=size).distribution == expected("railgun", 0, size)


@pytest.mark.parametrize(
    ("mass", "thrust", "chance"),
    [
        (10, 4, 30),
        (11, 4, 40),
        (20, 4, 40),
        (21, 4, 50),
        (21, 7, 50),
        (21, 8, 40),
        (2, 8, 20),
        (20, 9, 30),
    ],
)
def test_small_and_fast_ships_are_harder_to_hit(mass, thrust, chance):
    assert percent(mass=mass, thrust=thrust) == chance


def test_there_is_no_shot_at_nothing_percent_or_less():
    for distance in (42, 54):
        found = bell("a-battery", distance, mass=2, thrust=8)
        assert (found.hit, found.distribution) == (0, {0: 1})


def test_weapons_without_a_row_ignore_the_modifiers():
    for weapon in ("submunition", "needle-beam", "scattergun", "missile"):
        assert bell(weapon, 6, mass=2, thrust=8, station=True) == shot(weapon, "ft2", 6)


def test_a_c_battery_as_point_defence():
    for against, chance in {"fighters": F(4, 10), "missiles": F(3, 10)}.items():
        assert bell("c-battery", 6, against=against).distribution == {0: 1 - chance, 1: chance}
        assert percent("c-battery", 7, against=against) == 0


@pytest.mark.parametrize("weapon", TO_HIT)
@pytest.mark.parametrize(("against", "penalty"), [("fighters", 20), ("missiles", 30)])
def test_a_station_fires_at_flights_off_the_basic_table(weapon, against, penalty):
    for band, cell in enumerate(map(int, TO_HIT[weapon].split()), start=1):
        found = bell(weapon, 6 * band, against=against, station=True)
        assert found.hit == found.mean == F(max(0, cell - penalty), 100)
    assert percent(weapon, 12, against=against) == 0


def test_tech_levels():
    assert percent(tech_hit=15) == 65
    assert percent(tech_hit=90) == 100
    assert percent(tech_hit=10, against="fighters", station=True) == 40
    assert percent("c-battery", tech_hit=10, against="fighters") == 50
    for shift in (-3, 2):
        assert bell("b-battery", 6, tech_damage=shift).distribution == expected("b-battery", shift)


def test_the_size_modifiers_may_add():
    add = {"switches.size_modifiers_add": True}
    assert (percent(mass=10, set=add), percent(mass=20, set=add)) == (20, 40)


def test_defences_may_count_three_levels_at_most():
    capped = {"switches.defence_levels_capped": True}
    for weapon in ("a-battery", "pulse-torpedo"):
        assert bell(weapon, 6, screens=3, armour=2, set=capped).distribution == expected(weapon, -6)


def test_screens_may_let_shot_through():
    options = {"screens": 2, "armour": 1, "set": {"switches.screens_stop_shot": False}}
    for weapon, shift in {"pulse-torpedo": -2, "railgun": -2, "a-battery": -6}.items():
        assert bell(weapon, 6, **options).distribution == expected(weapon, shift)


def test_a_stations_bonus_may_count_against_flights():
    options = {"station": True, "set": {"switches.station_bonus_on_flak": True}}
    assert percent(against="fighters", **options) == 40
    assert percent(against="missiles", **options) == 30
