"""An exit goal that counts only some of a side's ships, played through the engine."""

import pytest

from ftsim.play.match import prepare
from ftsim.replays.replay import replay_match

# The escort crosses the north edge in turn 1, and the trader in turn 3.
CONVOY = """
table = { width = 200, height = 25 }

[sides.convoy]
doctrine = "drift"
goal = { exit = "north" }
ships = [
  { design = "frigate", at = [5, 0], speed = 30 },
  { design = "free-trader", at = [9, 0], speed = 10 },
]

[sides.raiders]
doctrine = "drift"
ships = [{ design = "frigate", at = [190, 0] }]
"""
AMONG = {"sides.convoy.goal.among": "free-trader"}
SUNK = {"events": [{"turn": 1, "side": "convoy", "ships": "free-trader", "damage": 3}]}
SLOW = {"sides.convoy.ships[0].speed": 1}


@pytest.mark.parametrize(
    ("changes", "winner", "turns"),
    [({}, "convoy", 1), (AMONG, "convoy", 3), (AMONG | SUNK | SLOW, "raiders", 1)],
)
def test_only_the_named_ships_count(tmp_path, changes, winner, turns):
    (path := tmp_path / "convoy.toml").write_text(CONVOY)
    battle = replay_match(prepare(path, changes=changes), seed=1, battle=0)
    assert (battle.winner, battle.turns) == (winner, turns)
