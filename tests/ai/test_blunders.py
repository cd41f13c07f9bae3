"""Blunders that must stay gone, counted from the log."""

from pathlib import Path

import pytest

import ftsim
from tests.ai import blunders
from tests.ai.blunders import battles_of, rate
from tests.ai.strength import TACTICAL
from tests.engine.battles import book_ship, events, fight, fit, replays, scenario, ship

FLYING = Path(__file__).parent / "flying"
PLANNERS = ["admiral", *TACTICAL]
BOTH = {"blue": "admiral", "red": "admiral"}


@pytest.mark.parametrize("doctrine", PLANNERS)
def test_a_gun_with_a_least_range_is_fired(doctrine):
    result = ftsim.run(FLYING / "dead-zone.toml", doctrines={"gunner": doctrine}, n=50)
    assert result.sides["gunner"].win_rate > 0.9


@pytest.mark.parametrize(
    ("doctrine", "most"), [("admiral", 0.25), ("range-keeper", 0.35), ("missile-boat", 0.35)]
)
def test_salvos_are_not_heaped_on_a_doomed_ship(doctrine, most):
    """Were each ship to aim by itself, it would be over 70%."""
    played = battles_of(FLYING / "massed-salvos.toml", BOTH | {"blue": doctrine}, 20)
    assert rate(blunders.salvos_at_the_doomed, played) < most


@pytest.mark.parametrize("doctrine", ["admiral", "carrier", "range-keeper"])
def test_fast_carriers_launch(doctrine):
    played = battles_of(FLYING / "fast-carriers.toml", BOTH | {"blue": doctrine}, 4)
    assert rate(blunders.groups_never_launched, played) < 0.1


@pytest.mark.parametrize("doctrine", ["admiral", "carrier"])
def test_a_fast_carrier_that_has_time_slows_down_first(doctrine):
    carrier = book_ship(fit("hangar", count=2), at=(4, 10), course=3, speed=16, thrust=2)
    enemy = book_ship(at=(60, 20))
    written = scenario(carrier, enemy, "fleet-book", 12, table={"width": 72, "height": 24})
    [played] = replays(written, blue=doctrine)
    assert len(events(played, "launches")) >= 2
    assert events(played, "leaves") == []


@pytest.mark.parametrize("doctrine", PLANNERS)
def test_it_stands_off_from_a_station_that_it_outranges(doctrine):
    station = ship(fit("b-battery", count=6), at=(0, 60), kind="station", thrust=0, mass=30)
    fought = fight(
        scenario(ship(fit("a-battery", count=4), speed=6), station, turns=30), n=30, blue=doctrine
    )
    assert fought.wins("blue") == 1
    assert fought.mean("blue.hull_lost") < 0.5


@pytest.mark.parametrize("doctrine", ["admiral", "carrier"])
def test_a_carrier_with_no_guns_comes_near_enough_to_launch(doctrine):
    station = ship("a-battery", at=(0, 90), kind="station", thrust=0)
    carrier = ship(fit("fighter-bay", count=2), mass=38, thrust=2, speed=6)
    assert fight(scenario(carrier, station, turns=25), n=20, blue=doctrine).wins("blue") > 0.8


@pytest.fixture(scope="module")
def against_kravak():
    return battles_of("fleet-book-carrier", {"nac": "admiral", "kravak": "admiral"}, 16)


def test_fighters_are_not_fed_to_scatterguns(against_kravak):
    assert rate(blunders.groups_wiped_out, against_kravak) < 0.25


def test_a_lone_group_leaves_a_ship_of_scatterguns_to_the_guns():
    ours = {"ships": [book_ship(fit("beam", 3), at=(0, 34))], "fighters": [{"at": [0, 12]}]}
    written = scenario(ours, book_ship(fit("scattergun", count=6)), "fleet-book", 10)
    assert fight(written, n=20, blue="admiral").tally("blue", "standard fighters", "shot_down") < 3


@pytest.mark.parametrize(
    ("doctrine", "changes"),
    [
        ("carrier", {}),
        # With its beams, admiral's carrier joins the fight, and wins more often for it.
        ("admiral", {"designs.ark-royal.systems": [{"type": "hangar", "count": 6}]}),
    ],
)
def test_a_carrier_does_not_close_with_k_guns(doctrine, changes):
    played = battles_of("fleet-book-carrier", {"nac": doctrine, "kravak": "admiral"}, 16, changes)
    assert rate(blunders.carriers_closing, played, "nac") < 0.15


def test_kravak_do_not_overshoot():
    played = battles_of("kravak-raid", {"kravak": "admiral", "human": "range-keeper"}, 16)
    assert rate(blunders.overshoots, played, "kravak") < 0.1


def test_sound_ships_stay_on_the_table(against_kravak):
    assert rate(blunders.ships_flown_off, against_kravak) < 0.02


@pytest.mark.parametrize("doctrine", ["admiral", "escort"])
def test_escorts_keep_by_their_carrier_without_stacking(doctrine):
    played = battles_of("carrier-strike", {"blue": doctrine, "red": doctrine}, 8)
    assert rate(blunders.escorts_astray, played) < 0.15
    assert rate(blunders.ships_stacked, played) < 0.06
