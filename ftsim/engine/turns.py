"""Taking every battle of a batch through the phases of a turn."""

from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.native.memory.lowering import resize
from ftsim.engine.referee.consulting import call
from ftsim.engine.results.columns import Integers
from ftsim.engine.rules.victory import judge
from ftsim.engine.state import Batch, Battle


@kernel
def _play_phases(battle: Battle, addresses: Integers) -> None:
    for address in addresses:
        if not battle.over and not call(address, 0, battle, battle)[0]:
            raise RuntimeError("The engine failed. Please report this battle.")


@entry
def play_phases(batch: Batch, addresses: Integers) -> None:
    for battle in batch.active:
        _play_phases(battle, addresses)


@entry
def play_turns(batch: Batch, addresses: Integers, turns: int) -> int:
    """Each turn is these phases and then a verdict. Gives the number of battles that go on.

    One battle has all its turns before the next has any, which keeps it in the nearest cache.
    """
    going_on = 0
    for battle in batch.active:
        for _ in range(turns):
            _play_phases(battle, addresses)
            if not battle.over:
                judge(battle)
            if battle.over:
                break
            battle.turn += 1
        batch.active[going_on] = battle
        going_on += not battle.over
    resize(batch.active, going_on)
    return going_on
