"""The optional rules for ships."""

import pytest

from ftsim.engine.terms import Reason
from ftsim.errors import DoctrineError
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

ROLLING = {"movement.rolling": True}
CORE = {"damage.core_systems": True, "repair.chance": 0}
ROLLS = "def roll_over(view, ship):\n    if view.turn in (1, 3): invert(view)\n"


def test_a_roll_swaps_port_and_starboard_until_the_next():
    blue = book_ship(fit("beam", 2, arcs=["aft-port"]))
    written = scenario(blue, book_ship(at=(8, -5)), "fleet-book", turns=4)
    assert [shot["turn"] for shot in logged(written, "fires", ROLLING, ROLLS)] == [1, 2]


@pytest.mark.parametrize(
    ("rules", "order", "is_legal"),
    [
        ("fleet-book", "Order(1, 2)", True),
        ("fleet-book", "Order(2, 0)", False),
        ("fleet-book", "Order(0, 4)", False),
        ("fleet-book+vector", "Order(5, 2)", True),
        ("fleet-book+vector", "Order(5, 3)", False),
    ],
)
def test_a_roll_takes_a_point_of_turning_thrust(rules, order, is_legal):
    written = scenario(book_ship(speed=4), book_ship(at=(90, 0)), rules)
    blue = script(f"{ROLLS}def helm(view, ship): return {order}")
    if is_legal:
        assert events(replays(written, ROLLING, blue=blue)[0], "rolls", inverted=True)
    else:
        with pytest.raises(DoctrineError, match="illegal order"):
            fight(written, ROLLING, n=1, blue=blue)


def test_a_roll_is_not_seen_until_ships_move():
    spy = script("def helm(view, ship): return Order(0, int(view.enemies[0].is_inverted))")
    [replay] = replays(scenario(ship(), ship(), turns=2), ROLLING, blue=script(ROLLS), red=spy)
    assert [move["speed"] for move in events(replay, "moves", side="red")] == [0, 1]


def test_by_default_a_ship_rolls_its_good_side_to_the_enemy():
    blue = ship(fit("a-battery", arcs=["port"]), speed=4)
    written = scenario(blue, hulk(at=(20, 4)))
    assert events(replays(written, ROLLING, blue="range-keeper")[0], "rolls")
    assert not events(replays(written, blue="range-keeper")[0], "rolls")


def battered(damage, before=0, turns=1, red=None):
    """A ship of four rows of ten, which takes this damage as the first turn begins."""
    blue = book_ship(fit("beam", 1), mass=20, hull=40, damage=before)
    blow = {"turn": 1, "side": "blue", "damage": damage}
    return scenario(blue, red or book_ship(at=(900, 0)), "fleet-book", turns, events=[blow])


@pytest.mark.parametrize(
    ("before", "damage", "hit"),
    [(0, 10, 0), (10, 10, 1 / 6), (20, 10, 2 / 6), (0, 20, 2 / 6), (10, 20, 3 / 6), (0, 30, 4 / 6)],
)
def test_a_core_system_checks_at_one_less_and_the_core_explodes_on_5(before, damage, hit):
    fought = fight(battered(damage, before), CORE)
    assert fought.tally("blue", 0, "fates", "blown-up") == about(hit / 3)
    assert fought.mean("blue.ships_lost") == about(hit / 3)


def test_life_support_fails_a_dies_worth_of_turns_later():
    fought = fight(battered(30, turns=3), CORE | {"core.explodes": 0})
    assert fought.tally("blue", 0, "fates", "adrift") == about(4 / 6 * 2 / 6)


def test_a_bridge_hit_silences_a_ship_for_a_dies_worth_of_turns():
    """Its gun and fire control both last a check on 2 or more once in 36 times."""
    changes = CORE | {"core.explodes": 0, "core.life_support_turns": [9], "hull.thresholds": 7}
    written = battered(30, turns=7, red=book_ship(at=(0, 5)))
    # On 7, less two for the rows, a core system is lost on a 6 and any other on 5 or more.
    silent = (1 + 2 + 3 + 4 + 5 + 7) / 6 / 6
    assert fight(written, changes).shots("blue", "beam-1") == about(4 / 9 * (7 - silent), 3.5)


def test_a_ship_out_of_control_keeps_its_course_until_its_bridge_is_mended():
    changes = {"damage.core_systems": True, "repair.chance": 1, "core.explodes": 0}
    changes |= {"hull.thresholds": 1, "core.bridge_turns": [9], "repair.parties_lost_to": "nothing"}
    helm = script("def helm(view, ship): return Order(0, 1)")
    [replay] = replays(battered(20, turns=3), changes, blue=helm)
    assert [fix["system"] for fix in events(replay, "repairs")][:2] == ["power-core", "bridge"]
    assert [move["speed"] for move in events(replay, "moves", side="blue")] == [0, 0, 1]


def test_a_needle_cannot_pick_a_core_system():
    written = scenario(book_ship("needle-beam"), book_ship(at=(0, 5)), "fleet-book")
    picks = script("def fire(view, ship): aim(view, ship.weapons[0], view.enemies[0], 1)")
    with pytest.raises(DoctrineError, match="core system"):
        fight(written, CORE, n=1, blue=picks)
    losses = {e["system"] for r in replays(written, CORE, n=60) for e in events(r, "loses")}
    assert losses == {"drive"}


