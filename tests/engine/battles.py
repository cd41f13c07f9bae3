"""Small battles for the engine's tests, written as Python values and played through real files."""

import math
import tempfile
import textwrap
from itertools import count
from pathlib import Path

import pytest
import tomli_w
from attrs import frozen

from ftsim.engine.results.columns import COLUMNS, SIDE_COLUMNS
from ftsim.engine.terms import Reason
from ftsim.play.jobs import Job, play
from ftsim.play.match import prepare
from ftsim.replays.replay import replay_match

BATTLES = 40_000
TABLE = {"width": 100, "height": 100}
_DESIGN_KEYS = ("mass", "thrust", "screens", "armour", "hull", "rows", "kind", "advanced_drive")
_FOLDER = tempfile.TemporaryDirectory(prefix="ftsim-tests-")
_NUMBERS = count()


def _save(text, suffix):
    path = Path(_FOLDER.name) / f"file{next(_NUMBERS)}{suffix}"
    path.write_text(text, encoding="utf-8")
    return path


def fit(type_, class_=None, **keys):
    return {"type": type_, **({"class": class_} if class_ else {}), **keys}


def ship(*systems, at=(0, 0), **keys):
    """A line of a side's ships, with its design. It is a still cruiser unless told otherwise."""
    design = {"mass": 30, "thrust": 4} | {key: keys.pop(key) for key in _DESIGN_KEYS if key in keys}
    design["systems"] = [fit(system) if isinstance(system, str) else system for system in systems]
    return {"design": design, "at": list(at), **keys}


def hulk(*systems, **keys):
    """A ship of 200 boxes in one row, which takes no threshold checks."""
    return ship(*systems, **{"mass": 400, "rows": 1, **keys})


def book_ship(*systems, **keys):
    """A Fleet Book ship with one fire control, and 200 boxes unless told otherwise."""
    return ship("fire-control", *systems, **{"mass": 400, "hull": 200, **keys})


def group(at, **keys):
    """A side that is one fighter group, with a ship far out of the way."""
    far = book_ship if keys.pop("book", False) else ship
    return {"ships": [far(at=(900, 900))], "fighters": [{"at": list(at), **keys}]}


def scenario(blue, red, rules="ft2", turns=1, **keys):
    """A side is a ship, a list of ships or a whole table. Its doctrine is drift unless given."""
    designs, sides = {}, {}
    for name, side in (("blue", blue), ("red", red)):
        side = [side] if "design" in side else side
        side = {"ships": side} if isinstance(side, list) else side
        lines = []
        for line in side["ships"]:
            label = designs.setdefault(repr(line["design"]), (f"d{len(designs)}", line["design"]))[
                0
            ]
            lines.append(line | {"design": label})
        sides[name] = {"doctrine": "drift", **side, "ships": lines}
    return {
        "rules": rules,
        "turns": turns,
        "designs": dict(designs.values()),
        "sides": sides,
        **keys,
    }


def script(source):
    """A plain-Python doctrine that drifts, apart from the decisions in `source`."""
    start = "from ftsim.doctrine import *\nfrom ftsim.ai.drift import *\nPLAIN_PYTHON = True\n"
    return _save(start + textwrap.dedent(source), ".py")


def match_of(written, changes=None, **doctrines):
    return prepare(_save(tomli_w.dumps(written), ".toml"), None, doctrines, changes)


@frozen
class Fought:
    """Means for each battle."""

    rows: object
    tallies: dict

    def column(self, name):
        names = [*COLUMNS, *(f"{side}.{key}" for side in ("blue", "red") for key in SIDE_COLUMNS)]
        return self.rows[:, names.index(name)]

    def mean(self, name):
        return self.column(name).mean()

    def wins(self, side):
        return (self.column("winner") == ("blue", "red").index(side)).mean()

    def verdict(self):
        """The (winner, reason, turns) that every battle must share."""
        columns = (self.column(name).tolist() for name in ("winner", "reason", "turns"))
        [(winner, reason, turns)] = set(zip(*columns, strict=True))
        return ("blue", "red", None)[winner], Reason(reason), turns

    def tally(self, side, which, measure, detail=None):
        """`which` is a weapon, a type of flight or a ship's place. No detail adds them all up."""
        found = [
            number
            for key, number in self.tallies.items()
            if key[1:4] == (side, which, measure) and detail in (None, key[4])
        ]
        assert any(key[1:3] == (side, which) for key in self.tallies), f"no {which} on {side}"
        return sum(found) / len(self.rows)

    def shots(self, side, weapon):
        return self.tally(side, weapon, "ranges")


def fight(written, changes=None, n=BATTLES, **doctrines):
    played = play(Job(match_of(written, changes, **doctrines), 1, 0, n))
    return Fought(played.rows, played.tallies)


def replays(written, changes=None, n=1, **doctrines):
    match = match_of(written, changes, **doctrines)
    played = [replay_match(match, 1, battle) for battle in range(n)]
    assert [replay.error for replay in played] == [None] * n
    return played


def events(replay, type_, **wanted):
    wanted["type"] = type_
    return [e for e in replay.events if all(e.get(key) == wanted[key] for key in wanted)]


def logged(written, type_, changes=None, doctrine=None, **wanted):
    """The first battle's events of one type. `doctrine` is a script for blue."""
    doctrines = {"blue": script(doctrine)} if doctrine else {}
    return events(replays(written, changes, **doctrines)[0], type_, **wanted)


def about(expected, spread=None, n=BATTLES):
    """Within four standard errors. `spread` is one battle's, and that of a chance if not given."""
    spread = math.sqrt(expected * (1 - expected)) if spread is None else spread
    return pytest.approx(expected, abs=4 * spread / math.sqrt(n) + 1e-9)
