"""All three store and resume, save as study files, and have a report."""

import math
import shlex
from pathlib import Path

import pytest
from attrs import evolve
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import ftsim
from ftsim.model.scenario.engagements import read_engagements
from ftsim.play import workers
from ftsim.study.engagements.brief import Brief
from ftsim.study.engagements.ground import Bout, Ground, equal_points
from ftsim.study.question.spec import make_study
from tests.doctrine.own import write
from tests.study.engagements.small import WORDS

QUESTIONS = {
    "league": (("twins.toml", "frigate"), "--out"),
    "price": (("railgun", "--class", 2), "--out"),
    "design": (("--mass", "12:16", "--without", "railgun", "--generations", 1), "--store"),
}


def figures(answer):
    return {key: value for key, value in answer.items() if key != "folder"}


@pytest.mark.parametrize("command", QUESTIONS)
def test_it_is_a_study_like_any_other(cli, command, monkeypatch):
    own, store = QUESTIONS[command]
    words = (command, *own, *WORDS, "-n", 8, "--json")
    first = cli(*words, store, "rows", "--save", "saved/it.toml", "--csv", "it.csv")
    assert figures(cli("rerun", "saved/it.toml", "--jobs", 1, "--json")) == figures(first)
    assert f"a {command} study" in cli("check", "saved/it.toml")
    rows = ftsim.rows("rows")
    assert len(rows) == first["battles"]
    row = rows.row(-1, named=True)
    again = ftsim.replay("rows", matchup=row["matchup"], battle=row["battle"]).row
    assert again == {key: row[key] for key in again}
    page = ftsim.report("rows").read_text()
    assert "<figure" in page and "Firepower left" in page

    play, played = workers.play, []
    monkeypatch.setattr(workers, "play", lambda job: played.append(job) or play(job))
    assert cli(*words, store, "rows", "--csv", "it.csv") == first
    assert all(job.survey for job in played)
    next(Path("rows/rows").iterdir()).unlink()
    repeat = shlex.split(cli("report", "rows", status=2).rpartition("repeat: ")[2])
    cli(*repeat[1:])
    assert ftsim.rows("rows").equals(rows)


def test_a_fault_in_a_doctrine_names_a_battle_that_replays(cli):
    write("wild.py", "return Order(0, 99 * (view.turn == 3))")
    words = ("twins.toml", "--rules", "guns.toml", "--doctrine", "wild.py", "--jobs", 0)
    replay = shlex.split(cli("league", *words, status=2).splitlines()[-1])[1:]
    assert "on turn 3" in cli(*replay, "--jobs", 0, status=2)


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(st.data(), st.integers(0, 99), st.integers(0, 11))
def test_any_two_ships_get_equal_points_and_like_places(data, seed, number):
    brief = Brief(make_study("league", None, {}))
    brief.family = evolve(brief.family, seed=seed)
    ours, theirs = (data.draw(st.sampled_from(brief.stock())) for _ in range(2))
    ground = Ground(brief)
    first, second = ground.draft(
        Bout(ours, theirs, equal_points(ours, theirs), number, 0)
    ).setup.forces
    assert first.points == second.points
    one, other = (force.side.ships[0] for force in (first, second))
    assert (one.course - other.course) % 12 == 6
    assert math.dist(one.at, other.at) == pytest.approx(brief.family.drawn[number].range)


def test_the_standard_family_has_tables_and_open_space_and_covers_each_span():
    family = read_engagements()
    assert sum(each.has_table for each in family.drawn) == 8
    assert {each.angle for each in family.drawn} <= {-2, -1, 0, 1, 2}
    assert {each.ships for each in family.drawn} == {*range(6, 13)}


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("range = [60, 40]", "range: must have the least first"),
        ("setup = 3", 'Did you mean "setups"?'),
        ('fields.ft2.opponents = ["frigat"]', "fields.ft2.opponents: no design"),
        ('fields.ft4.hulls = ["frigate"]', 'no edition "ft4"'),
    ],
)
def test_a_mistake_in_a_file_of_engagements_is_named(cli, text, says):
    Path("club.toml").write_text(text)
    assert says in cli("price", "a-battery", "--engagements", "club.toml", status=2)


def test_the_starter_file_is_the_standard_one(cli):
    path = ftsim.new("engagements").path
    assert read_engagements(path) == read_engagements()
    assert "ft2: 12 set-ups, 8 opponents, 6 hulls" in cli("check", path)