@pytest.mark.parametrize(("before", "damage", "chance"), [(0, 10, 1), (10, 10, 2), (0, 20, 3)])
def test_a_ship_strikes_on_the_number_of_its_threshold_check(before, damage, chance):
    fought = fight(battered(damage, before), {"damage.striking_colours": True})
    assert fought.tally("blue", 0, "fates", "struck") == fought.wins("red") == about(chance / 6)


@pytest.mark.parametrize(
    ("mass", "changes", "breaks"),
    [
        (30, {"victory.fleet_morale": True}, True),
        (31, {"victory.fleet_morale": True}, False),
        (30, {}, False),
        (90, {"sides.blue.goal.breaks_at_mass": 0.25}, True),
    ],
)
def test_a_fleet_withdraws_when_half_its_mass_is_gone(mass, changes, breaks):
    blue = [ship(name="Doomed", thrust=0), ship("a-battery", mass=mass)]
    blow = {"turn": 1, "side": "blue", "ships": ["Doomed"], "damage": 99}
    written = scenario(blue, ship("a-battery", at=(900, 0)), events=[blow])
    assert (fight(written, changes, n=1).verdict()[1] == Reason.BROKE) == breaks


def test_in_random_order_each_ship_is_as_likely_to_fire_first():
    """Any shot kills. The lone ship fires only if it comes before all three."""
    sure = {"weapons.c-battery.damage.faces": [9] * 6, "weapons.c-battery.damage.row": 0}
    blue = [ship("c-battery", mass=2, at=(x, 0)) for x in range(3)]
    written = scenario(blue, ship("c-battery", mass=2, at=(0, 5), course=6))
    assert fight(written, sure | {"fire.order": "random"}).shots("red", "c-battery") == about(1 / 4)


DANGER = {"movement.jump_danger": True}
JUMPS = "def helm(view, ship): return jump(view)"


def test_leaving_near_a_ship_is_dangerous():
    """`dash` jumps at once when the turns are running out."""
    blue = {"ships": [hulk()], "goal": {"exit": "ftl"}, "doctrine": "range-keeper"}
    fought = fight(scenario(blue, hulk(at=(6, 0), screens=3), turns=2), DANGER)
    assert fought.wins("blue") == about(3 / 6)
    assert fought.tally("blue", 0, "fates", "destroyed") == about(2 / 6)
    assert fought.mean("red.hull_lost") == about(7 / 3, 3.6)
    assert fought.mean("blue.hull_lost") == about(200 / 3 + 3.5 / 2, 95)
    assert fight(scenario(blue, hulk(at=(6.01, 0)), turns=2), DANGER, n=50).wins("blue") == 1


def test_a_jump_that_fails_leaves_the_ship_on_its_course():
    written = scenario(hulk(speed=4), hulk(at=(0, 10)), turns=2)
    failed = [
        r for r in replays(written, DANGER, 60, blue=script(JUMPS)) if events(r, "fails-to-jump")
    ]
    assert {str(replay.frames[-1]["ships"][0]["at"]) for replay in failed} == {"[0.0, 8.0]"}


def test_a_jump_that_fails_takes_the_ship_on_through_what_lies_ahead():
    """Its half move ends at 12, which is 4 short of the mine."""
    red = {"ships": [hulk(at=(5, 12))], "mines": [{"at": [0, 16]}]}
    played = replays(scenario(hulk(speed=8), red, turns=2), DANGER, 60, blue=script(JUMPS))
    seen = {(bool(events(r, "fails-to-jump")), bool(events(r, "sets-off"))) for r in played}
    assert seen == {(True, True), (False, False)}


def test_ships_with_time_in_hand_part_before_they_jump():
    ships = [ship(at=(x, 0), speed=4) for x in (0, 2)]
    blue = {"ships": ships, "goal": {"exit": "ftl", "ships": 2}, "doctrine": "range-keeper"}
    assert fight(scenario(blue, ship(at=(90, 0)), turns=8), DANGER, n=200).wins("blue") > 0.95


def test_a_ship_jumps_in_a_dies_length_from_its_point_and_moves_no_further():
    written = scenario(ship(speed=9, arrives=2, jumps_in=True), ship(at=(90, 0)), turns=2)
    misses = set()
    for replay in replays(written, n=60):
        [arrival] = events(replay, "arrives", side="blue", turn=2, phase="movement", by_jump=True)
        assert replay.frames[-1]["ships"][0]["at"] == arrival["at"]
        misses.add(round(abs(complex(*arrival["at"])), 2))
    assert misses == {1, 2, 3, 4, 5, 6}


def test_jumping_in_beside_a_ship_harms_both_and_kills_fighters():
    red = group((0, 0)) | {"ships": [hulk(screens=3)]}
    fought = fight(scenario(hulk(jumps_in=True), red))
    assert fought.mean("blue.hull_lost") == about(6, 8.1)
    assert fought.mean("red.hull_lost") == about(7, 2.5)
    assert fought.tally("red", "standard fighters", "shot_down", "jump") == 6
