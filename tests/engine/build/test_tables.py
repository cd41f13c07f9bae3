"""Odds that are kept from match to match, and shared by targets that no gun can tell apart."""

import gc
import weakref
from random import Random

import pytest

from ftsim.dice.gun import Gun
from ftsim.engine.arena import Arena
from ftsim.engine.build import shelf
from ftsim.errors import InputError
from tests.engine import fleets
from tests.engine.battles import fight, fit, group, hulk, logged, match_of, scenario, ship

EXACT = {"range": 50, "fire_control": "none"}


def arena(written, changes=None):
    match = match_of(written, changes)
    return Arena(match.setup, match.commission)


@pytest.fixture
def worked_out(monkeypatch):
    """The tables that guns are asked for, from an empty shelf on."""
    asked, table = [], Gun.table
    monkeypatch.setattr(shelf, "_shelves", [])
    monkeypatch.setattr(Gun, "table", lambda *given: asked.append(given) or table(*given))
    return asked


def duel(mass, gun="a-battery"):
    return scenario(ship(gun, mass=mass), ship(gun, mass=mass + 1, at=(0, 9)), "ft3-alt")


def test_other_fleets_prices_and_switches_use_the_same_tables(worked_out):
    arena(duel(30))
    assert worked_out
    worked_out.clear()
    arena(duel(77), {"weapons.a-battery.points": 99, "switches.fighters_move_first": True})
    assert not worked_out
    arena(duel(30), {"switches.defence_levels_capped": True})
    assert worked_out


def test_designs_that_no_gun_tells_apart_share_their_odds():
    """Three sizes, thrust 8 or not, and four levels of screen."""
    ships = arena(fleets.all_different(Random(1), 300)).built.battle.ships
    assert len({profile for each in ships for profile in each.design.profiles}) <= 3 * 2 * 4


def test_a_kept_table_is_never_taken_for_another():
    def damage(score, firer=None, target=None, changes=(), class_=1, apart=9):
        gun = EXACT | {"classes": 3, "damage": {"score": score}}
        written = scenario(
            ship(fit("gun", class_), **firer or {}), hulk(at=(0, apart), **target or {})
        )
        return fight(written, {"weapons.gun": gun, **dict(changes)}, n=1).mean("red.hull_lost")

    assert [damage("class", class_=n) for n in (1, 3)] == [1, 3]
    assert [damage("power", changes={"switches.power": n}) for n in (2, 5)] == [2, 5]
    assert [damage("firer.mass", firer={"mass": n}) for n in (7, 8)] == [7, 8]
    assert [damage("target.thrust", target={"thrust": n}) for n in (3, 4)] == [3, 4]
    assert [damage("1", changes={"weapons.gun.range": n}) for n in (8, 9)] == [0, 1]
    more = {"modifiers.more": {"weapons": ["gun"], "per_hit": "total + 2"}}
    assert [damage("1", changes=changes) for changes in ({}, more)] == [1, 3]
    # The other gun's half-unit range changes the steps of every row.
    finer = {"weapons.c-battery.range": 4.5, "weapons.c-battery.band": 4.5}
    gun = {"weapons.gun": EXACT | {"damage": {"score": "range"}}}
    written = scenario(ship("gun"), hulk("c-battery", at=(0, 20)))
    assert [fight(written, gun | c, n=1).mean("red.hull_lost") for c in ({}, finer)] == [20, 20]


@pytest.mark.parametrize(
    "bonus",
    [
        "100 * (target.mass > 400)",
        "100 * (target.mass > 391 + range)",
        "100 * (target.mass > 370 + firer.mass)",
        "100 * (target.mass > 399 + class)",
        "100 * (802 / target.mass <= 2)",  # never asked of a fighter, whose mass is 0
    ],
)
def test_a_bonus_tells_targets_apart(bonus):
    changes = {
        "weapons.gun": EXACT | {"hit": {"percent": 0}, "damage": {"score": 1}},
        "modifiers.aim": {"weapons": ["gun"], "hit": bonus},
    }
    red = group((500, 500)) | {"ships": [hulk(at=(0, 9), mass=mass) for mass in (399, 400, 401)]}
    [shot] = logged(scenario(ship("gun"), red), "fires", changes)
    assert shot["target_id"] == 3


def test_a_mistake_is_blamed_on_its_own_file_whatever_was_played_before(tmp_path):
    for name in ("first.toml", "second.toml"):
        text = (
            'extends = "ft2"\nweapons.gun = { range = 9, damage.score = "6 / (target.mass - 77)" }'
        )
        (tmp_path / name).write_text(text)
        with pytest.raises(InputError, match=name):
            arena(scenario(ship("gun"), ship(mass=77), str(tmp_path / name)))


def test_a_full_shelf_lasts_only_as_long_as_its_arenas(monkeypatch):
    monkeypatch.setattr(shelf, "MOST_BYTES", 0)
    first = arena(duel(30))
    rows, kept = first.play(1, 0, 50), weakref.ref(first.built.design_builder.tables.shelf)
    for gun in ("b-battery", "c-battery"):
        arena(duel(30, gun))
    gc.collect()
    assert (first.play(1, 0, 50) == rows).all()
    del first
    gc.collect()
    assert kept() is None


def huge_gun(attacks):
    """Each attack does 1,000,000."""
    damage = {"dice": 100, "sides": 1, "score": 10_000}
    return {"weapons.gun": EXACT | {"attacks": attacks, "damage": damage}}


@pytest.mark.parametrize("guns", [22, 43])
def test_damage_beyond_32_bits_destroys_its_target(guns):
    written = scenario(ship(fit("gun", count=guns)), hulk(at=(0, 9)))
    fought = fight(written, huge_gun(100), n=1)
    assert (fought.wins("blue"), fought.mean("red.hull_lost")) == (1, 200)
    assert fought.tally("blue", "gun", "damage") == guns * 10**8
    assert [blow["damage"] for blow in logged(written, "damaged", huge_gun(100))] == [guns * 10**8]


def test_one_shot_of_over_a_thousand_million_is_refused():
    changes = huge_gun(100) | {"weapons.gun.hit": {"sides": 1, "hits": [30]}}
    with pytest.raises(InputError, match=r"weapons\.gun: can do more than 1,000,000,000 damage"):
        fight(scenario(ship("gun"), hulk(at=(0, 9))), changes, n=1)
