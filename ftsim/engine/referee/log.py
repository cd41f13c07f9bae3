"""The log that a replayed battle keeps."""

from ftsim.engine.native.compiler import kernel
from ftsim.engine.state import Battle, Entry
from ftsim.engine.terms import NOBODY, Happening


@kernel
def new_entry(battle: Battle, happening: Happening, actor: int, target: int) -> Entry:
    workspace = battle.workspace
    entry = workspace.log[workspace.logged]
    workspace.logged += 1
    entry.happening, entry.actor, entry.target = happening, actor, target
    return entry


@kernel
def note(battle: Battle, happening: Happening, actor: int, detail: int, amount: int) -> None:
    if battle.logging:
        entry = new_entry(battle, happening, actor, NOBODY)
        entry.detail, entry.amount = detail, amount
