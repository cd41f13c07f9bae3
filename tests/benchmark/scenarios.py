"""Shipped scenarios flown by specialists, and look-ahead doctrines, on one core."""

from ftsim.play.match import prepare
from tests.benchmark.timing import LINE_FILE, engine, speed

HEADINGS = ("Battle", "Battles a second", "Target")
SPECIALISTS = {
    "carrier-strike": {"blue": "carrier", "red": "escort"},
    "missile-ambush": {"ambush": "missile-boat", "patrol": "escort"},
}


def measure():
    for name, doctrines in SPECIALISTS.items():
        yield name, f"{speed(engine(prepare(name, None, doctrines))).battles:,.0f}", "5,000 or more"
    for doctrine, target in (("range-keeper", 3000), ("admiral", 1000)):
        match = prepare(LINE_FILE, None, {"blue": doctrine, "red": doctrine})
        yield f"line-6v6, {doctrine}", f"{speed(engine(match)).battles:,.0f}", f"{target:,} or more"
