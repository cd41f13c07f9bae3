"""Which side has the initiative."""

from ftsim.engine.native.compiler import kernel
from ftsim.engine.referee.draws import For, draw
from ftsim.engine.state import Battle, Side


@kernel
def initiative(battle: Battle) -> Side:
    """The side that fires first this turn."""
    lead = len(battle.sides[1].in_play) - len(battle.sides[0].in_play)
    if battle.rules.most_ships_first and lead:
        return battle.sides[int(lead > 0)]
    return battle.sides[int(draw(battle.luck, For.INITIATIVE.value) < 0.5)]
