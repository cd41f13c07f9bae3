"""Gauges, orders, reactions and effects, and the samples that are made of them."""

from itertools import pairwise
from pathlib import Path

import pytest

import ftsim
from ftsim.errors import DoctrineError
from tests.engine.battles import (
    about,
    book_ship,
    events,
    fight,
    fit,
    logged,
    replays,
    scenario,
    script,
)

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
EXACT = {"range": 50, "fire_control": "none"}
N = 6000


def sample(name):
    return str(EXAMPLES / f"{name}.toml")


def gun(score, **keys):
    return {"weapons.gun": EXACT | {"damage": {"score": score}, **keys}}


def duel(blue, red=(), rules="fleet-book", turns=1, apart=9, firer=(), **target):
    ships = (
        book_ship(*blue, **dict(firer)),
        book_ship(*red, **{"at": (0, apart), "rows": 1, **target}),
    )
    return scenario(*ships, rules, turns)


def damage_by_turn(written, changes, **doctrines):
    [replay] = replays(written, changes, **doctrines)
    totals = [frame["ships"][1]["damage"] for frame in replay.frames]
    return [after - before for before, after in pairwise(totals)]


@pytest.mark.parametrize(
    ("score", "keys", "expected"),
    [
        ("turn", {}, [1, 2, 3]),
        ("1 + target.damage", {}, [1, 2, 4]),
        ("1 + target.rows_lost", {"rows": 4, "hull": 8, "thrust": 0}, [1, 1, 2]),
        ("target.hull_left // 50", {}, [4, 3, 3]),
        ("target.speed", {"speed": 7}, [7, 7, 7]),
        ("abs(target.speed - 2 * firer.speed)", {"speed": 3, "firer": {"speed": 4}}, [5, 5, 5]),
        ("2 + target.armour_left", {"armour": 5}, [2, 2, 2]),
        ("1 + target.aft + 2 * target.fore", {"course": 12}, [2, 2, 2]),
        ("1 + target.aft + 2 * target.fore", {"course": 6}, [3, 3, 3]),
        ("1 + target.aft_port", {"course": 2}, [1, 1, 1]),
        ("1 + target.aft_starboard", {"course": 2}, [2, 2, 2]),
        ("1 + firer.fore_port + 5 * firer.bearing", {"firer": {"course": 2}}, [12, 12, 12]),
        ("1 + target.pds + 10 * firer.fire_controls", {"red": ["pds", "pds"]}, [13, 13, 13]),
    ],
)
def test_what_dice_can_read(score, keys, expected):
    assert damage_by_turn(duel(["gun"], turns=3, **keys), gun(score)) == expected


def test_dice_read_the_kind_of_screen_and_a_setting():
    changes = gun(
        "1 + 10 * target.screens + 3 * target.mirror + setting.hot", settings=["cold", "hot"]
    )
    changes["systems.mirror.role"] = "screen"
    assert damage_by_turn(duel([fit("gun", setting="hot")], ["mirror"], screens=1), changes) == [25]
    written = duel(["gun"], screens=2)
    assert damage_by_turn(written, changes) == [21]
    assert damage_by_turn(written, changes | {"sides.blue.settings.gun": "HOT"}) == [22]


def test_a_gauge_changes_at_its_moments_and_says_whether_a_weapon_may_fire():
    """Heat is 0, 2, 4 as it fires; 6 and 5 bar it; then 4 again."""
    changes = gun("1 + heat", ready_when="heat < 5", gauges={"heat": {"most": 9}})
    changes["weapons.gun.reactions"] = {
        "warms": {"at": "firing", "add": 3},
        "cools": {"at": "turn-end", "take": 1},
    }
    assert damage_by_turn(duel(["gun"], turns=6), changes) == [1, 3, 5, 0, 0, 5]


def test_a_ships_gauge_is_shared_by_its_guns_and_read_by_thrust():
    changes = gun(1, orders={"shot": {"at": "firing", "costs": {"power": 2}}})
    changes |= {"gauges.power": {"most": 5, "start": 5}, "effects.tired.thrust": "ship.power"}
    changes["reactions.rests"] = {"at": "turn-start", "add": 1}
    written = duel([fit("gun", count=3)], turns=4, firer={"thrust": 6})
    [replay] = replays(written, changes)
    assert [frame["ships"][0]["thrust"] for frame in replay.frames[1:]] == [1, 0, 1, 0]
    assert damage_by_turn(written, changes) == [2, 1, 0, 1]


def test_being_hit_failing_a_check_and_a_repair_are_moments():
    changes = gun(3) | {"repair.chance": 1, "systems.box.gauges.marks.most": 99}
    changes["systems.box.reactions"] = {
        "hit": {"at": "hit", "add": "taken"},
        "breaks": {"at": "hit", "when": "turn == 2", "check": 1},
        "failed": {"at": "failed-check", "add": 10},
        "mended": {"at": "repair", "add": 20},
    }
    [replay] = replays(duel(["gun"], ["box"], turns=3), changes)
    assert [frame["ships"][1]["gauges"] for frame in replay.frames] == [[0], [3], [36], [39]]


