"""Fighter groups. Under drift they fly at the nearest ship, stop 3 short and attack."""

import textwrap

import pytest

from ftsim.errors import DoctrineError, InputError
from tests.engine.battles import (
    about,
    book_ship,
    events,
    fight,
    fit,
    group,
    hulk,
    logged,
    replays,
    scenario,
    script,
    ship,
)

STANDARD = "standard fighters"
DOGFIGHT = """
def fly_fighters(view, group):
    for other in view.enemy_flights:
        fly_towards(view, group, other)

def attack(view, flight):
    for other in view.enemy_flights:
        if strike_odds(view.rules, flight, other).hit:
            strike(view, other)
"""
HOLD = "def fly_fighters(view, group): pass\ndef attack(view, flight): pass"


def turns_of(found):
    return [event["turn"] for event in found]


@pytest.mark.parametrize("rules", ["ft2", "ft3-alt"])
@pytest.mark.parametrize(("screens", "sixths"), [(0, 4), (1, 3), (2, 2), (3, 1)])
def test_a_strike_against_each_screen_level(rules, screens, sixths):
    fought = fight(scenario(group((0, 10)), hulk(screens=screens), rules))
    assert fought.mean("red.hull_lost") == about(6 * sixths / 6, 1.9)


@pytest.mark.parametrize(
    ("type_", "target", "each"),
    [
        ("attack", {}, 1),  # 3 and 4 do one, 5 and 6 two
        ("interceptor", {}, 0),
        ("torpedo", {"screens": 3}, 15 / 6),
        ("kravak", {"screens": 3}, 4 / 6),
        ("kravak", {"armour": 2}, 2 / 6),
    ],
)
def test_each_type_against_a_ship(type_, target, each):
    fought = fight(scenario(group((0, 10), type=type_, size=4), hulk(**target)))
    assert fought.mean("red.hull_lost") == about(4 * each, 5.2 if type_ == "torpedo" else 1.7)


@pytest.mark.parametrize(
    ("rules", "type_", "move"),
    [
        ("ft2", "standard", 12),
        ("ft2", "fast", 18),
        ("fleet-book", "standard", 24),
        ("fleet-book", "fast", 36),
    ],
)
def test_a_group_strikes_from_its_move_and_six_more(rules, type_, move):
    book = rules == "fleet-book"
    for apart, strikes in ((move + 6, 1), (move + 6.01, 0)):
        written = scenario(
            group((0, apart), type=type_, book=book), book_ship() if book else hulk(), rules
        )
        assert len(logged(written, "fires")) == strikes


def test_fighters_that_move_first_miss_a_ship_that_moves_away():
    written = scenario(group((0, -4)), hulk(speed=10))
    assert logged(written, "fires")
    assert not logged(written, "fires", {"switches.fighters_move_first": True})


@pytest.mark.parametrize(
    ("type_", "changes", "strikes", "lost_on"),
    [
        ("standard", {}, 3, [6]),
        ("long-range", {}, 5, [8]),
        ("torpedo", {}, 1, []),
        ("standard", {"fighters.endurance": False}, 10, []),
    ],
)
def test_a_spent_group_is_lost_if_it_is_not_home_in_three_turns(type_, changes, strikes, lost_on):
    [replay] = replays(scenario(group((0, 10), type=type_), hulk(), turns=10), changes)
    assert turns_of(events(replay, "fires")) == list(range(1, strikes + 1))
    assert turns_of(events(replay, "expires")) == lost_on


def test_idle_turns_cost_no_endurance():
    assert turns_of(logged(scenario(group((0, 50)), hulk(), turns=9), "fires")) == [4, 5, 6]


def test_a_group_with_losses_must_pass_its_morale_roll():
    fought = fight(scenario(group((0, 10), size=2), hulk()), {"fighters.morale": True})
    assert fought.tally("blue", STANDARD, "struck") / 2 == about(2 / 6)


def test_three_failures_in_a_row_break_a_group():
    """With no limit it would strike 4/6 times in four turns. A broken one misses the last."""
    written = scenario(group((0, 10), size=1), hulk(), turns=4)
    fought = fight(written, {"fighters.morale": True, "fighters.endurance": False})
    assert fought.tally("blue", STANDARD, "struck") == about(4 / 6 - (5 / 6) ** 3 / 6, 0.8)


