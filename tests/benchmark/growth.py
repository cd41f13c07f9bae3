"""How much longer, and how much more memory, a job takes at ten times the size.

Time is that of the Python function, and memory is the command's peak. Ships are flown by `charge`.
"""

from pathlib import Path
from random import Random

import tomli_w

import ftsim
from tests.benchmark.commands import flags
from tests.benchmark.processes import empty_folder, peak_megabytes, seconds_to
from tests.engine import fleets

HEADINGS = ("Ten times the", "From", "Time", "Memory")
_PLACE = "sides.blue.ships[0].at[1]"
_QUICK = {"doctrines": "charge"}


def scenario(size=6, pieces=0):
    written = fleets.battle(Random("growth"), "ft2", size, fleets.EVERYTHING, gap=36, turns=10)
    scattered = {"at": ["-100 to 100", "-100 to 100"], "count": pieces}
    if pieces:
        written["terrain"] = [scattered | {"kind": "asteroid", "radius": 1}]
        written["sides"]["red"]["mines"] = [scattered]
    Path("fleets.toml").write_text(tomli_w.dumps(written), encoding="utf-8")
    return "fleets.toml"


def designs(count):
    written = fleets.battle(Random("growth"), "ft2", 30, fleets.EVERYTHING, gap=36, turns=10)
    chosen = dict([*written["designs"].items()][:count])
    Path("ships.toml").write_text(tomli_w.dumps({"designs": chosen}), encoding="utf-8")
    return "ships.toml"


JOBS = {
    ("battles", "5,000"): lambda k: ("run", scenario(), {"n": 5000 * k}),
    ("ships", "6 a side"): lambda k: ("run", scenario(6 * k), {"n": 2000}),
    ("asteroids and mines", "8 of each"): lambda k: ("run", scenario(6, 8 * k), {"n": 2000}),
    ("points of a sweep", "4"): lambda k: (
        "sweep",
        scenario(),
        {"vary": f"{_PLACE}=-{4 * k}:-1", "n": 500},
    ),
    ("pairs of a league", "10"): lambda k: ("league", designs({1: 5, 10: 15}[k]), {"n": 24}),
    ("battles of a price", "`-n 24`"): lambda k: ("price", "b-battery", {"n": 24 * k}),
    ("generations of a design", "1"): lambda k: ("design", None, {"generations": k, "n": 12}),
}


def cost(name, argument, options):
    """The memory is taken on another seed, so that nothing is recalled from the first."""
    options, arguments = options | _QUICK, [argument] * bool(argument)
    seconds = seconds_to(getattr(ftsim, name), *arguments, **options, progress=False)
    return seconds, peak_megabytes(name, *arguments, *flags(options | {"seed": 2}))


def measure():
    with empty_folder():
        ftsim.run(scenario(6, 1), n=1, progress=False, **_QUICK)
        ftsim.run(scenario(), n=1, progress=False, **_QUICK)
        for titles, job in JOBS.items():
            usual, large = cost(*job(1)), cost(*job(10))
            yield (
                *titles,
                *(f"{more / less:.1f} times" for less, more in zip(usual, large, strict=True)),
            )
