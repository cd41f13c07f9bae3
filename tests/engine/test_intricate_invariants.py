"""Random ships with every new kind of system keep their books straight, whoever flies them."""

from collections import Counter
from random import Random

import pytest

from ftsim.dice.armoury import arms_of
from ftsim.display.viewer import viewer_html
from ftsim.engine.results.columns import in_words
from ftsim.model.rules.stacking import load_rules
from ftsim.play.jobs import Job, play
from ftsim.replays.replay import replay_match
from tests.dice.by_hand import EXAMPLES
from tests.engine.battles import match_of

SAMPLES = ("shield-pool", "evasion", "capacitor-beam", "six-round-gun", "exploding-magazine")
RULES = {
    "continuum": "continuum",
    "samples": "+".join(["fleet-book", *(str(EXAMPLES / f"{name}.toml") for name in SAMPLES)]),
}


def design(random, rules):
    systems = [{"type": "fire-control", "count": 3}]
    for name in random.choices([n for n, w in rules.weapons.items() if w.is_mounted], k=6):
        arm, rule = random.choice(arms_of(name, rules)), rules.weapons[name]
        system = {
            "type": name,
            "class": min(3, arm.class_) * bool(rule.classes),
            "setting": arm.setting,
        }
        systems.append({key: value for key, value in system.items() if value})
        systems += (
            [{"type": rule.salvo.magazine, "size": 2}] if rule.salvo and rule.salvo.magazine else []
        )
    devices = [
        n for n, s in rules.systems.items() if s.role in ("device", "screen") and n != "flaw"
    ]
    for name in random.sample(devices, 1):
        systems.append({"type": name} | ({"class": 3} if rules.systems[name].classes else {}))
    kinds = [kind for kind in rules.fighters.types if kind not in ("ace", "turkey")]
    systems += [{"type": "hangar", "fighters": random.choice(kinds)}] * random.randrange(2)
    armour = [random.randint(1, 5) for _ in range(random.randint(1, 3))]
    built = {"mass": 90, "hull": 24, "thrust": random.randint(1, 6), "systems": systems}
    return built | {"armour": armour, "regenerating": [1] * random.randrange(2)}


def fight(rules, seed, doctrine, overlay=""):
    random, loaded = Random(seed), load_rules(RULES[rules])
    designs, sides = {f"d{n}": design(random, loaded) for n in range(6)}, {}
    for at, name in enumerate(("blue", "red")):
        start = {"at": [0, 24 * at], "course": 12 - 6 * at, "speed": 6, "scatter": 6}
        ships = [start | {"design": f"d{n}"} for n in range(3 * at, 3 * at + 3)]
        sides[name] = {"doctrine": doctrine, "ships": ships}
    written = {"rules": RULES[rules] + overlay, "turns": 8, "designs": designs, "sides": sides}
    match = match_of(written)
    return match, replay_match(match, seed, 5)


def check_the_books(match, battle, seed):
    assert battle.row == in_words(play(Job(match, seed, 0, 6)).rows[5], match.sides)
    damage, lost = Counter(), Counter()
    for frame in battle.frames[1:]:
        for event in battle.events:
            if event["turn"] == frame["turn"] and event["type"] == "damaged":
                damage[event["id"]] += event["damage"]
            elif event["turn"] == frame["turn"] and event["type"] in ("loses", "repairs"):
                lost[event["id"], event["system_number"]] += 1 if event["type"] == "loses" else -1
        for ship, state in zip(battle.ships, frame["ships"], strict=True):
            hull = sum(ship["rows"])
            assert state["damage"] == min(hull, damage[ship["id"]]) or state["fate"] != "in-play"
            assert state["damage"] < hull or state["fate"] != "in-play"
            assert sum(state["plates"] or [state["armour"]]) == state["armour"] <= ship["armour"]
            for gauge, value in zip(ship["gauges"], state["gauges"], strict=True):
                assert 0 <= value <= gauge["most"]
            hit = {number for (owner, number), hits in lost.items() if owner == ship["id"] and hits}
            assert {*state["lost"], *state["halved"]} == hit
    assert viewer_html(battle)
    return {event["type"] for event in battle.events}


@pytest.mark.parametrize("doctrine", ["random", "charge"])
@pytest.mark.parametrize("rules", RULES)
def test_the_log_the_record_sheets_and_the_row_agree(rules, doctrine):
    seen = set()
    for seed in range(3):
        seen |= check_the_books(*fight(rules, seed, doctrine), seed)
    assert {"damaged", "threshold", "regrows", "launches"} <= seen


def test_a_fleet_with_most_defences_at_once_is_not_too_intricate():
    defences = ["area-screen", "area-ecm", "stealth-hull-2", "stealth-field"]
    guns = [{"type": "gravitic", "class": 2}, "pds", "missile", "fire-control"]
    built = {"mass": 200, "hull": 50, "thrust": 4, "screens": 1, "armour": [9, 9]}
    ships = [{"design": "all", "count": 2, "speed": 6}]
    sides = {
        name: {"doctrine": "charge", "ships": [ships[0] | {"at": [0, y]}]}
        for name, y in (("a", 0), ("b", 20))
    }
    designs = {"all": built | {"systems": [*defences, *guns]}}
    match = match_of({"rules": "continuum", "designs": designs, "sides": sides})
    assert "fires" in check_the_books(match, replay_match(match, 1, 5), 1)
