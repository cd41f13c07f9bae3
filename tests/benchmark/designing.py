"""league, price and design: seconds by the wall clock on all cores, and answers that are known.

The first price includes picking how to fly the stock ships, if that is not cached.
"""

import time
from itertools import product
from pathlib import Path
from statistics import fmean

import tomli_w

import ftsim
from tests.benchmark.processes import empty_folder
from tests.study.engagements.small import write_files

HEADINGS = ("Figure", "Measured", "Target")
QUIET = {"progress": False}
TWENTY = (
    "scout corvette frigate destroyer super-destroyer torpedo-destroyer lancer privateer "
    "light-cruiser escort-cruiser heavy-cruiser strike-cruiser missile-cruiser battlecruiser "
    "battleship superdreadnought light-carrier ditok vobok kovol"
)
HULLS = ((12, 6, 0), (20, 4, 0), (30, 6, 1), (42, 2, 1), (60, 4, 2))
"""Mass, thrust and screens. None is a stock hull."""
STOCK_GUNS = {"a-battery": 3, "b-battery": 2, "c-battery": 1}


def timed(function, *arguments, **options):
    started = time.perf_counter()
    return function(*arguments, **options, **QUIET), f"{time.perf_counter() - started:.0f} s"


def armed(hull, guns):
    """With each of these guns in turn, until it is full."""
    (mass, thrust, screens), systems = hull, ["pdaf"]
    room = mass // 2 - 3 * screens - 1
    for name, weight in [*guns.items()] * 30:
        if weight <= room:
            systems, room = [*systems, name], room - weight
    return {"mass": mass, "thrust": thrust, "screens": screens, "systems": systems}


def outside_score(gun, weight, price):
    """Of hulls armed with it at that price, against the same hulls armed with stock batteries."""
    rules = f'extends = "ft2"\nweapons.tried = {{ like = "{gun}", points = {round(price)} }}'
    Path("priced.toml").write_text(rules, encoding="utf-8")
    scores = []
    for ours, theirs in product(HULLS, repeat=2):
        designs = {"ours": armed(ours, {"tried": weight}), "theirs": armed(theirs, STOCK_GUNS)}
        sides = {
            name: {"budget": 1000, "ships": [{"design": name, "speed": 6, "scatter": 3, **start}]}
            for name, start in (("ours", {"at": [0, 0]}), ("theirs", {"at": [9, 54], "course": 6}))
        }
        written = {"rules": "priced.toml", "designs": designs, "sides": sides}
        Path("outside.toml").write_text(tomli_w.dumps(written), encoding="utf-8")
        result = ftsim.run("outside.toml", doctrines="admiral", n=100, **QUIET)
        scores.append(result.sides["ours"].win_rate + result.draws / 200)
    return fmean(scores)


def prices():
    def priced(name):
        answer, taken = timed(ftsim.price, name, rules="guns.toml")
        return answer.items[name], taken

    (a, first), (b, again) = priced("a-battery"), priced("b-battery")
    for name, item, taken in (("a-battery", a, first), ("b-battery", b, again)):
        margin = (item.high - item.low) / 2 / item.fair
        yield f"`price {name}`", f"{item.fair:.1f} ±{margin:.0%} in {taken}", "±10% in a minute"
        score = outside_score(name, STOCK_GUNS[name], item.fair)
        yield "Its score at that price, on other hulls", f"{score:.0%}", "40% to 60%"
    for name, title, target in (
        ("copy", "A copy of it, listed at 70", "0.95 to 1.05"),
        ("double", "Twice the dice and twice the mass", "about 2"),
        ("worse", "One die fewer at short range", "under 1"),
    ):
        yield title, f"{priced(name)[0].fair / b.fair:.2f} times its price", target


def designs():
    short = {"rules": "bargain.toml", "generations": 3, "n": 24}
    found = [ftsim.design(**short, seed=seed, **QUIET).designs for seed in range(1, 6)]
    count = sum("plum" in next(iter(each.values())).about for each in found)
    yield "A planted bargain arms the best design, after 3 generations", f"{count} of 5 seeds", "5"
    for rules in ("ft2", "fleet-book"):
        answer, taken = timed(ftsim.design, rules=rules)
        best = next(iter(answer.designs.values()))
        yield f"`design --rules {rules}`", f"scores {best.score:.0%} in {taken}", "65% in 5 minutes"


def measure():
    with empty_folder():
        write_files()
        yield from prices()
        yield "`league` of 20 designs", timed(ftsim.league, TWENTY.split())[1], "2 minutes"
        yield from designs()