@pytest.mark.parametrize(
    ("rules", "carrier", "launches"),
    [
        ("ft2", ship(fit("fighter-bay", count=4), mass=70), [1, 1, 2, 2]),
        ("ft2", ship(fit("fighter-bay", count=2), mass=80), [1, 2]),
        ("fleet-book", book_ship(fit("hangar", count=4)), [1, 1, 1, 1]),
        ("fleet-book", book_ship(fit("hangar", count=2), lost=["hangar"]), [1]),
    ],
)
def test_launch_rates(rules, carrier, launches):
    far = book_ship(at=(0, 200)) if rules == "fleet-book" else ship(at=(0, 200))
    assert turns_of(logged(scenario(carrier, far, rules, turns=6), "launches")) == launches


def test_a_carrier_holds_its_course_and_speed_to_launch():
    carrier = {"ships": [ship("fighter-bay", mass=70, speed=4)], "doctrine": "charge"}
    moves = logged(scenario(carrier, ship(at=(90, 0)), turns=2), "moves", side="blue")
    assert [(move["course"], move["speed"]) for move in moves] == [(12, 4), (2, 6)]


def test_the_engine_refuses_one_launch_too_many():
    source = "def launch_fighters(view, ship):\n    for bay in ship.bays: launch(view, bay)"
    written = scenario(ship(fit("fighter-bay", count=2), mass=80), ship(at=(0, 99)))
    with pytest.raises(DoctrineError, match="more groups"):
        fight(written, n=1, blue=script(source))


def test_a_carrier_recovers_one_group_a_turn_and_sends_it_out_fresh():
    """Both strike on turns 1 to 3. The second waits a turn to land."""
    written = scenario(ship(fit("fighter-bay", count=2), mass=40), hulk(at=(0, 10)), turns=7)
    [replay] = replays(written)
    assert turns_of(events(replay, "lands")) == [4, 5]
    assert turns_of(events(replay, "launches")) == [1, 1, 5, 6]
    assert turns_of(events(replay, "fires", id=2)) == [1, 2, 3, 5, 6, 7]


def test_rearming_in_the_fleet_book():
    """It lands on turn 7. A 6 launches it on turn 8, 2 to 5 on turn 9, and a 1 never."""
    for turns, again in ((8, 1 / 6), (9, 5 / 6), (12, 5 / 6)):
        written = scenario(book_ship("hangar"), book_ship(at=(0, 10)), "fleet-book", turns)
        launched = fight(written, n=5000).tally("blue", STANDARD, "launched")
        assert launched / 6 - 1 == about(again, n=5000)


def test_a_lost_bay_takes_the_fighters_aboard():
    written = scenario(ship("fighter-bay", mass=80), ship(at=(0, 99)), turns=3)
    written["events"] = [{"turn": 1, "side": "blue", "damage": 10}]
    fought = fight(written, {"repair.chance": 1})
    assert fought.tally("blue", STANDARD, "launched") / 6 == about(5 / 6)


def test_a_second_move_costs_endurance():
    source = """
    def fly_fighters(view, group):
        fly_towards(view, group, Point(group.x, view.ships_have_moved * (3 - view.turn % 2 * 6.0)))
    """
    written = scenario(group((0, 0), book=True), book_ship(), "fleet-book", turns=6)
    assert turns_of(logged(written, "fires", doctrine=source)) == [1, 2, 3]


@pytest.mark.parametrize("doctrine", ["drift", "range-keeper", "admiral"])
def test_a_second_move_as_long_as_the_first_is_still_a_second_move(doctrine):
    """None of them spends endurance on a move that ends far short of the enemy."""
    written = scenario(group((0, 0), book=True), book_ship(at=(0, 90)), "fleet-book")
    [replay] = replays(written, {"fighters.second_move": 24}, blue=doctrine)
    assert [move["phase"] for move in events(replay, "flies")] == ["fighters"]


def dogfight(blue, red, n=1500, **keys):
    written = scenario(group((0, 0), type=blue, size=1), group((0, 1), type=red))
    fought = fight(written, n=n, blue=script(DOGFIGHT), red=script(HOLD), **keys)
    return fought.tally("red", f"{red} fighters", "shot_down"), fought


