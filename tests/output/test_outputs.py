"""An output replaces only its own kind, never an input, and is written whole or not at all."""

import errno
import os
import shutil
from pathlib import Path

import pytest

import ftsim
from tests.known import COURIER, SPEED

RUN = ["run", "weak.toml", "-n", 5]
WRITERS = [
    ([*RUN, "--csv"], "x.csv"),
    (["tournament", "weak.toml", "-n", 5, "--csv"], "x.csv"),
    (["compare", "weak.toml", "--set", "turns=5", "-n", 5, "--csv"], "x.csv"),
    (["sweep", "weak.toml", "--vary", "turns=4,5", "-n", 5, "--csv"], "x.csv"),
    (["balance", "weak.toml", "--vary", "turns=4,5", "-n", 5, "--csv"], "x.csv"),
    *(([*RUN, "--chart"], f"x.{kind}") for kind in ("svg", "png", "pdf")),
    (["odds", "a-battery", "--chart"], "x.svg"),
    (["replay", "weak.toml", "--html"], "x.html"),
    (["replay", "weak.toml", "--svg"], "x.svg"),
    ([*RUN, "--save"], "x.toml"),
]
each_writer = pytest.mark.parametrize(("words", "name"), WRITERS, ids=lambda w: "".join(w[:1]))
pytestmark = pytest.mark.usefixtures("faults")


@each_writer
def test_it_replaces_its_own_kind_and_nothing_else_unless_asked(cli, words, name):
    Path(name).write_text("mine")
    assert "--overwrite" in cli(*words, name, status=2)
    assert Path(name).read_text() == "mine"
    cli(*words, name, "--overwrite")
    assert Path(name).read_bytes() != b"mine"
    cli(*words, name)


@each_writer
def test_it_never_writes_through_a_link(cli, words, name):
    Path("precious").write_text("mine")
    Path(name).symlink_to("precious")
    assert "is a link" in cli(*words, name, status=2)
    cli(*words, name, "--overwrite")
    assert (Path("precious").read_text(), Path(name).is_symlink()) == ("mine", False)


@each_writer
def test_a_full_disk_leaves_what_was_there(cli, here, monkeypatch, words, name):
    def fsync(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    Path(name).write_text("mine")
    monkeypatch.setattr(os, "fsync", fsync)
    assert "No space" in cli(*words, name, "--overwrite", status=2)
    assert Path(name).read_text() == "mine"
    assert not list(here.glob("*.draft"))


@pytest.mark.parametrize(
    "words",
    [
        [*RUN, "--csv", "weak.toml"],
        [*RUN, "--csv", "sub/../weak.toml"],
        [*RUN, "--csv", "twin.csv"],
        [*RUN, "--save", "weak.toml"],
        [*RUN, "--rules", "top.toml", "--csv", "dear.toml"],
        [*RUN, "--doctrine", "blue=wary.toml", "--csv", "wary.toml"],
        [*RUN, "--out", "out", "--csv", "out/manifest.json"],
        ["run", "fleetset.toml", "--csv", "fleet.json"],
        ["rerun", "named-values.toml", "--csv", "named-values.toml"],
        ["replay", "weak.toml", "--html", "weak.toml"],
        ["tune", "kept-parameters.toml", "--out", "kept-parameters.toml"],
    ],
    ids=lambda words: f"{words[0]} {words[-1]}",
)
def test_no_input_is_replaced_even_when_asked(cli, here, words):
    Path("top.toml").write_text('extends = "dear.toml"\nweapons.a-battery.points = 9')
    Path("wary.toml").write_text('doctrine = "range-keeper"')
    Path("twin.csv").hardlink_to("weak.toml")
    Path("sub").mkdir()
    before = {path: path.read_bytes() for path in here.glob("*.*")}
    assert "is a file that this command needs" in cli(*words, "--overwrite", status=2)
    assert {path: path.read_bytes() for path in here.glob("*.*")} == before


def test_outputs_cannot_share_a_file_or_take_a_folder_or_each_others_kind(cli):
    assert "also given to --csv" in cli(*RUN, "--csv", "x.svg", "--chart", "x.svg", status=2)
    Path("folder").mkdir()
    assert "not an ordinary file" in cli(*RUN, "--csv", "folder", "--overwrite", status=2)
    cli("replay", "weak.toml", "--svg", "x.svg")
    assert "is not a chart" in cli(*RUN, "--chart", "x.svg", status=2)


def test_publishing_looks_at_every_file_before_it_plays(cli, here):
    for name in "ab":
        Path(f"studies/{name}").mkdir(parents=True)
        shutil.copy("named-values.toml", f"studies/{name}/q.toml")
    Path("studies/b/q.csv").write_text("mine")
    assert "--publish: " in cli("rerun", "studies", "--publish", status=2)
    assert [path.read_text() for path in here.glob("studies/*/q.[cs][sv]*")] == ["mine"]


def test_a_saved_study_names_the_same_files_from_its_own_folder(cli):
    shutil.copy(COURIER, "duel.toml")
    Path("sub").mkdir()
    Path("sub/ft3-alt.toml").write_text('extends = "ft2"')
    options = {"rules": "ft3-alt", "set": {"table": {"width": 90, "height": 99}, SPEED: 20}}
    first = ftsim.run("duel", n=50, save="sub/duel.toml", **options)
    assert ftsim.rerun("sub/duel.toml").sides == first.sides
