"""Stored results that are damaged, and what mends or clears them."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ftsim
from ftsim.study.storage import manifest
from ftsim.study.storage.seals import BLANK, sealed_part
from ftsim.study.storage.stretches import without
from tests.known import COURIER, SPEED

FIRST, MIDDLE, LAST = (
    Path(f"out/rows/0002-{first:010}-{first + 9:010}.parquet") for first in (0, 10, 20)
)
MANIFEST, ANSWER = Path("out/manifest.json"), Path("out/answer.json")
with_links = pytest.mark.skipif(sys.platform == "win32", reason="makes links")


def play(out="out", **options):
    return ftsim.tournament(
        "pass.toml", out=out, **{"n": 30, "rules": ["ft2", "ft3-alt"]} | options
    )


@pytest.fixture
def whole(here):
    """The rows of two matchups, stored in three parts each."""
    shutil.copy(COURIER, "pass.toml")
    for n in (10, 20, 30):
        play(n=n)
    return ftsim.rows("out")


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def into_a_folder(path):
    path.unlink()
    path.mkdir()


def from_another_study(**options):
    for n in (10, 20):
        play("other", n=n, **options)
    shutil.copy(Path("other/rows") / MIDDLE.name, MIDDLE)


def overlap():
    play("other", n=15)
    shutil.copy("other/rows/0002-0000000000-0000000014.parquet", "out/rows")


TEN = "battles 10 to 19 of matchup 2."
DAMAGE = {
    "first deleted": (FIRST.unlink, "battles 0 to 9 of matchup 2."),
    "middle deleted": (MIDDLE.unlink, TEN),
    "last deleted": (LAST.unlink, "battles 20 to 29 of matchup 2."),
    "all deleted": (
        lambda: shutil.rmtree("out/rows"),
        "battles 0 to 29 of matchup 1, battles 0 to 29 of matchup 2.",
    ),
    "emptied": (lambda: MIDDLE.write_bytes(b""), TEN),
    "cut short": (lambda: MIDDLE.write_bytes(MIDDLE.read_bytes()[:-1]), TEN),
    "rewritten": (
        lambda: (
            pl.read_parquet(MIDDLE.read_bytes())
            .with_columns(winner=pl.lit("runner"))
            .write_parquet(MIDDLE, metadata={"ftsim": pl.read_parquet_metadata(MIDDLE)["ftsim"]})
        ),
        TEN,
    ),
    "another matchup's": (lambda: shutil.copy(str(MIDDLE).replace("0002-", "0001-"), MIDDLE), TEN),
    "another seed's": (lambda: from_another_study(seed=2), TEN),
    "another scenario's": (lambda: from_another_study(set={SPEED: 30}), TEN),
    "renamed": (lambda: MIDDLE.rename("out/rows/0002-0000000030-9999999999.parquet"), TEN),
    "a folder": (lambda: into_a_folder(MIDDLE), TEN),
    "overlapping": (overlap, MIDDLE.name),
    "of no matchup": (lambda: shutil.copy(FIRST, str(FIRST).replace("0002-", "0003-")), "0003-"),
    "answer edited": (lambda: edit(ANSWER, "runner", "raider"), "answer.json"),
    "answer cut short": (lambda: ANSWER.write_text("{"), "answer.json"),
    "another answer": (
        lambda: shutil.copy(Path(play("other", seed=2).folder) / ANSWER.name, ANSWER),
        "answer.json",
    ),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_damage_is_named_and_the_command_that_is_given_mends_it(cli, whole, name):
    damage, said = DAMAGE[name]
    sound = play()
    damage()
    before = contents(".")
    for words in ([], ["--csv", "rows.csv"]):
        assert "are damaged" in cli("report", "out", *words, status=2)
    with pytest.raises(ftsim.InputError, match=re.escape(said)) as refusal:
        ftsim.rows("out")
    assert contents(".") == before
    mended = cli(*shlex.split(str(refusal.value).partition("repeat: ftsim")[2]), "--json")
    assert said in " ".join(mended["notes"])
    assert mended["verdict"] == sound.verdict
    assert ftsim.rows("out").equals(whole)
    assert "altered" not in ftsim.report("out").read_text()
    assert play() == sound


def test_a_gap_beyond_n_is_filled(whole):
    LAST.unlink()
    assert "played again: battles 20 to 29 of matchup 2." in play(n=5).notes[-1]
    assert ftsim.rows("out").equals(whole)


def test_a_part_beyond_a_killed_runs_manifest_vouches_for_those_before(whole):
    kept = {path: path.read_bytes() for path in (MANIFEST, ANSWER)}
    play(n=40)
    play(n=50)
    for path, content in kept.items():
        path.write_bytes(content)
    assert len(ftsim.rows("out")) == 100
    Path("out/rows/0001-0000000030-0000000039.parquet").unlink()
    with pytest.raises(ftsim.InputError, match="battles 30 to 39 of matchup 1"):
        ftsim.rows("out")


def test_a_trial_that_is_not_tried_again_does_not_bar_the_report(here):
    def search(values):
        return ftsim.balance(COURIER, {SPEED: values}, n=10, out="out")

    search("20:22")
    [middle] = [
        number
        for number, matchup in enumerate(manifest.read_manifest(Path("out")).matchups, 1)
        if f"{SPEED}=21" in matchup.arguments
    ]
    manifest.part_path(Path("out"), middle, range(10)).unlink()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ftsim.study.commands.balance._FIRST_LOOKS", 2)
        assert (
            f"left out of the rows: battles 0 to 9 of matchup {middle}."
            in search("20:22").notes[-1]
        )
    assert middle not in ftsim.rows("out")["matchup"]
    ftsim.report("out")


@pytest.mark.parametrize(
    ("old", "new"),
    [('"speed": 24', '"speed": 25'), ('"seed": 1', '"seed": 2'), ("[[0, 29]]", "[[0, 19]]")],
)
def test_an_edited_manifest_is_refused_by_all(whole, old, new):
    edit(MANIFEST, old, new)
    for use in (ftsim.rows, ftsim.report, play, lambda out: ftsim.replay(out, matchup=1)):
        with pytest.raises(ftsim.InputError, match=r"manifest.json: is damaged.*--overwrite"):
            use("out")


def test_the_layout_of_the_json_is_free(whole):
    for path in (MANIFEST, ANSWER):
        path.write_text(json.dumps(json.loads(path.read_text()), indent=1), newline="\r\n")
    assert ftsim.rows("out").equals(whole)


def wreck_all():
    shutil.rmtree("out/rows")
    for path in (Path("out/rows"), MANIFEST, ANSWER):
        path.write_bytes(b"\xff\x00")


def fill_folders():
    for path in (MIDDLE, MANIFEST, ANSWER, Path("out/.lock")):
        path.unlink(missing_ok=True)
        (path / "inner").mkdir(parents=True)


def link(path, target):
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    path.symlink_to(Path(target).absolute())


@pytest.mark.parametrize(
    "wreck",
    [
        MANIFEST.unlink,
        lambda: MANIFEST.write_text("[]"),
        lambda: edit(MANIFEST, '"format": 2', '"format": 99'),
        lambda: (Path("out", manifest.SIGN).unlink(), MANIFEST.write_text("")),
        wreck_all,
        fill_folders,
        pytest.param(lambda: link(MIDDLE, "mine"), marks=with_links),
        pytest.param(lambda: link(MANIFEST, "nowhere"), marks=with_links),
        pytest.param(lambda: link(Path("out/rows"), "mine/rows"), marks=with_links),
    ],
)
def test_overwrite_clears_any_wreck_and_nothing_of_the_users(whole, wreck):
    shutil.copytree("out", "mine")
    theirs = contents("mine")
    for name in ("notes.txt", "report.html", ".notes.draft"):
        Path("out", name).write_text("mine")
    wreck()
    play(n=20, overwrite=True)
    assert ftsim.rows("out").equals(whole.filter(pl.col("battle") < 20))
    assert contents("mine") == theirs
    for name in ("notes.txt", "report.html", ".notes.draft"):
        assert Path("out", name).read_text() == "mine"


def test_overwrite_takes_a_stale_report_and_leaves_other_files_among_the_rows(whole):
    page, copy = ftsim.report("out"), Path(shutil.copy(FIRST, FIRST.with_stem(f"{FIRST.stem} (2)")))
    play(overwrite=True)
    assert (page.exists(), copy.exists()) == (False, True)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("manifest.json", '{"name": "a web app"}'),
        ("manifest.json", '{"format": 1}'),
        ("manifest.json", "// not JSON"),
        ("answer.json", "42"),
        ("rows", "mine"),
    ],
)
def test_a_folder_with_no_sign_of_ftsim_is_left_alone(here, name, text):
    (here / name).write_text(text)
    with pytest.raises(ftsim.InputError, match="is not ftsim's"):
        ftsim.run(COURIER, out=".", overwrite=True)
    assert contents(".") == {Path(name): text.encode()}


def test_a_later_format_asks_for_an_upgrade(whole):
    edit(MANIFEST, '"format": 2', '"format": 3')
    with pytest.raises(ftsim.InputError, match="needs a later ftsim"):
        play()


def test_a_changed_engine_is_the_first_reason_given(whole, monkeypatch):
    monkeypatch.setattr(manifest, "engine_version", lambda: "another")
    with pytest.raises(ftsim.InputError, match=r"^out: ftsim's engine has changed"):
        play(seed=2)


@given(st.binary(max_size=30), st.binary(max_size=30), st.integers(0), st.integers(1, 255))
def test_a_change_to_any_byte_breaks_a_seal(before, after, at, change):
    content = bytearray(sealed_part(before + BLANK + after, "name", "key", 1))
    assert sealed_part(bytes(content), "name", "key", 1) == content
    content[at % len(content)] ^= change
    assert sealed_part(bytes(content), "name", "key", 1) != content


stretches = st.lists(st.builds(range, st.integers(0, 30), st.integers(0, 30)), max_size=5)


@given(stretches, stretches)
def test_stretches_subtract_as_sets_do(wanted, held):
    left = [battle for stretch in without(wanted, held) for battle in stretch]
    assert left == sorted(set().union(*wanted) - set().union(*held))
