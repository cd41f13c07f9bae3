"""How the built-in doctrines fly under vector movement and among rocks, as Markdown tables.

Run it as python -m tests.ai.seamanship.
"""

import argparse
import tempfile
from pathlib import Path
from random import Random

from ftsim.engine.arena import Arena
from ftsim.engine.terms import Fate
from ftsim.play.match import prepare
from tests.ai.mirrored import RULE_SETS, mirrored, written
from tests.ai.strength import FIRST_UNSEEN, SEED, TACTICAL, duel, show

GROUNDS = {
    "vector": ("+vector", False),
    "vector, Fleet Book 1": ("+vector", False),
    "rocks": ("", True),
    "vector and rocks": ("+vector", True),
}


def with_rocks(scenario, number):
    """On a table, with eight to twelve rocks of which two move."""
    luck = Random(number)
    ships = [ship for side in scenario["sides"].values() for ship in side["ships"]]
    first, last = ships[0]["at"], ships[len(ships) // 2]["at"]
    table = {"width": round(first[0] + last[0]), "height": round(first[1] + last[1])}
    rocks = {"kind": "asteroid", "radius": "0.5 to 3"}
    moving = rocks | {"count": 2, "course": "d12", "speed": "d4"}
    return scenario | {"table": table, "terrain": [rocks | {"count": luck.randint(6, 10)}, moving]}


def fleets(folder, ground, numbers, rule_sets=RULE_SETS):
    overlay, has_rocks = GROUNDS[ground]
    if "Fleet Book 1" in ground:
        written(
            {"extends": "vector", "switches": {"fleet_book_1": True}}, Path(folder) / "fb1.toml"
        )
        overlay = "+fb1"
    for number in numbers:
        rules = rule_sets[number % len(rule_sets)]
        scenario = mirrored(number, rules) | {"rules": rules + overlay}
        scenario = with_rocks(scenario, number) if has_rocks else scenario
        yield written(scenario, Path(folder) / f"{ground}-{rules}-{number}.toml")


def lost_unhurt(scenarios, doctrine, battles):
    """The share of ships on a table that leave it or hit a rock with no damage done to them."""
    lost = ships = 0
    for scenario in scenarios:
        match = prepare(scenario, None, {"blue": doctrine, "red": doctrine})
        if match.setup.scenario.table:
            arena = Arena(match.setup, match.commission, battles)
            arena.play(SEED, 0, battles)
            for ship in (ship for battle in arena.battles for ship in battle.ships):
                ships += 1
                lost += ship.fate in (Fate.LEFT_THE_TABLE, Fate.WRECKED) and ship.damage == 0
    return lost / ships


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("duels", "losses"))
    parser.add_argument("--first", type=int, default=FIRST_UNSEEN, help="the first fleet's number")
    parser.add_argument("--fleets", type=int, default=96)
    parser.add_argument("-n", type=int, default=10, help="battles for each fleet and side")
    asked = parser.parse_args()
    numbers = range(asked.first, asked.first + asked.fleets)
    with tempfile.TemporaryDirectory() as folder:
        if asked.only != "losses":
            sets = [[*fleets(folder, "vector", numbers, [rules])] for rules in RULE_SETS]
            pairs = [("admiral", "charge"), ("admiral", "range-keeper"), ("range-keeper", "charge")]
            show(
                ["Under vector", *RULE_SETS],
                (
                    [f"`{a}` against `{b}`", *(duel(each, a, b, asked.n)[0] for each in sets)]
                    for a, b in pairs
                ),
            )
        if asked.only != "duels":
            sets = [[*fleets(folder, ground, numbers)] for ground in GROUNDS]
            show(
                ["Lost unhurt", *GROUNDS],
                (
                    [f"`{name}`", *(lost_unhurt(each, name, asked.n) for each in sets)]
                    for name in ("admiral", *TACTICAL)
                ),
            )


if __name__ == "__main__":
    main()
