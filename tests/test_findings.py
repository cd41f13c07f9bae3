"""One row of each published study is played again in full, so that stale findings fail."""

import csv
from importlib import import_module
from pathlib import Path

import pytest
from attrs import evolve

from ftsim.study.commands.balance import searches_of
from ftsim.study.commands.rerun import study_files
from ftsim.study.question.cases import label_of, side_in
from ftsim.study.question.spec import make_study
from ftsim.study.sampler import sampling

RESULTS = Path(__file__).parents[1] / "results"
PAGES = sorted(RESULTS.glob("*/README.md"))
STUDIES = study_files(page.parent for page in PAGES)
# The same seed plays the same battles. Another machine's rounding might turn one or two.
SLACK = 0.001


def published(path):
    with path.with_suffix(".csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def quickest_contest(rows, column):
    """The place of a row that a change in the rules or the doctrines would move."""
    contests = [at for at, row in enumerate(rows) if 0.1 < float(row[column]) < 0.9]
    return min(contests, key=lambda at: int(rows[at]["battles"]))


def played_again(study, battles, matches):
    return sampling(evolve(study, n=battles, precision=None), matches, {"progress": False})


@pytest.mark.full_trial
@pytest.mark.parametrize("path", STUDIES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_finding_still_holds(path, here):
    study, rows = make_study(None, path, {}), published(path)
    if study.command == "balance":
        row = rows[quickest_contest(rows, "score")]
        [search] = [
            s for s in searches_of(study) if label_of(study, s.case, s.ends[0]) == row["case"]
        ]
        value = round(float(row["value"])) if search.axis.is_whole else float(row["value"])
        with played_again(study, int(row["battles"]), search.ends) as sampler:
            found, wanted = search.trial(sampler, value).score.value, row["score"]
    else:
        column = "win_rate_a" if study.command == "tournament" else "win_rate"
        matches = import_module(f"ftsim.study.commands.{study.command}").drafts_of(study)
        assert len(matches) == len(rows)
        at = quickest_contest(rows, column)
        with played_again(study, int(rows[at]["battles"]), [matches[at]]) as sampler:
            [record] = sampler.each([matches[at]])
        found, wanted = record.win_rate(side_in(study, matches[at])).value, rows[at][column]
    assert found == pytest.approx(float(wanted), abs=SLACK), "Run results/regenerate.py"


def test_the_findings_are_small():
    assert len(PAGES) == 5
    files = [file for page in PAGES for file in page.parent.rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < 2_000_000
