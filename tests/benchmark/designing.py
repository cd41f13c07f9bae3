"""league, price and design: seconds by the wall clock on all cores, and answers that are known.

The first price includes picking how to fly the stock ships, if that is not cached.
"""

import time
from itertools import product
from pathlib import Path
from statistics import fmean

import tomli_w

import ftsim
from ftsim.model.reading.schema import unstructure
from ftsim.model.ships.catalogue import stock_designs
from ftsim.output.figures import percent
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
OUTSIDERS = "frigate torpedo-destroyer escort-cruiser super-heavy-cruiser battledreadnought"
STOCK_GUNS = {"a-battery": 3, "b-battery": 2, "c-battery": 1}


def timed(function, *arguments, **options):
    started = time.perf_counter()
    return function(*arguments, **options, **QUIET), f"{time.perf_counter() - started:.0f} s"


def armed(hull, gun, weight):
    mass, thrust, screens = hull
    guns = {"type": gun, "count": (mass // 2 - 3 * screens - 1) // weight}
    return {"mass": mass, "thrust": thrust, "screens": screens, "systems": ["pdaf", guns]}


def outside_score(gun, price, opponents):
    """Of hulls armed with it at that price. Each meets each opponent, on a table and in space."""
    rules = f'extends = "ft2"\nweapons.tried = {{ like = "{gun}", points = {round(price)} }}'
    Path("priced.toml").write_text(rules, encoding="utf-8")
    scores, starts = [], {"ours": {"at": [40, 18]}, "theirs": {"at": [49, 72], "course": 6}}
    for at, (hull, theirs) in enumerate(product(HULLS, opponents)):
        designs = {"ours": armed(hull, "tried", STOCK_GUNS[gun]), "theirs": theirs}
        line = {"speed": 6, "scatter": 3, "formation": "block"}
        sides = {
            n: {"budget": 1000, "ships": [{"design": n, **line, **starts[n]}]} for n in designs
        }
        written = {"rules": "priced.toml", "designs": designs, "sides": sides}
        written |= {"table": {"width": 90, "height": 90}} if at % 2 else {}
        Path("outside.toml").write_text(tomli_w.dumps(written), encoding="utf-8")
        result = ftsim.run("outside.toml", doctrines="admiral", n=50, **QUIET)
        scores.append(result.sides["ours"].win_rate + result.draws / 100)
    return fmean(scores)


def outside_scores(gun, price):
    stock = [unstructure(stock_designs("ft2")[name]) for name in OUTSIDERS.split()]
    score = outside_score(gun, price, stock)
    yield "Other hulls at that price, against other stock ships", f"{score:.0%}", "40% to 60%"
    each = [
        outside_score(gun, price, [armed(h, *own) for h in HULLS]) for own in STOCK_GUNS.items()
    ]
    told = f"{', '.join(f'{score:.0%}' for score in each)}: {fmean(each):.0%} on average"
    yield "The same against those hulls with A, B and C batteries", told, "40% to 60% on average"


def prices():
    def priced(name):
        answer, taken = timed(ftsim.price, name, rules="guns.toml")
        return answer.items[name], taken

    (a, first), (b, again) = priced("a-battery"), priced("b-battery")
    for name, item, taken in (("a-battery", a, first), ("b-battery", b, again)):
        margin = (item.high - item.low) / 2 / item.fair
        yield f"`price {name}`", f"{item.fair:.1f} ±{margin:.0%} in {taken}", "±10% in a minute"
        yield from outside_scores(name, item.fair)
    for name, title, target in (
        ("copy", "A copy of it, listed at 70", "0.95 to 1.05"),
        ("double", "Twice the dice and twice the mass", "about 2"),
        ("worse", "One die fewer at short range", "under 1"),
    ):
        yield title, f"{priced(name)[0].fair / b.fair:.2f} times its price", target


def designs():
    """The bargain is a B battery with three more dice. Boats of mass 2 are about as good a buy."""
    for title, mass in (("any mass", None), ("mass 10 or more", "10:100")):
        short = {"rules": "bargain.toml", "generations": 3, "n": 24, "mass": mass, **QUIET}
        found = [ftsim.design(**short, seed=seed).designs.values() for seed in range(1, 6)]
        has_it = [["plum" in design.about for design in each] for each in found]
        told = f"{sum(map(any, has_it))}, and in the best design {sum(each[0] for each in has_it)}"
        yield (
            f"Of five seeds, those that find a planted bargain in 3 generations: {title}",
            told,
            "5",
        )
    answer, taken = timed(ftsim.design)
    best = next(iter(answer.designs.values()))
    yield "`design`", f"scores {percent(best.score)} in {taken}", "65%, 5 min"


def measure():
    with empty_folder():
        write_files()
        yield from prices()
        yield "`league` of 20 designs", timed(ftsim.league, TWENTY.split())[1], "2 minutes"
        yield from designs()
