"""Shipped scenarios flown by specialists, and look-ahead doctrines, on one core."""

from ftsim.play.match import prepare
from tests.benchmark.timing import LINE, LINE_FILE, engine, ratio, reference, speed

HEADINGS = ("Battle", "Battles a second", "Target")
SPECIALISTS = {
    "carrier-strike": {"blue": "carrier", "red": "escort"},
    "missile-ambush": {"ambush": "missile-boat", "patrol": "escort"},
}


def measure():
    for name, doctrines in SPECIALISTS.items():
        yield name, f"{speed(engine(prepare(name, None, doctrines))).battles:,.0f}", "5,000 or more"
    chase = prepare("blockade", None, {"runner": "admiral", "blockade": "admiral"})
    yield "blockade, admiral", f"{speed(engine(chase)).battles:,.0f}", ""
    for doctrine in ("range-keeper", "admiral"):
        line = engine(prepare(LINE_FILE, None, {"blue": doctrine, "red": doctrine}))
        yield f"line-6v6, {doctrine}", f"{speed(line).battles:,.0f}", ""
    yield "The same, against plain.py", f"{ratio(line, reference(LINE)):.1f} times", "3 or more"
