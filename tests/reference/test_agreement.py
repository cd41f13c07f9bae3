"""The engine against exact chances, against plain.py, and against itself."""

import math
import tomllib
from pathlib import Path
from random import Random

import numpy as np
import pytest

from ftsim.play.jobs import Job, play
from tests.engine import fleets
from tests.engine.battles import about, fight, match_of
from tests.reference import plain

SECOND_EDITION = pytest.mark.parametrize("rules", ["ft2", "ft3-alt"])
EVERY_RULE_SET = pytest.mark.parametrize("rules", ["ft2", "ft3-alt", "fleet-book"])


def shipped(name, rules):
    text = (Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8")
    return tomllib.loads(text) | {"rules": rules}


def gaps_from_plain(written, slow_battles, battles=20_000):
    """For each figure, how many standard errors the two simulators are apart."""
    # plain.py calls every battle that runs out of turns a draw.
    ours = fight(written, {"victory.by_losses": False}, battles)
    theirs = plain.run(written, written["rules"], slow_battles, 1)
    first, second = (side["wins"] for side in theirs["sides"].values())
    pairs = {
        "first side's wins": (ours.column("winner") == 0, first / slow_battles),
        "second side's wins": (ours.column("winner") == 1, second / slow_battles),
        "turns": (ours.column("turns"), theirs["mean_turns"]),
        "ship-turns": (ours.column("unit_turns"), theirs["unit_turns"] / slow_battles),
    }
    # The last term allows for one rare result in the smaller sample.
    scale = math.sqrt(1 / battles + 1 / slow_battles)
    return {
        name: (values.mean() - mean) / (values.std() * scale + 0.5 / slow_battles)
        for name, (values, mean) in pairs.items()
    }


def generated(seed, rules):
    written = fleets.battle(Random(seed), rules, 1 + seed % 4, mirrored=seed % 2)
    written["sides"]["blue"]["ships"][0]["at"][0] += 1.3
    return written


@pytest.mark.parametrize(("rules", "escapes"), [("ft2", 0.0625), ("ft3-alt", 0.64)])
def test_courier_pass(rules, escapes):
    assert (fight(shipped("courier-pass", rules)).column("winner") == 0).mean() == about(escapes)


@SECOND_EDITION
def test_the_gun_line_agrees_with_plain(rules):
    gaps = gaps_from_plain(shipped("line-6v6", rules), 1200)
    assert max(map(abs, gaps.values())) < 4, gaps


@SECOND_EDITION
def test_generated_fleets_agree_with_plain(rules):
    battles = [generated(seed, rules) for seed in range(8)]
    kinds = [design.get("kind") for written in battles for design in written["designs"].values()]
    assert kinds.count("station") >= 3
    for written in battles:
        gaps = gaps_from_plain(written, 300, 5000)
        assert max(map(abs, gaps.values())) < 4, gaps


@EVERY_RULE_SET
@pytest.mark.parametrize("arms", [(), fleets.EVERYTHING], ids=["batteries", "everything"])
def test_mirrored_fleets_score_a_half(rules, arms):
    for seed in range(3):
        fought = fight(fleets.battle(Random(seed), rules, 3, arms, mirrored=True), n=3000)
        decided = fought.wins("blue") + fought.wins("red")
        assert fought.wins("blue") - fought.wins("red") == about(0, math.sqrt(decided), 3000)


@EVERY_RULE_SET
def test_rows_and_tallies_ignore_the_batch_size(rules):
    match = match_of(fleets.battle(Random(5), rules, 4, fleets.EVERYTHING, "random", gap=20))
    whole = play(Job(match, 7, 0, 100))
    assert len(np.unique(whole.rows[:, 1:], axis=0)) > 50
    for size in (1, 7, 100):
        again = play(Job(match, 7, 0, 100, size))
        assert (again.rows == whole.rows).all()
        assert again.tallies == whole.tallies
    assert (play(Job(match, 7, 63, 5)).rows == whole.rows[63:68]).all()
    assert (play(Job(match, 8, 0, 100)).rows != whole.rows).any()
