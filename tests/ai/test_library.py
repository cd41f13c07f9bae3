"""What every doctrine of the library must do: give legal orders, stay on, and pursue the goal."""

import os
from random import Random

import pytest

from ftsim.engine.terms import Reason
from tests.ai.mirrored import RULE_SETS
from tests.ai.strength import TACTICAL
from tests.engine import fleets
from tests.engine.battles import TABLE, fight, fit, scenario, ship

ROUNDS = int(os.environ.get("FTSIM_ROUNDS", "3"))
GOALS = [
    *("destroy", "points", "hold-out", {"breaks_at": 0.5}),
    *({"exit": way} for way in ("north", "east", "south", "west", "ftl")),
    *({"destroy": "First"}, {"protect": "First"}),
]
GUNS = fit("b-battery", count=3)

pytestmark = pytest.mark.parametrize("doctrine", ["admiral", *TACTICAL])


def awkward_battle(random, rules):
    """Any arms, goals and speeds, with stations, merchants, late arrivals and a tight table."""
    arms = random.sample(fleets.EVERYTHING, random.randint(0, 3))
    written = fleets.battle(random, rules, random.randint(1, 5), arms, gap=24, turns=12)
    written["designs"]["hauler"] = {"kind": "merchant", "mass": 30, "thrust": 2}
    written["designs"]["hauler"] |= {"hull": 6} if rules == "fleet-book" else {}
    for side in written["sides"].values():
        side["ships"] += [{"design": "hauler", "at": [0, 0]}] * random.randint(0, 1)
        side["ships"] = [dict(line) for line in side["ships"]]
        for line in side["ships"]:
            line["at"] = [line["at"][0] + 20, line["at"][1] + 22]
            line["arrives"] = random.choice([1, 1, 1, 1, 3])
            if written["designs"][line["design"]]["thrust"]:
                line["speed"] = random.choice([0, 4, 8, 30])
        side["ships"][0]["name"] = "First"
        can_move = any(written["designs"][line["design"]]["thrust"] for line in side["ships"])
        side["goal"] = random.choice([g for g in GOALS if can_move or "exit" not in g])
    if "exit" in str(written["sides"]) or random.random() < 0.5:
        written["table"] = {"width": random.choice([40, 90]), "height": random.choice([44, 90])}
    return written


@pytest.mark.parametrize("rules", RULE_SETS)
def test_it_gives_only_legal_orders(doctrine, rules):
    random = Random(doctrine + rules)
    for _ in range(ROUNDS):
        # An illegal order raises.
        rival = random.choice([doctrine, "random"])
        fought = fight(awkward_battle(random, rules), n=8, blue=doctrine, red=rival)
        assert 1 <= fought.column("turns").min() <= fought.column("turns").max() <= 12


@pytest.mark.parametrize(("thrust", "speed"), [(2, 9), (4, 16), (8, 24)])
def test_it_stays_on_a_small_table(doctrine, thrust, speed):
    chaser = ship(GUNS, fit("fighter-bay"), at=(10, 4), thrust=thrust, speed=speed, mass=40)
    hare = {"ships": [ship(at=(30, 40), thrust=8, mass=2000, rows=1)], "doctrine": "random"}
    written = scenario(chaser, hare, turns=25, table={"width": 40, "height": 44})
    assert fight(written, n=20, blue=doctrine).mean("blue.escaped") == 0


@pytest.mark.parametrize("way", ["north", "east", "south", "west", "ftl"])
def test_it_leaves_by_the_exit(doctrine, way):
    runner = {"ships": [ship(GUNS, at=(50, 50), speed=10)], "goal": {"exit": way}}
    written = scenario(runner, ship(at=(90, 90), mass=400), turns=12, table=TABLE)
    assert fight(written, n=4, blue=doctrine).verdict()[:2] == ("blue", Reason.EXIT)


def test_it_goes_for_the_ship_that_the_goal_names(doctrine):
    hunter = {"ships": [ship(GUNS, at=(0, 0), speed=4)], "goal": {"destroy": "Prize"}}
    prey = [ship(at=(-8, 30), mass=400), ship(at=(10, 34), name="Prize", mass=16)]
    assert fight(scenario(hunter, prey, turns=12), n=20, blue=doctrine).wins("blue") >= 0.9


def test_it_keeps_a_protected_ship_out_of_range(doctrine):
    ships = [ship(GUNS, name="Ward", mass=12), ship(at=(-200, -200), mass=400)]
    hunter = {"ships": [ship(fit("b-battery", count=9), at=(0, 60), course=6, mass=200)]}
    ours = {"ships": ships, "goal": {"protect": "Ward"}}
    assert (
        fight(scenario(ours, hunter, turns=15), n=20, blue=doctrine, red="charge").wins("blue") == 1
    )


def test_it_holds_out_by_keeping_away_from_a_stronger_enemy(doctrine):
    ours = {"ships": [ship(GUNS, mass=12, thrust=6)], "goal": "hold-out"}
    hunter = ship(fit("b-battery", count=9), at=(0, 60), course=6, mass=200)
    assert (
        fight(scenario(ours, hunter, turns=15), n=20, blue=doctrine, red="charge").wins("blue") == 1
    )


def test_it_stops_a_slow_ship_making_for_the_exit(doctrine):
    hauler = ship(at=(50, 2), speed=8, kind="merchant", thrust=1, mass=24)
    runner = {"ships": [hauler], "goal": {"exit": "north"}}
    written = scenario(ship(GUNS, at=(90, 70), course=9), runner, turns=20, table=TABLE)
    assert fight(written, n=20, blue=doctrine).wins("blue") >= 0.8