@pytest.mark.parametrize(
    ("blue", "red", "kills"),
    [
        ("standard", "heavy", 3 / 6),
        ("interceptor", "standard", 1),
        ("attack", "standard", 1 / 6),
        ("torpedo", "standard", 1 / 6),
    ],
)
def test_each_type_in_a_dogfight(blue, red, kills):
    assert dogfight(blue, red)[0] == about(kills, 0.8, 1500)


def test_a_dogfight_is_simultaneous_and_the_group_attacked_must_reply():
    kills, fought = dogfight("standard", "standard")
    assert kills == about(4 / 6, 0.8, 1500)
    assert fought.tally("blue", STANDARD, "shot_down") == about(63 / 64, n=1500)


def test_a_group_in_a_dogfight_cannot_strike_or_be_fired_on():
    blue = {"ships": [hulk("pdaf")], "fighters": [{"at": [0, 3], "size": 1}]}
    shots = logged(scenario(blue, group((0, 3))), "fires", doctrine=DOGFIGHT)
    assert {shot["phase"] for shot in shots} == {"dogfights"}


def test_breaking_off_a_dogfight_draws_a_parting_shot():
    run = DOGFIGHT.replace("group, other)", "group, other if view.turn == 1 else Point(0.0, 99.0))")
    written = scenario(group((0, 0), type="attack"), group((0, 1), type="attack"), turns=2)
    [replay] = replays(written, blue=script(run), red=script(HOLD))
    assert [(e["side"], e["phase"]) for e in events(replay, "fires", turn=2)] == [
        ("red", "fighters")
    ]


def test_a_spent_group_that_is_caught_escapes_or_replies_a_third_of_the_time():
    wait = DOGFIGHT.replace("if strike_odds", "if other.homing and strike_odds")
    blue = {"ships": [hulk()], "fighters": [{"at": [0, 3], "size": 1}]}
    written = scenario(blue, group((0, 3), size=1), turns=2)
    fought = fight(written, {"fighters.types.standard.endurance": 1}, n=600, blue=script(wait))
    assert fought.tally("blue", "fighter-guns", "defence_shots") == about(2 / 3, n=600)
    assert fought.tally("red", "fighter-guns", "defence_shots") == about(1 / 3, n=600)


def test_the_engine_refuses_too_long_a_flight():
    source = "def fly_fighters(view, group): fly_to(view, Point(0.0, 12.01))"
    with pytest.raises(DoctrineError, match="longer move"):
        fight(scenario(group((0, 0)), hulk()), n=1, blue=script(source))


def test_a_group_in_a_dogfight_has_no_second_move_until_it_breaks_off():
    source = """
    def fly_fighters(view, group):
        if view.turn == 3 or (view.turn == 2 and view.ships_have_moved):
            fly_towards(view, group, Point(0.0, 99.0))
    """
    sides = [group((0, y), type="attack", book=True) for y in (0, 1)]
    blue = script(DOGFIGHT + textwrap.dedent(source))
    [replay] = replays(scenario(*sides, "fleet-book", 3), blue=blue, red=script(HOLD))
    moves = [(move["turn"], move["phase"]) for move in events(replay, "flies")]
    assert moves == [(3, "fighters"), (3, "fighters-again")]


def test_the_side_with_the_initiative_starts_its_dogfights_first():
    """Red's group goes for the second of blue's, unless the first catches it sooner."""
    blue = {"ships": [ship(at=(900, 0))], "fighters": [{"at": [0, 0]}, {"at": [0, 2]}]}
    attack = "def fly_fighters(view, group): pass\ndef attack(view, flight):\n    "
    doctrines = {
        "blue": script(attack + "if flight.id == 2: strike(view, view.enemy_flights[0])"),
        "red": script(attack + "strike(view, view.enemy_flights[1])"),
    }
    fought = fight(scenario(blue, group((0, 1))), n=400, **doctrines)
    second_replies = fought.tally("blue", "fighter-guns", "defence_shots") / 6 - 1
    assert second_replies == about(1 / 2, n=400)


def test_a_battle_of_fighters_alone_is_refused():
    wing = {"ships": [], "fighters": [{"at": [0, 0]}]}
    with pytest.raises(InputError, match="Give one of them a ship"):
        fight(scenario(wing, wing), n=1)
