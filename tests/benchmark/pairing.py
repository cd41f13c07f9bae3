"""How many times as many battles `compare` would need for the same interval without shared dice.

Each case is 10,000 battles, flown by range-keeper.
The change is in the first side's win rate, in points.
"""

import ftsim

HEADINGS = ("Scenario", "Comparison", "Change", "Battles needed")
COMPARISONS = (
    ("duel", "a-battery range 36 to 42", {"set": "weapons.a-battery.band=14"}),
    ("duel", "ft2 to ft3-alt", {"rules": "ft3-alt"}),
    ("fleet-action", "ft2 to ft3-alt", {"rules": "ft3-alt"}),
    ("blockade", "speed 22 to 21", {"set": "sides.runner.ships[0].speed=21"}),
    ("kravak-raid", "ft2 to railgun-4d6", {"rules": "ft2+railgun-4d6"}),
    ("fleet-book-line", "one box of damage", {"set": "sides.nac.ships[0].damage=1"}),
)


def measure():
    for scenario, title, change in COMPARISONS:
        [found] = ftsim.compare(scenario, n=10_000, doctrines="range-keeper", **change).differences
        gain = f"{found.pairing_gain:.1f} times" if found.pairing_gain else "no battle changed"
        yield scenario, title, f"{100 * found.difference:+.1f}", gain
