"""Folders that earlier versions stored. Those of format 1 were made by ftsim 0.1.0."""

import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest

import ftsim
from tests.study.storage.test_damage import contents, edit

STORED = Path(__file__).with_name("stored")
BATTLES = {
    "format-1": 8 * 20,
    "format-1-old-rules": 4 * 12,
    "format-1-run": 60,
    "format-1-compare": 2 * 50,
    "format-1-sweep": 2 * 50,
    "format-1-balance": 3 * 50,
    "format-2": 2 * 20,
}


@pytest.fixture
def old(here, request):
    return Path(shutil.copytree(STORED / request.param, "old"))


def of(*names):
    return pytest.mark.parametrize("old", names, indirect=True)


@pytest.mark.parametrize("name", BATTLES)
def test_it_opens_whole_and_is_not_changed(here, name):
    old = Path(shutil.copytree(STORED / name, "old"))
    before = contents(old)
    assert len(ftsim.rows(old)) == BATTLES[name]
    assert "<table" in ftsim.report(old, html="page.html", csv="rows.csv").read_text()
    assert len(pl.read_csv("rows.csv")) == BATTLES[name]
    assert contents(old) == before


@pytest.mark.parametrize("name", ["format-1", "format-1-old-rules", "format-2"])
def test_every_battle_replays_to_its_row(name):
    for row in ftsim.rows(STORED / name).iter_rows(named=True):
        again = ftsim.replay(STORED / name, matchup=row["matchup"], battle=row["battle"])
        assert again.row == {column: row[column] for column in again.row}
        assert again.turns == row["turns"]


@pytest.mark.parametrize("scenario", ["rout", "protected-ship-flees", "unequal", "torpedoes"])
def test_the_old_rules_gave_other_battles(here, scenario):
    folder = STORED / "format-1-old-rules"
    ftsim.run(folder / f"{scenario}.toml", n=12, out="new")
    then = ftsim.rows(folder).filter(scenario=scenario).drop("matchup")
    now = ftsim.rows("new").drop("matchup")
    assert then.shape == now.shape
    assert not then.equals(now)


@of(*BATTLES)
def test_the_loss_of_any_part_is_seen(old):
    for part in sorted(old.glob("rows/*")):
        matchup, first, last = map(int, part.stem.split("-"))
        part.rename("aside")
        with pytest.raises(
            ftsim.InputError, match=f"battles {first} to {last} of matchup {matchup}"
        ):
            ftsim.rows(old)
        Path("aside").rename(part)


@of(*BATTLES)
@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows.with_columns(winner=pl.lit(None, pl.String)),
        lambda rows: rows.with_columns(seed=pl.col("seed") + 1),
        lambda rows: rows.reverse(),
        lambda rows: rows.head(5),
        lambda rows: rows.drop("turns"),
    ],
)
def test_an_altered_part_is_seen(old, change):
    part = min(old.glob("rows/*"))
    change(pl.read_parquet(part.read_bytes())).write_parquet(part)
    with pytest.raises(ftsim.InputError, match=r"altered: battles 0 to \d+ of matchup 1\."):
        ftsim.report(old)


@of("format-1")
@pytest.mark.parametrize(
    ("file", "was", "now"),
    [
        ("manifest.json", '"speed": 6', '"speed": 7'),
        ("answer.json", '"unit_turns": ', '"unit_turns": 1'),
        ("answer.json", '"matchups"', '"other"'),
        ("manifest.json", '"seed": 1', '"seed": "one"'),
    ],
)
def test_edited_json_is_seen(old, file, was, now):
    edit(old / file, was, now)
    with pytest.raises(ftsim.InputError, match="damaged"):
        ftsim.rows(old)


@of("format-1")
def test_the_remedies_that_are_offered_work(cli, old):
    with pytest.raises(ftsim.InputError, match=r"^old: ftsim's engine has changed.*--overwrite"):
        ftsim.run("duel", out=old)
    min(old.glob("rows/*")).unlink()
    with pytest.raises(ftsim.InputError) as refusal:
        ftsim.rows(old)
    watch, again = (line.rpartition(": ftsim")[2] for line in str(refusal.value).splitlines()[-2:])
    assert cli(*shlex.split(watch), "--json")["battle"] == 0
    cli(*shlex.split(again))
    assert len(ftsim.rows(old)) == 160


@of("format-1-run")
def test_an_old_report_is_known_for_one(old):
    assert 'replay "run"' in (old / "report.html").read_text()
    assert "replay old --matchup" in ftsim.report(old).read_text()
