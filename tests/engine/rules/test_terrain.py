"""Asteroids, dust and meteors."""

import math
from itertools import combinations

import pytest

from ftsim.errors import InputError
from tests.engine.battles import (
    TABLE,
    about,
    book_ship,
    fight,
    fit,
    group,
    hulk,
    logged,
    match_of,
    replays,
    scenario,
    ship,
)

FAR = ship(at=(900, 900))


def disc(kind, at, radius=2, **keys):
    return {"kind": kind, "at": list(at), "radius": radius, **keys}


def wrecked(blue, *terrain, turns=1, **keys):
    return fight(scenario(blue, FAR, turns=turns, terrain=list(terrain), **keys)).tally(
        "blue", 0, "fates", "wrecked"
    )


@pytest.mark.parametrize(
    ("keys", "chance"),
    [
        ({"speed": 9}, 4 / 6),  # it needs 9 - 4, so 5 or more
        ({"speed": 5}, 0),
        ({"speed": 11}, 1),
        ({"speed": 11, "advanced_drive": True}, 2 / 6),
        ({"speed": 5, "lost": ["drive"]}, 2 / 6),
    ],
)
def test_a_ship_dodges_on_its_speed_less_its_thrust(keys, chance):
    assert wrecked(ship(**keys), disc("asteroid", (2, 4))) == about(chance)


def test_a_path_that_misses_is_safe():
    assert wrecked(ship(speed=20), disc("asteroid", (2.01, 4))) == 0


@pytest.mark.parametrize(("at", "is_wrecked"), [((0, 10), True), ((5, 9.3), False)])
def test_a_turn_is_met_along_its_two_legs(at, is_wrecked):
    """It goes 10 north and then 10 on course 1, and the second rock is well off both."""
    written = scenario(ship(speed=20), FAR, terrain=[disc("asteroid", at, 0.5)])
    helm = "def helm(view, ship): return Order(1, 0)"
    assert bool(logged(written, "lost", None, helm, fate="wrecked")) == is_wrecked


@pytest.mark.parametrize(
    ("at", "chance"),
    [((-5, 0), 1), ((-5, 10), 0), ((-10, 20), 1)],
    ids=["run over", "paths cross", "ends inside"],
)
def test_a_moving_rock(at, chance):
    assert wrecked(ship(speed=20), disc("asteroid", at, course=3, speed=10)) == chance


def test_a_runner_meets_a_rock_before_it_can_leave():
    runner = {"ships": [ship(at=(50, 90), speed=20)], "goal": {"exit": "north"}}
    written = scenario(runner, ship(), table=TABLE, terrain=[disc("asteroid", (50, 97))])
    fought = fight(written, n=10)
    assert (fought.wins("red"), fought.mean("blue.ships_lost")) == (1, 1)


@pytest.mark.parametrize(
    ("at", "shots"), [((2, 5), 0), ((2.01, 5), 1), ((0, 13), 1), ((0, 9), 1)],
    ids=["touches", "clears", "behind", "target over it"],
)  # fmt: skip
def test_a_rock_blocks_fire(at, shots):
    written = scenario(ship("a-battery"), ship(at=(0, 10)), terrain=[disc("asteroid", at)])
    assert len(logged(written, "fires")) == shots


def test_a_rock_blocks_fighters_and_salvos():
    rock = [disc("asteroid", (0, 8.5), 0.5)]
    assert logged(scenario(group((0, 0)), ship(at=(0, 10))), "fires")
    assert not logged(scenario(group((0, 0)), ship(at=(0, 10)), terrain=rock), "fires")
    salvo = scenario(book_ship("salvo-rack"), book_ship(at=(0, 10)), "fleet-book", terrain=rock)
    assert not logged(salvo, "launches")


@pytest.mark.parametrize(("screens", "die"), [(0, 1 / 2), (2, 1 / 6), (3, 1 / 6)])
def test_dust_needs_a_lock_and_adds_a_screen(screens, die):
    target = hulk(at=(0, 10), screens=screens)
    written = scenario(ship("c-battery", "c-battery"), target, terrain=[disc("dust", (0, 5))])
    fought = fight(written)
    assert fought.shots("blue", "c-battery") == about(1, 1)
    assert fought.mean("red.hull_lost") == about(die, 1)
    # One roll serves both guns, so both fail together.
    miss = 1 - (1 / 3 if screens == 0 else 1 / 6)
    assert (fought.column("red.hull_lost") == 0).mean() == about((1 + miss * miss) / 2)