def test_a_lost_ship_can_take_its_neighbours_with_it():
    changes = gun(300) | {"reactions.boom": {"at": "destroyed", "damage": 150, "radius": 3}}
    red = [
        book_ship(at=(0, y), hull=hull, rows=1) for y, hull in ((9, 9), (12, 9), (15, 200), (19, 9))
    ]
    [replay] = replays(scenario(book_ship("gun"), red, "fleet-book"), changes)
    assert [ship["damage"] for ship in replay.frames[-1]["ships"]] == [0, 9, 9, 150, 0]


def test_a_shield_takes_damage_first_and_regains_d3():
    written = duel(["gun"], [fit("shield", 6)], sample("shield-pool"), turns=2, armour=1)
    # The first 6 empties it. Of the second, 6 - d3 gets by, and armour takes 1 of that.
    fought = fight(written, gun(6, armour="half"), n=N)
    assert set(fought.column("red.hull_lost")) == {2, 3, 4}
    assert fought.mean("red.hull_lost") == about(3, 0.82, N)


@pytest.mark.parametrize(("damage", "chance"), [(4, 0), (5, 1 / 6)])
def test_only_overflow_forces_a_check_on_the_generator(damage, chance):
    written = duel(["gun"], [fit("shield", 4)], sample("shield-pool"))
    mended = fight(written, gun(damage) | {"repair.chance": 1}, n=N).tally("red", 0, "repairs")
    assert mended == about(chance, n=N)


EVADER = """
    EVASION = named("evasion")
    def give_orders(view, ship):
        assert level(view.enemies[0], EVASION) == 0
        give(view, ship.gauges[0], {})
    def helm(view, ship):
        assert level(ship, EVASION) == ship.gauges[0].value > 0
        return Order(0, {})
"""


def test_evasion_tells_on_fire_both_ways():
    """At -2, a die scores 1 on a natural 6, which rolls again: 1/6 + 1/36 + ... = 1/5."""
    written = duel([fit("beam", 1)], [fit("beam", 1)], sample("evasion"), thrust=6, course=6)
    fought = fight(written, n=1500, red=script(EVADER.format(2, 0)))
    for side in ("blue", "red"):
        assert fought.mean(f"{side}.hull_lost") == about(1 / 5, 0.5, 1500)


@pytest.mark.parametrize("rules", ["", "+vector"])
def test_evasion_is_written_blind_and_paid_for_in_thrust(rules):
    written = duel([], [], sample("evasion") + rules, thrust=7, firer={"thrust": 7})
    both = dict.fromkeys(("blue", "red"), script(EVADER.format(2, 1)))
    assert [e["amount"] for e in events(replays(written, **both)[0], "orders")] == [2, 2]
    with pytest.raises(DoctrineError, match="more thrust"):
        fight(written, n=1, red=script(EVADER.format(2, 2)))
    with pytest.raises(DoctrineError, match="do not allow"):
        fight(written, n=1, red=script(EVADER.format(3, 0)))


def test_a_capacitor_gains_on_beam_dice_up_to_twice_its_class_and_spends_what_it_is_told():
    rules, beam = sample("capacitor-beam"), [fit("capacitor-beam", 2)]
    # Two dice gain 4/3. At 13, a d6 less 2 does 10/6.
    fought = fight(duel(beam, rules=rules, apart=13), n=N)
    assert fought.mean("red.hull_lost") == about(4 / 3 * 10 / 6, 2.6, N)
    miser = """
        def fire(view, ship):
            if level(ship, named("charge")) == 4 and view.turn == 30:
                aim(view, ship.weapons[0], view.enemies[0])
                spend(view, ship.weapons[0], 3)
    """
    [replay] = replays(duel(beam, rules=rules, turns=30), blue=script(miser))
    assert [event["amount"] for event in events(replay, "spends")] == [3]
    assert [frame["ships"][0]["gauges"][0] for frame in replay.frames[-2:]] == [4, 1]


def test_six_rounds_go_one_to_three_a_turn():
    sure = {"weapons.revolver": {"hit": {"need": 1}, "range": 24, "damage": {"score": 1}}}
    sure = {f"weapons.revolver.{key}": value for key, value in sure["weapons.revolver"].items()}
    written = duel(["revolver"], rules=sample("six-round-gun"), turns=4)
    assert damage_by_turn(written, sure) == [3, 3, 0, 0]
    counter = """
        def fire(view, ship):
            if is_ready(view, ship.weapons[0]):
                aim(view, ship.weapons[0], view.enemies[0])
                spend(view, ship.weapons[0], [1, 0, 3, 3][view.turn - 1])
    """
    assert damage_by_turn(written, sure, blue=script(counter)) == [1, 0, 3, 2]


