"""One row of each published sweep, comparison and tournament is played again in full."""

import csv
import json
import runpy
from importlib import import_module
from pathlib import Path

import pytest
from attrs import evolve

from ftsim.doctrine.loader.variants import Way
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import structure
from ftsim.model.rules.stacking import load_rules
from ftsim.play.jobs import Job, play
from ftsim.play.match import ready
from ftsim.study.best.bench import Library
from ftsim.study.commands.balance import searches_of
from ftsim.study.commands.rerun import check_study, study_files
from ftsim.study.question.cases import label_of, side_in
from ftsim.study.question.spec import OF_SHIPS, make_study
from ftsim.study.sampler import sampling

RESULTS = Path(__file__).parents[1] / "results"
PAGES = sorted(RESULTS.glob("*/README.md"))
STUDIES = study_files(page.parent for page in PAGES)
# The same seed plays the same battles. Another machine's rounding might turn one or two.
SLACK = 0.001
STALE = "Run results/regenerate.py"


def published(path):
    with path.with_suffix(".csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def quickest_contest(rows, column):
    """The place of a row that a change in the rules or the doctrines would move."""
    contests = [at for at, row in enumerate(rows) if 0.1 < float(row[column]) < 0.9]
    return min(contests, key=lambda at: int(rows[at]["battles"]))


def as_recorded(path, drafts):
    """The row whose flying regenerate.py wrote down, and its match flown so."""
    record = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    match = ready(drafts[record["row"]])
    pair = [record["flying"][side] * (side in match.best_sides) for side in match.sides]
    return record["row"], Library().flown(
        match, structure(pair, tuple[tuple[Way, ...], ...], Place())
    )


def score_again(study, rows):
    row = rows[quickest_contest(rows, "score")]
    [search] = [s for s in searches_of(study) if label_of(study, s.case, s.ends[0]) == row["case"]]
    value = round(float(row["value"])) if search.axis.is_whole else float(row["value"])
    fixed = evolve(study, n=int(row["battles"]), precision=None)
    with sampling(fixed, search.ends, {"progress": False}) as sampler:
        return search.trial(sampler, value).score.value, row["score"]


def win_rate_again(study, rows):
    column = "win_rate_a" if study.command == "tournament" else "win_rate"
    drafts = import_module(f"ftsim.study.commands.{study.command}").drafts_of(study)
    assert len(drafts) == len(rows)
    if study.thorough:
        at, match = as_recorded(study.file, drafts)
    else:
        match = ready(drafts[at := quickest_contest(rows, column)])
    winners = play(Job(match, study.seed, 0, int(rows[at]["battles"]), explain=False)).rows[:, 1]
    return (winners == side_in(study, match)).mean(), rows[at][column]


@pytest.mark.parametrize("path", STUDIES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_finding_still_holds(path, here):
    study, rows = make_study(None, path, {}), published(path)
    if study.command in OF_SHIPS or (study.command == "balance" and not study.doctrines):
        # These take minutes, so they are only read.
        assert rows and check_study(path, {})[0].startswith(f"a {study.command}")
    else:
        found, wanted = (score_again if study.command == "balance" else win_rate_again)(study, rows)
        assert found == pytest.approx(float(wanted), abs=SLACK), STALE


@pytest.mark.parametrize("base", ["ft2", "ft3-alt", "fleet-book"])
def test_the_4d6_railgun_is_listed_at_about_its_fair_price(base):
    points = load_rules(f"{base}+railgun-4d6").weapons["railgun"].points.as_written()
    rows = published(RESULTS / "railgun" / f"price-{base}.toml")
    assert [float(row["listed"]) for row in rows] == points, STALE
    assert [float(row["fair"]) for row in rows] == pytest.approx(points, rel=0.06)


def test_the_findings_are_small():
    assert len(PAGES) == 6
    files = [file for page in PAGES for file in page.parent.rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < 2_000_000


def test_regenerating_resumes_and_notices_an_edit(here, monkeypatch, capsys):
    folder = here / "results" / "mine"
    folder.mkdir(parents=True)
    (folder / "README.md").write_text("```sh\nftsim rerun results/mine --publish\n```\n")
    study = 'command = "compare"\nscenario = "duel"\nn = 5\nset.turns = {}'
    script = runpy.run_path(RESULTS / "regenerate.py")["regenerate"]
    monkeypatch.setitem(script.__globals__, "FINISHED", here / "finished")
    said = []
    for turns in (5, 5, 6):
        (folder / "short.toml").write_text(study.format(turns))
        script(folder / "README.md")
        said.append(capsys.readouterr().out.split(":")[0])
    assert said == ["Running", "Done already", "Running"]
    assert published(folder / "short.toml")[1]["case"] == "turns=6"
    assert json.loads((folder / "short.json").read_text())["flying"].keys() == {"blue", "red"}
