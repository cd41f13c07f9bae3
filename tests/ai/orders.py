"""How `best` does with each sample's order, against never giving it and always giving it.

Run `python -m tests.ai.orders`. Red is flown by `admiral` throughout.
"""

import tempfile
from pathlib import Path

import tomli_w

import ftsim
from tests.engine.battles import fit, scenario, ship
from tests.engine.rules.test_gauges import sample

HABIT = """
from ftsim.ai import admiral
from ftsim.ai.admiral import plan, helm, urgency, repair
from ftsim.doctrine import *

ALWAYS = {}

def give_orders(view, ship):
    weigh_orders(view, ship, 2 * ALWAYS - 1)

def fire(view, ship):
    admiral.fire(view, ship)
    for weapon in ship.weapons:
        if weapon.fit.mounting.order != NOBODY:
            spend(view, weapon, -1 if ALWAYS else 1)
"""
BEAMS = [fit("beam", 2, count=2), fit("beam", 3)]
ARMS = {
    "evasion": (sample("evasion"), [*BEAMS, fit("pulse-torpedo")]),
    "capacitor-beam": (sample("capacitor-beam"), [fit("capacitor-beam", 2, count=2)]),
    "six-round-gun": (sample("six-round-gun"), [fit("revolver", count=2), fit("beam", 1)]),
    "shroud": ("fleet-book", [fit("pulser", setting="close", count=2), fit("vapour-shroud")]),
}


def battle(name):
    rules, arms = ARMS[name]
    hull = {"mass": 60, "hull": 16, "thrust": 6, "count": 3, "speed": 6, "scatter": 4}
    blue = ship(fit("fire-control", count=2), *arms, at=(0, 0), **hull)
    enemy = [*BEAMS, fit("beam", 2)] if name != "evasion" else arms
    red = ship(fit("fire-control", count=2), *enemy, at=(0, 60), course=6, **hull)
    return scenario(blue, red, rules, 30)


def win_rates(name, folder, doctrines=("best", "admiral"), n=4000):
    (path := folder / "battle.toml").write_text(tomli_w.dumps(battle(name)))
    for habit in ("never", "always"):
        (folder / f"{habit}.py").write_text(HABIT.format(int(habit == "always")))
    flown = {habit: str(folder / f"{habit}.py") for habit in ("never", "always")}
    flown |= {doctrine: doctrine for doctrine in doctrines}
    return {
        key: ftsim.run(
            path, doctrines={"blue": own, "red": "admiral"}, n=n, progress=False
        ).to_json()["sides"]["blue"]["win_rate"]
        for key, own in flown.items()
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in ARMS:
            rates = win_rates(name, Path(folder))
            print(name, *(f"{key} {rate:.1%}" for key, rate in rates.items()), flush=True)
