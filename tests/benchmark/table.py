"""Ship-turns a second with more on the table, as a share of the same fleets' without it."""

from ftsim.play.match import prepare
from tests.benchmark.timing import LINE_FILE, engine, ratio

DOCTRINES = ("charge", "range-keeper", "admiral")
HEADINGS = ("line-6v6 with", *DOCTRINES)
BETWEEN = {"at": ["5 to 55", "15 to 47"], "count": 8, "apart": 8}
ADDED = {
    "vector movement": ("ft2+vector", {}),
    "eight asteroids": (None, {"terrain": [BETWEEN | {"kind": "asteroid", "radius": 2}]}),
    "eight dust clouds": (None, {"terrain": [BETWEEN | {"kind": "dust", "radius": 4}]}),
    "eight mines a side": (None, {"sides.blue.mines": [BETWEEN], "sides.red.mines": [BETWEEN]}),
    "every optional rule": ("ft2+optional-rules", {}),
}


def timer(doctrine, rules=None, changes=None):
    return engine(prepare(LINE_FILE, rules, {"blue": doctrine, "red": doctrine}, changes))


def measure():
    for name, added in ADDED.items():
        yield name, *(f"{ratio(timer(each, *added), timer(each), 9):.0%}" for each in DOCTRINES)
