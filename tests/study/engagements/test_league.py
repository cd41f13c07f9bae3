import json
import shutil
from pathlib import Path

import pytest
from attrs import evolve

import ftsim
from ftsim.study.storage.manifest import read_manifest
from ftsim.study.storage.survey import survey_of
from tests.known import ROOT
from tests.study.engagements.small import QUICK, WORDS


def test_twins_tie_and_useless_expense_lowers_the_score_but_not_the_worth():
    found = ftsim.league("twins.toml", "heavy-cruiser", n=2400, **QUICK)
    one, other, gilded = (found.standings[name] for name in ("one", "other", "gilded"))
    assert (one.points, gilded.points) == (90, 90 + 2 * 14)
    assert other.score == pytest.approx(one.score, abs=0.04)
    assert gilded.score < one.score - 0.2
    assert [other.worth, gilded.worth] == pytest.approx([one.worth] * 2, rel=0.05)
    assert {"one", "other"} <= {*gilded.beaten_by}


def test_at_its_worth_a_design_is_even():
    """The tug drive does nothing, so its price is the gilded ship's price."""
    worth = ftsim.league("twins.toml", n=1200, **QUICK).standings["gilded"].worth
    repriced = {"systems.tug-drive.points": max(0, round(worth - 90))}
    found = ftsim.league("twins.toml", n=1200, set=repriced, **QUICK)
    assert found.standings["gilded"].score == pytest.approx(0.5, abs=0.07)


def test_an_unarmed_ship_is_worth_nothing_and_leaves_the_others_worths_alone():
    Path("empty.toml").write_text("designs.empty = { mass = 20, thrust = 4 }")
    found = ftsim.league("twins.toml", "empty.toml", n=600, **QUICK).standings
    assert (found["empty"].worth, found["empty"].low) == (0, 0)
    assert [found[name].worth for name in ("one", "gilded")] == pytest.approx([90, 90], rel=0.06)
    assert found["one"].high < 100


def test_wins_that_go_round_are_found_and_drawn(cli):
    Path("round.toml").write_text(
        'extends = "ft2"\n'
        + "".join(
            f"[weapons.{gun}]\nmass = 1\nrange = 30\n"
            f'damage.score = "3 if target.mass == {prey} else 1"\n'
            for gun, prey in (("rock", 31), ("scissors", 32), ("paper", 30))
        )
    )
    ships = [("rock", 30), ("scissors", 31), ("paper", 32)]
    Path("hands.toml").write_text(
        "".join(f'[designs.{n}]\nmass = {m}\nthrust = 4\nsystems = ["{n}"]\n' for n, m in ships)
    )
    said = cli("league", "hands.toml", "--rules", "round.toml", *WORDS, "-n", 100, "--out", "out")
    assert "rock beats scissors" in said and "scissors beats paper" in said
    assert "None of the 3 clearly does best overall at equal points. Some wins go round" in said
    assert "Wins that go round" in ftsim.report("out").read_text()


def test_a_builder_fleet_is_taken_as_it_comes(cli):
    fleet = ROOT / "tests" / "model" / "ships" / "builder" / "bay-fraction.json"
    written = json.loads(fleet.read_text())
    written["ships"].append({"name": "Alien", "mass": 20, "weapons": [{"name": "pulser"}]})
    Path("my fleet.json").write_text(json.dumps(written))
    found = cli("league", "my fleet.json", "tibet", *WORDS, "-n", 4, "--json")
    assert (found["rules"], {*found["standings"]}) == ("fleet-book", {"Good", "Bay", "tibet"})
    assert any(note.startswith("Alien is left out") for note in found["notes"])


def test_whole_fleets_meet_at_equal_points():
    shutil.copy("twins.toml", "triplets.toml")
    found = ftsim.league("twins.toml", "triplets.toml", "battleship", fleets=True, n=800, **QUICK)
    assert [found.standings[name].points for name in ("twins", "triplets")] == [298, 298]
    assert found.scores["twins"]["triplets"].value == pytest.approx(0.5, abs=0.08)


def test_one_design_meets_the_standard_opponents():
    found = ftsim.league("frigate", n=4, **QUICK)
    assert {*found.standings} == {"frigate", "destroyer", "heavy-cruiser"}


def test_under_best_a_long_gun_is_flown_to_keep_its_distance():
    Path("pair.toml").write_text(
        '[designs.archer]\nmass = 18\nthrust = 8\nsystems = [{ type = "a-battery", count = 3 }]\n'
        '[designs.sloth]\nmass = 18\nthrust = 1\nsystems = [{ type = "c-battery", count = 9 }]\n'
    )
    found = ftsim.league("pair.toml", engagements="small.toml", n=40)
    assert found.standings["archer"].score > 0.85
    assert found.verdict.startswith("At equal points archer does best")
    assert found.standings["sloth"].why.fire.in_arc < found.standings["archer"].why.fire.in_arc


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["frigat", "scout"], 'Did you mean "frigate"?'),
        (["frigate", "Frigate"], "named twice"),
        (["frigate", "tibet"], "is a fleet-book design"),
        (["missing.json"], 'no design file or file "missing.json"'),
        (["frigate", "scout", "--set", "turns=5"], "--engagements"),
        (
            ["frigate", "scout", "--set", "designs.lancer.mass=5"],
            'no design "lancer" in this study',
        ),
        (["frigate", "scout", "--doctrine", "blue=charge"], "Give its name alone"),
        (["frigate", "scout", "--rules", "ft2", "--rules", "ft3-alt"], "one rule set"),
        (["frigate", "scout", "--set", "designs.frigate.mass=9000"], "over 150 ships"),
    ],
)
def test_a_mistake_is_named(cli, words, says):
    assert says in cli("league", *words, status=2)


def test_a_league_that_was_killed_has_not_lost_the_battles_between_its_bouts():
    found = ftsim.league("twins.toml", n=24, out="out", **QUICK)
    stored = read_manifest(Path("out"))
    unrecorded = evolve(stored, matchups=tuple(evolve(m, battles=()) for m in stored.matchups))
    survey = survey_of(Path("out"), unrecorded)
    assert sum(len(part) for parts in survey.sound.values() for part in parts) >= found.battles
    assert survey.lost == {}