def test_a_one_shot_weapon_that_cannot_lock_on_is_kept():
    written = scenario(
        ship("submunition"), hulk(at=(0, 5)), turns=2, terrain=[disc("dust", (0, 5))]
    )
    assert fight(written).shots("blue", "submunition") == about(3 / 4)


def test_fighters_meet_the_screen_but_need_no_lock():
    written = scenario(group((0, 0)), hulk(at=(0, 5)), terrain=[disc("dust", (0, 5))])
    assert fight(written).mean("red.hull_lost") == about(6 / 2, 2)


@pytest.mark.parametrize(
    ("speed", "keys", "mean"), [(12, {}, 0), (13, {}, 2 / 3), (7, {"safe_speed": 6}, 2 / 3)]
)
def test_speeding_through_dust_costs_one_beam_die_whatever_the_screens(speed, keys, mean):
    clouds = [disc("dust", (0, y), **keys) for y in (3, 6)]
    fought = fight(scenario(hulk(speed=speed, screens=3), FAR, terrain=clouds))
    assert fought.mean("blue.hull_lost") == about(mean, 1)


@pytest.mark.parametrize(
    ("speed", "changes", "mean"),
    [(5, None, 0), (17, None, 7), (6, {"hazards.armour_stops_meteors": True}, 0)],
)
def test_meteors_do_a_die_for_each_6_of_speed(speed, changes, mean):
    blue, red = book_ship(speed=speed, armour=9, screens=2), book_ship(at=(900, 900))
    written = scenario(blue, red, "fleet-book", terrain=[disc("meteors", (0, 3), 4)])
    assert fight(written, changes).mean("blue.hull_lost") == about(mean, 2.5)


def test_scattered_rocks_keep_apart_and_clear_of_first_moves():
    rocks = [{"kind": "asteroid", "radius": "1 to 3", "count": 12, "apart": 14}]
    blue, red = ship(at=(50, 10), speed=30), ship(at=(50, 90))
    played = replays(scenario(blue, red, table=TABLE, terrain=rocks), n=12)
    assert len({str(replay.frames[0]["terrain"]) for replay in played}) == len(played)
    for replay in played:
        places = replay.frames[0]["terrain"]
        assert min(math.dist(*pair) for pair in combinations(places, 2)) > 13.99
        assert all(1 <= rock["radius"] <= 3 for rock in replay.terrain)
        assert all(abs(x - 50) > 3.99 for x, y in places if 10 < y < 40)


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ({"kind": "planet"}, "orbits or gravity"),
        ({"kind": "astroid"}, 'Did you mean "asteroid"'),
        ({"radius": 0}, "radius"),
        ({"count": 3}, "all in one place"),
        ({"at": ["0 to 10", "0 to 10"], "count": 9, "apart": 10}, "too little room"),
        ({"safe_speed": 3}, "only for dust"),
        ({"count": 201}, "count"),
    ],
)
def test_bad_terrain_is_refused(line, says):
    with pytest.raises(InputError, match=says):
        match_of(scenario(ship(), FAR, terrain=[disc("asteroid", (0, 9)) | line]))


def test_admiral_takes_cover_from_a_gun_that_it_cannot_answer():
    """It must last, and all of the table is in range."""
    hider = ship(fit("c-battery"), at=(20, 26), mass=20, thrust=6)
    blue = {"ships": [hider], "goal": "hold-out", "doctrine": "admiral"}
    guns = fit("aa-battery", count=2, arcs=["fore"])
    fort = ship(guns, at=(16, 1), mass=200, thrust=0, kind="station")
    table = {"width": 32, "height": 32}
    bare = scenario(blue, fort, turns=12, table=table)
    taken = [
        fight(written, n=300).mean("blue.hull_lost")
        for written in (bare, bare | {"terrain": [disc("asteroid", (16, 20), 3)]})
    ]
    assert taken[1] < taken[0] / 2


def test_scattered_rocks_that_move_keep_clear_of_first_moves_too():
    rocks = [{"kind": "asteroid", "radius": 3, "count": 40, "course": "d12", "speed": 9}]
    written = scenario(ship(at=(50, 10), speed=30), ship(at=(50, 90)), table=TABLE, terrain=rocks)
    assert fight(written, n=300).tally("blue", 0, "fates", "wrecked") == 0


def test_terrain_off_the_table_is_refused_unless_it_moves():
    rock, ships = disc("asteroid", (-3, 9)), (ship(), ship())
    match_of(scenario(*ships, table=TABLE, terrain=[rock | {"speed": 1}]))
    match_of(scenario(*ships, table=TABLE, terrain=[rock | {"radius": 4}]))
    with pytest.raises(InputError, match="off the table"):
        match_of(scenario(*ships, table=TABLE, terrain=[rock]))
