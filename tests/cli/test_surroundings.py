"""The command as its own process, with an empty cache, no cache, a closed pipe or no Unicode."""

import json

import pytest
from filelock import FileLock

from tests.known import COURIER, start

RUN = ("run", COURIER, "-n", 50, "--json")


def finished(process):
    out, error = process.communicate(timeout=600)
    assert process.returncode == 0, error
    return out, error


def test_first_runs_take_turns_and_a_later_run_waits_for_none(here):
    cache = here / "caché with spaces"
    variables = {"FTSIM_CACHE": str(cache)}
    both = [start(*RUN, variables=variables) for _ in range(2)]
    outs, errors = zip(*map(finished, both), strict=True)
    assert max(error.count("Compiling") for error in errors) == 1
    [folder] = cache.iterdir()
    with FileLock(folder / "compiling"):
        out, error = finished(start(*RUN, variables=variables))
    assert outs == (out, out) and "Compiling" not in error


def test_a_run_with_nowhere_to_keep_its_cache_says_so_and_leaves_nothing(here):
    (here / "file").touch()
    variables = {"FTSIM_CACHE": str(here / "file" / "cache"), "TMPDIR": str(here)}
    out, error = finished(start(*RUN, variables=variables))
    assert json.loads(out)["battles"] == 50 and "Set FTSIM_CACHE" in error
    assert [path.name for path in here.iterdir()] == ["file"]


@pytest.mark.parametrize("form", [(), ("--json",)])
def test_a_reader_that_has_seen_enough_costs_no_file(here, form):
    with start("run", COURIER, "-n", 50, "--csv", "answer.csv", *form) as process:
        process.stdout.close()
        assert "Error" not in process.stderr.read()
    assert "runner" in (here / "answer.csv").read_text(encoding="utf-8")


def test_output_that_cannot_hold_an_accent(here):
    (here / "ships.toml").write_text('[designs."Héron"]\nmass = 10\nthrust = 4', encoding="utf-8")
    out, _ = finished(start("check", "ships.toml", variables={"PYTHONIOENCODING": "ascii"}))
    assert "H?ron" in out


def test_a_folder_in_place_of_a_file(cli):
    assert "not an ordinary file" in cli("replay", COURIER, "--html", ".", status=2)


def test_a_name_that_the_locale_could_not_decode(cli):
    said = cli("run", COURIER, "--set", "name=H\udce9ron", "--save", "study.toml", status=2)
    assert "PYTHONUTF8" in said
