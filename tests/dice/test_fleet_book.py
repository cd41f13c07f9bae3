"""The Fleet Book's weapons, Crimmins's railgun, and the figures that players have published."""

from fractions import Fraction as F

import pytest
from pytest import approx

from tests.dice.by_hand import BEAM_DIE, EXAMPLES, added, shot, then, throws

RULE_SETS = ["ft2", "ft3-alt", "fleet-book"]


def book(weapon, distance=6, **options):
    return shot(weapon, "fleet-book", distance, **options)


def close(value):
    return approx(float(value), abs=1e-10)


def exploding(depth):
    die = throws(int, 6)
    for _ in range(depth):
        die = then(throws(int, 6), lambda n, later=die: added({6: 1}, later) if n == 6 else {n: 1})
    return die


@pytest.mark.parametrize(("screens", "die"), [*enumerate([F(4, 5), F(19, 30), F(7, 15)])])
def test_published_beam_and_fighter_means(screens, die):
    for dice, distance in zip((4, 3, 2, 1, 0), (12, 24, 36, 48, 49), strict=True):
        assert book("beam-4", distance, screens=screens).mean == close(dice * die)
    assert book("fighter-guns", screens=screens, count=6).mean == close([4.8, 3.8, 2.8][screens])


def test_published_means_of_a_d6_gun():
    means = [book("pulse-torpedo", distance).mean for distance in (6, 12, 18, 24, 30, 31)]
    assert means == [F(7, 2) * F(k, 6) for k in (5, 4, 3, 2, 1, 0)]


def test_published_second_edition_beam_die():
    assert [6 * shot("c-battery", "ft2", 12, screens=n).mean for n in range(4)] == [4, 3, 2, 1]


@pytest.mark.parametrize(
    ("size", "published"),
    [
        (1, [1.25, 1, 0.75, 0.5, 0.25]),
        (2, [2.78, 2.22, 1.67, 1.11, 0.556]),
        (3, [4.58, 3.67, 2.75, 1.83, 0.917]),
    ],
)
def test_published_house_railgun(size, published):
    rules = EXAMPLES / "doubling-railgun.toml"
    shots = [shot("railgun", rules, 6 * band, class_=size) for band in range(1, 6)]
    assert [float(each.mean) for each in shots] == approx(published, abs=0.005)
    assert {each.mean / each.hit for each in shots} == {[F(3, 2), F(10, 3), F(11, 2)][size - 1]}


def test_published_point_defence():
    for against in ("fighters", "salvos"):
        assert book("pds", against=against).mean == close(0.8)
        assert book("pds", against=against, count=4).mean == close(3.2)
        assert book("beam-1", against=against).mean == close(0.4)
    assert book("pds").hit == F(1, 2)
    assert book("pds", screens=1).hit == book("beam-1", against="fighters").hit == F(1, 3)
    assert book("beam-2", against="fighters").hit == 0