def test_thrift_keeps_rounds_for_a_better_shot():
    written = duel(
        ["revolver"], rules=sample("six-round-gun"), turns=9, apart=26, speed=3, course=6
    )
    shots = logged(written, "fires", doctrine="fire = default_fire")
    ranges = [round(shot["range"]) for shot in shots]
    assert ranges == [23, 20]  # three rounds each. It could not have hit at 26
    thrifty = (
        "def fire(view, ship):\n    default_fire(view, ship)\n    spend_wisely(view, ship, 0.5)"
    )
    assert [round(shot["range"]) for shot in logged(written, "fires", doctrine=thrifty)] == [17, 14]


def test_a_magazine_explodes_for_the_salvos_left_in_it():
    """The gun ends the first row, so the magazine fails one time in six, for 3d6."""
    red = {"hull": 400, "rows": 4, "armour": 5}
    written = duel(["gun"], [fit("magazine", size=3)], sample("exploding-magazine"), **red)
    extra = fight(written, gun(105), n=N).column("red.hull_lost") - 100
    assert (extra > 0).mean() == about(1 / 6, n=N)
    assert extra[extra > 0].mean() == about(10.5, 3, N / 6)


def test_a_shroud_is_a_screen_that_silences_its_ship():
    arms = ["vapour-shroud", fit("pulser", setting="close"), fit("plasma-bolt-launcher", 1)]
    written = duel([fit("beam", 3), "pulse-torpedo", "fire-control"], arms, course=6)
    shrouded = "def give_orders(view, ship): weigh_orders(view, ship, 1)"
    fought = fight(written, n=1500, red=script(shrouded))
    assert fought.mean("blue.hull_lost") == 0
    assert fought.tally("blue", "beam-3", "damage") == about(3 * 7 / 15, 1.5, 1500)
    assert fought.tally("blue", "pulse-torpedo", "damage") == about(3.5 * 4 / 6, 2.2, 1500)


def test_a_turret_bears_where_it_was_trained():
    arms = [fit("turret", arcs="FP/F/FS", turret="a"), fit("beam", 2, turret="a")]
    written = duel(arms, rules="continuum", firer={"course": 2})
    assert not logged(written, "fires")
    assert logged(written, "fires", doctrine="give_orders = default_give_orders")


def test_a_shield_may_face_one_way_and_may_soak_hits_on_systems():
    shield = {"gauges.shield": {"most": 9, "start": 9, "soaks": ["all"], "arcs": ["fore"]}}
    lost = [
        fight(duel(["gun"], course=course), gun(12) | shield, n=1).mean("red.hull_lost")
        for course in (6, 12)
    ]
    assert lost == [3, 12]
    [hits] = logged(duel(["gun"], course=6), "system-hits", gun(12, harms="systems") | shield)
    assert hits["hits"] == 3


def test_a_hull_mends_and_a_row_that_is_lost_again_is_checked_again():
    """Each turn 30 boxes go, which ends the first row of 25, and 29 come back."""
    changes = gun(30) | {"reactions.heals": {"at": "turn-end", "mend": "2d1 + 27"}}
    [battle] = replays(duel(["gun"], turns=3, hull=100, rows=4), changes)
    assert [frame["ships"][1]["damage"] for frame in battle.frames] == [0, 1, 2, 3]
    assert sum(event["type"] == "threshold" for event in battle.events) == 3
    assert {frame["ships"][1]["parties"] for frame in battle.frames} == {
        battle.frames[0]["ships"][1]["parties"]
    }


@pytest.mark.parametrize(("mass", "harm"), [(89, 0), (90, 4)])
def test_a_dying_ships_blast_may_grow_with_its_mass(mass, harm):
    blast = {"at": "destroyed", "damage": 4, "radius": "ship.mass / 10"}
    written = duel(["gun"], mass=mass, hull=10)
    assert fight(written, gun(12) | {"reactions.dies": blast}, n=1).mean("blue.hull_lost") == harm


@pytest.mark.parametrize(
    ("rule", "is_given"),
    [
        ({"effects.fast": {"when": "ship.boost", "thrust": "ship.thrust + 4"}}, True),
        ({"effects.slow": {"when": "ship.boost", "thrust": 0}}, False),
        (
            {
                "gauges.shield": {"most": 6, "soaks": ["all"]},
                "reactions.fills": {"at": "orders", "when": "ship.boost", "add": 3},
            },
            True,
        ),
        (
            {
                "orders.boost": {"costs": {"thrust": "-4 * boost"}},
                "reactions.strains": {"at": "turn-end", "when": "ship.boost", "damage": "1d6"},
            },
            False,
        ),
    ],
)
def test_the_default_weighs_an_orders_effects_and_reactions(rule, is_given):
    written = duel(["gun"], firer={"thrust": 4}, apart=200)
    changes = gun(1) | {"orders.boost": {"most": 1}} | rule
    orders = logged(written, "orders", changes, doctrine="give_orders = default_give_orders")
    assert bool(orders) == is_given


def test_a_result_says_if_its_doctrine_never_gives_the_orders():
    notes = ftsim.run("long-and-short", rules=sample("evasion"), doctrines="charge", n=2).notes
    assert "charge never orders evasion. Other doctrines may." in notes
