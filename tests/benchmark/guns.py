"""Gun battles with `charge` on both sides, on one core. Speeds are in ship-turns a second."""

from tests.benchmark.timing import HEADINGS as HEADINGS
from tests.benchmark.timing import LINE, engine, ratio, reference, speed
from tests.engine.battles import fit, match_of


def gun_line(size):
    """The ships of line-6v6, repeated along a wider line."""
    sides = {}
    for name, side in LINE["sides"].items():
        ships = [side["ships"][at % 6] for at in range(size)]
        moved = [s | {"at": [s["at"][0] + at // 6 * 30, s["at"][1]]} for at, s in enumerate(ships)]
        sides[name] = side | {"ships": moved}
    return LINE | {"sides": sides}


def fleet_book_line():
    """The ships of line-6v6 with beams for batteries, the same hulls, and some armour."""
    classes = {"a-battery": 3, "b-battery": 2, "c-battery": 1}
    arcs = {"fore": "fore", "port": "fore-port", "starboard": "fore-starboard"}

    def refit(system):
        if system["type"] not in classes:
            return system | {"type": "pds"}
        return system | fit("beam", classes[system["type"]], arcs=[*map(arcs.get, system["arcs"])])

    designs = {}
    for name, design in LINE["designs"].items():
        mass = design["mass"]
        systems = [fit("fire-control", count=1 + mass // 19), *map(refit, design["systems"])]
        sizes = {"mass": 2 * mass, "hull": mass // 2, "armour": mass // 10}
        designs[name] = design | sizes | {"systems": systems}
    return LINE | {"rules": "fleet-book", "designs": designs}


def measure():
    line = engine(match_of(LINE))
    found = speed(line)
    yield "line-6v6", f"{found.ship_turns:,.0f} ({found.battles:,.0f} battles)", ""
    for title, written, target in (
        ("line-6v6", LINE, "85 or more"),
        ("line-6v6 under ft3-alt", LINE | {"rules": "ft3-alt"}, ""),
        ("30 a side", gun_line(30), "60 or more"),
    ):
        times = ratio(engine(match_of(written)), reference(written))
        yield f"{title}, against plain.py", f"{times:.0f} times", target
    growth = ratio(engine(match_of(gun_line(20))), engine(match_of(gun_line(200))))
    yield "Cost of a ship-turn, 200 a side against 20", f"{growth:.1f} times", "10 or less"
    share = ratio(engine(match_of(fleet_book_line())), line)
    yield "line-6v6 refitted for fleet-book, against ft2", f"{share:.0%}", "70% or more"