def test_published_exploding_die():
    found = shot("railgun", "ft2+railgun-4d6", 0, set={"switches.damage_rerolls": True})
    assert found.mean == close(4.2)
    for total in range(1, 19):
        assert found.distribution.get(total, 0) == (F(1, 6 ** (total // 6 + 1)) if total % 6 else 0)


def test_only_a_beams_rerolls_pass_armour():
    found = book("beam-1", armour=20)
    assert (found.stopped, found.mean - found.stopped) == (close(F(2, 3)), close(F(2, 15)))


@pytest.mark.parametrize("screens", range(3))
def test_rerolls_may_be_switched_off(screens):
    found = book("beam-1", screens=screens, set={"switches.rerolls": False})
    assert found.distribution == throws(lambda face: BEAM_DIE[screens][face - 1], 6)


@pytest.mark.parametrize(
    ("size", "per_hit"), [*enumerate([1.17, 2.67, 4.5, 6.67, 9.17, 11], start=1)]
)
def test_k_guns_put_one_point_on_armour(size, per_hit):
    found = book("k-gun", 12, class_=size, screens=2, armour=9)
    assert found.hit == found.stopped == F(4, 6)
    assert float(found.mean / found.hit) == approx(per_hit, abs=0.005)


def test_armour_takes_half_of_a_torpedo_and_of_a_whole_salvo():
    assert book("pulse-torpedo", armour=9).stopped == F(5, 6) * F(1 + 1 + 2 + 2 + 3 + 3, 6)
    totals = then(throws(int, 6), lambda hits: added(*[throws(int, 6)] * hits))
    salvo = book("salvo-rack", armour=99, screens=2)
    assert (salvo.distribution, salvo.mean) == (totals, F(49, 4))
    assert salvo.stopped == sum((total + 1) // 2 * chance for total, chance in totals.items())


def test_the_smaller_weapons():
    mkp, needle = book("mkp", 12, armour=9), book("needle-beam", 12, armour=9, screens=2)
    assert (mkp.distribution, mkp.stopped) == ({0: F(1, 2), 4: F(1, 3), 8: F(1, 6)}, F(2, 3))
    assert (needle.mean, needle.stopped, needle.effects) == (F(1, 3), 0, {"knock_out": F(1, 6)})
    assert book("submunition", screens=2).mean == close(2.4)
    assert book("scattergun").mean == F(2, 3)
    assert [book("scattergun", against="fighters", screens=n).mean for n in (0, 1)] == [F(7, 2), 2]
    assert book("kravak-fighter-guns", screens=2).mean == F(2, 3)


@pytest.mark.parametrize("base", RULE_SETS)
def test_the_railguns_exact_chances(base):
    chances = {6: F(427, 432), 12: F(931, 1296), 14: F(2239, 3888), 18: F(2611, 7776)}
    for distance, chance in chances.items():
        for size in (1, 3):
            target = {"mass": 2, "thrust": 8, "screens": 2, "armour": 2, "station": True}
            found = shot("railgun", f"{base}+railgun-4d6", distance, class_=size, **target)
            assert (found.hit, found.mean) == (chance, chance * size * F(7, 2))


def railgun(distance, base="ft2", **switches):
    changes = {f"switches.{name}": value for name, value in switches.items()}
    return shot("railgun", f"{base}+railgun-4d6", distance, set=changes)


def test_the_railguns_total_must_beat_the_exact_range():
    assert railgun(13.5).hit == railgun(13).hit > railgun(14).hit == railgun(14.9).hit
    assert 0 < railgun(60).hit < F(1, 10_000)
    assert railgun(60.1).hit == 0


@pytest.mark.parametrize(("rerolls", "reach"), [(0, 14), (1, F(49, 3)), (99, 16.8)])
def test_the_railguns_average_reach(rerolls, reach):
    totals = added(*[exploding(min(rerolls, 11))] * 4)
    hits = [railgun(distance, range_rerolls=rerolls).hit for distance in range(61)]
    assert hits == [close(sum(p for total, p in totals.items() if total > at)) for at in range(61)]
    assert float(sum(hits)) == approx(float(reach), abs=1e-3)


def test_armour_against_the_railgun():
    boxes = shot("railgun-2", "fleet-book+railgun-4d6", 0, armour=4)
    assert boxes.stopped == sum(
        min(4, (a + b + 1) // 2) for a in range(1, 7) for b in range(1, 7)
    ) / F(36)
    levels = shot(
        "railgun-2", "ft2+railgun-4d6", 0, armour=2, set=["switches.armour_levels_count=true"]
    )
    assert levels.distribution == throws(lambda a, b: max(0, a - 2) + max(0, b - 2), 6, 6)


def test_k_guns_fire_like_the_railgun_unless_switched_off():
    found = shot("k-gun-5", "fleet-book+railgun-4d6", 14)
    assert (found.hit, found.mean) == (F(2239, 3888), F(2239, 3888) * F(35, 2))
    off = {"switches.k_guns_fire_4d6": False}
    assert shot("k-gun-5", "fleet-book+railgun-4d6", 14, set=off) == book("k-gun-5", 14)
    defence = shot("k-gun-1", "fleet-book+railgun-4d6", 6, against="fighters")
    assert defence == book("k-gun-1", against="fighters")
