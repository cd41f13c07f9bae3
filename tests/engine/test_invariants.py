"""Random fleets under random orders, with every battle's log checked by an independent umpire."""

from collections import Counter
from random import Random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from ftsim.play.jobs import Job, play
from ftsim.replays.replay import replay_match
from tests.engine import fleets
from tests.engine.battles import match_of
from tests.engine.table_umpire import TableUmpire
from tests.engine.umpire import RANGES, Umpire


def umpire(random, rules, size, seed):
    written = fleets.battle(random, rules, size, fleets.EVERYTHING, "random", gap=14, turns=12)
    match = match_of(written)
    replay = replay_match(match, seed, 3)
    assert replay.error is None
    assert replay.reason is not None
    assert 1 <= replay.turns <= 12
    row = play(Job(match, seed, 0, 20)).rows[3]
    assert list(replay.row.values())[3:] == row[3:].tolist()
    return Umpire(replay, rules)


@pytest.mark.parametrize("rules", RANGES)
@settings(max_examples=10, phases=[Phase.generate])  # shrinking a fleet takes minutes
@given(st.integers(1, 5), st.integers(0, 2**32))
def test_no_battle_breaks_a_rule(rules, size, seed):
    umpire(Random(seed), rules, size, seed)


@pytest.mark.parametrize("rules", RANGES)
def test_the_umpire_sees_every_kind_of_event(rules):
    seen = sum((umpire(Random(seed), rules, 5, seed).seen for seed in range(3)), Counter())
    kinds = ("fires", "point defence", "loses", "repairs", "destroyed", "launches", "shot-down")
    assert min(seen[kind] for kind in (*kinds, "expires")) > 0, seen


@pytest.mark.parametrize("rules", RANGES)
def test_every_missile_and_fighter_is_accounted_for(rules):
    match = match_of(fleets.battle(Random(1), rules, 5, fleets.EVERYTHING, "random", gap=14))
    tallies, ended, launched = play(Job(match, 1, 0, 1)).tallies, Counter(), Counter()
    for (kind, side, label, measure, _), number in tallies.items():
        is_part = measure in ("missed", "too_late") or (measure == "struck" and "fighters" in label)
        if kind == "flight" and not is_part:
            (launched if measure == "launched" else ended)[side] += number
    flying = sum(flight["size"] for flight in replay_match(match, 1, 0).frames[-1]["flights"])
    assert launched.total() == ended.total() + flying > 0


def table_umpire(random, rules, overlay, size, seed):
    """Everything at once, on a crowded patch of open space."""
    written = fleets.battle(random, rules, size, fleets.EVERYTHING, "random", gap=14, turns=10)
    written["rules"] += f"+optional-rules{overlay}"
    patch = {"at": ["-20 to 20", "-20 to 20"], "radius": "1 to 4", "count": 2}
    drifting = {"course": "d12", "speed": "d4"}
    written["terrain"] = [
        patch | keys | motion
        for keys in ({"kind": "asteroid"}, {"kind": "meteors"}, {"kind": "dust", "safe_speed": 6})
        for motion in ({}, drifting)
    ]
    layer = {"type": "minelayer"} | ({"size": 3} if rules == "fleet-book" else {})
    for design in written["designs"].values():
        design["systems"] = [*design["systems"], random.choice([layer, {"type": "minesweeper"}])]
    for side in written["sides"].values():
        side["mines"] = [{"at": patch["at"], "count": 3}]
        last = side["ships"][-1]
        design = written["designs"][last["design"]]
        has_ftl = design.get("ftl", design.get("kind") != "station")
        last |= {"jumps_in": has_ftl, "arrives": "d2"}
    match = match_of(written, {"fire.order": "random", "fighters.ace_chance": 0.5})
    return TableUmpire(replay_match(match, seed, 3), rules)


@pytest.mark.parametrize("overlay", ["", "+vector"])
@pytest.mark.parametrize("rules", RANGES)
@settings(max_examples=5, phases=[Phase.generate])
@given(st.integers(2, 6), st.integers(0, 2**32))
def test_no_battle_breaks_an_optional_rule(rules, overlay, size, seed):
    table_umpire(Random(seed), rules, overlay, size, seed)


def test_the_umpire_sees_every_optional_rule_at_work():
    umpires = (table_umpire(Random(seed), "fleet-book", "+vector", 9, seed) for seed in range(16))
    seen = sum((each.seen for each in umpires), Counter())
    kinds = ("rolls", "dodges", "wrecked", "meteors", "dust", "no-lock", "lays", "sweeps", "mine")
    kinds += ("core-hit", "recovers", "struck", "blown-up", "jump", "screens", "snipes")
    assert min(seen[kind] for kind in kinds) > 0, seen
