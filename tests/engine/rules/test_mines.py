"""Mines, minelayers and minesweepers."""

import pytest

from ftsim.errors import DoctrineError, InputError
from tests.engine.battles import (
    TABLE,
    about,
    book_ship,
    events,
    fight,
    fit,
    hulk,
    logged,
    match_of,
    replays,
    scenario,
    script,
    ship,
)


def mined(red, *places, rules="ft2", **keys):
    owner = (book_ship if rules == "fleet-book" else ship)(at=(90, 0))
    return scenario(
        {"ships": [owner], "mines": [{"at": list(at)} for at in places]}, red, rules, **keys
    )


@pytest.mark.parametrize(("x", "screens", "mean"), [(3, 0, 4 / 3), (0, 2, 2 / 3), (3.01, 0, 0)])
def test_a_mine_rolls_two_beam_dice_at_a_ship_that_passes_within_3(x, screens, mean):
    fought = fight(mined(hulk(speed=30, screens=screens), (x, 10)))
    assert fought.mean("red.hull_lost") == about(mean, 1.1)


def test_a_fleet_book_mine_rerolls_and_its_dice_are_a_switch():
    written = mined(book_ship(speed=30), (0, 10), rules="fleet-book")
    assert fight(written).mean("red.hull_lost") == about(1.6, 1.8)
    assert fight(written, {"weapons.mine.damage.dice": 4}).mean("red.hull_lost") == about(3.2, 2.5)


@pytest.mark.parametrize(
    ("changes", "victims"), [(None, [2]), ({"mines.fires_once": False}, [1, 2])]
)
def test_it_fires_at_the_nearest_to_pass_and_is_gone(changes, victims):
    ships = [hulk(speed=2, at=(x, 7)) for x in (2, 1)]
    written = mined(ships, (0, 10), turns=3)
    assert [event["id"] for event in logged(written, "sets-off", changes)] == victims


def test_it_spares_its_own_side():
    blue = {"ships": [ship(speed=20)], "mines": [{"at": [0, 10]}]}
    assert not logged(scenario(blue, ship(at=(90, 0))), "sets-off")


def test_it_catches_a_runner_on_its_way_out():
    runner = {"ships": [ship(at=(50, 90), speed=20, mass=2)], "goal": {"exit": "north"}}
    assert fight(mined(runner, (50, 99), table=TABLE)).wins("red") == about(1 / 4)


@pytest.mark.parametrize(("lost", "chance"), [([], 2 / 6), (["minesweeper"], 1)])
def test_a_sweeper_clears_it_on_3_or_more(lost, chance):
    written = mined(hulk("minesweeper", speed=30, lost=lost), (0, 10))
    assert fight(written).shots("blue", "mine") == about(chance)


def test_a_sweeper_is_attacked_only_on_a_1_when_a_friend_is_nearer():
    written = mined([hulk(speed=30), hulk("minesweeper", speed=30, at=(2, 0))], (0, 10))
    fought = fight(written)
    damage = [fought.tally("red", at, "damage") for at in (0, 1)]
    assert damage == [about(4 / 3 / 6, 0.7)] * 2


LAYS = """
def helm(view, ship): return Order(2 * (view.turn == 1), 0)
def lay_mines(view, ship):
    for system in ship.systems:
        if can_lay(view, system):
            lay(view, system, 0.75)
"""


def test_a_layer_drops_its_three_on_its_path_and_each_is_live_next_turn():
    """It goes 4 on course 1 and then 4 on course 2."""
    written = scenario(ship("minelayer", speed=8), hulk(at=(4, 4)), turns=5)
    [replay] = replays(written, blue=script(LAYS))
    laid = events(replay, "lays")
    assert [event["turn"] for event in laid] == [1, 2, 3]
    assert laid[0]["mine_at"] == pytest.approx([2 + 3**0.5, 2 * 3**0.5 + 1], abs=0.001)
    assert [event["turn"] for event in events(replay, "sets-off")] == [2]


def test_a_layer_lays_one_a_turn():
    twice = "def lay_mines(view, ship): [lay(view, ship.systems[3]) for _ in 'ab']"
    with pytest.raises(DoctrineError, match="already used"):
        fight(scenario(ship("minelayer"), ship()), n=1, blue=script(twice))


def test_by_default_it_lays_in_an_enemys_way_and_not_otherwise():
    layer = ship("minelayer", course=3, speed=8)
    assert logged(scenario(layer, ship(at=(4, 30), course=6, speed=10)), "lays")
    assert not logged(scenario(layer, ship(at=(4, 300), course=6, speed=10)), "lays")


def test_prices():
    def price(vessel, rules):
        return match_of(scenario(vessel, vessel, rules)).setup.forces[0].points

    assert price(ship("minelayer", "minesweeper"), "ft2") - price(ship(), "ft2") == 10 + 20
    fitted = book_ship(fit("minelayer", size=3), "minesweeper")
    assert price(fitted, "fleet-book") - price(book_ship(), "fleet-book") == 6 + 3 * 2 + 15


@pytest.mark.parametrize("doctrine", ["admiral", "range-keeper"])
def test_a_runner_steers_round_a_minefield(doctrine):
    runner = {"ships": [ship(at=(50, 40), speed=8, thrust=6, mass=6)], "goal": {"exit": "north"}}
    written = mined(runner, *[(50, y) for y in (60, 64, 80)], table=TABLE, turns=8)
    assert fight(written, n=20, red=doctrine).shots("blue", "mine") == 0


def test_a_mine_off_the_table_is_refused():
    with pytest.raises(InputError, match="puts a mine at"):
        match_of(mined(ship(), (50, 101), table=TABLE))
