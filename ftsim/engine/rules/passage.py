"""The movement phase of a battle with rolls, terrain, mines or dangerous jumps."""

from ftsim.engine.native.compiler import phase
from ftsim.engine.rules.helm import begin_moving, leave_if_gone, move_ship
from ftsim.engine.rules.jumps import begin_jumps, jump_in, jump_out
from ftsim.engine.rules.mines import order_mines, play_mines
from ftsim.engine.rules.rolling import roll_if_ordered
from ftsim.engine.rules.terrain import meet_terrain
from ftsim.engine.rules.victory import judge_exits
from ftsim.engine.state import Battle


@phase
def passage_phase(battle: Battle) -> None:
    """A ship meets all that is in its way before it can leave."""
    wakes = battle.workspace.wakes
    for side in battle.sides:
        if len(side.all_mines):
            order_mines(battle, side)
    begin_moving(battle)
    for ship in battle.ships:
        if ship.in_play:
            wake = wakes[ship.id]
            wake.x, wake.y, wake.speed = ship.x, ship.y, ship.speed
            roll_if_ordered(battle, ship)
            wake.jumps = move_ship(battle, ship)
    if battle.rules.options.jump_danger:
        begin_jumps(battle)
    for ship in battle.ships:
        if ship.in_play:
            meet_terrain(battle, ship, wakes[ship.id])
    for side in battle.sides:
        play_mines(battle, side)
    if battle.rules.options.jump_danger:
        jump_out(battle)
    for ship in battle.ships:
        if ship.in_play:
            leave_if_gone(battle, ship, wakes[ship.id].jumps)
    jump_in(battle)
    judge_exits(battle)
