"""The wait before a first battle, by the wall clock."""

import tempfile
from pathlib import Path
from statistics import median

import ftsim
from ftsim.doctrine.loader.finding import built_in_doctrines
from ftsim.play.jobs import Job, play
from ftsim.play.match import prepare
from tests.benchmark.guns import gun_line
from tests.benchmark.processes import command, empty_folder, seconds_to
from tests.benchmark.timing import HEADINGS as HEADINGS
from tests.benchmark.timing import LINE_FILE, engine, ratio
from tests.engine.battles import match_of


def bare_start(doctrine, cache):
    run = ("run", "duel", "-n", 10, "--doctrine", doctrine)
    return f"{median(seconds_to(command, *run, FTSIM_CACHE=cache) for _ in range(7)):.2f} s"


def first_runs():
    run = ("run", "carrier-strike", "-n", 1000)
    with tempfile.TemporaryDirectory() as cache:
        for when, target in (("with nothing compiled", "86 s or less"), ("again", "2 s or less")):
            taken = seconds_to(command, *run, FTSIM_CACHE=cache)
            yield f"`ftsim run carrier-strike -n 1000`, {when}", f"{taken:.1f} s", target
        yield (
            "`ftsim run duel -n 10 --doctrine charge`",
            bare_start("charge", cache),
            "0.67 s or less",
        )
        ftsim.new("doctrine", "mine")
        for when, target in (("compiling it", "10 s or less"), ("again", "")):
            taken = seconds_to(command, *run, "--doctrine", "blue=mine", FTSIM_CACHE=cache)
            yield f"The same with `ftsim new doctrine`, {when}", f"{taken:.1f} s", target
        yield "`ftsim run duel -n 10 --doctrine mine`", bare_start("mine", cache), ""


def own_against_built_in():
    Path("copied.py").write_bytes(built_in_doctrines()["range-keeper"].read_bytes())
    own, built_in = (
        engine(prepare(LINE_FILE, None, {"blue": name, "red": name}))
        for name in ("copied.py", "range-keeper")
    )
    return ratio(own, built_in)


def measure():
    taken = median(seconds_to(command, "--help") for _ in range(5))
    yield "`ftsim --help`", f"{taken:.2f} s", "0.4 s or less"
    with empty_folder():
        yield from first_runs()
        share = own_against_built_in()
    yield "Speed of a user's copy of range-keeper, against the built-in", f"{share:.0%}", ""
    play(Job(match_of(gun_line(6)), 1, 0, 1))
    taken = seconds_to(play, Job(match_of(gun_line(500)), 1, 0, 0))
    yield "Setting out 1,000 ships", f"{taken:.2f} s", ""
