"""Writing up finished battles."""

from ftsim.engine.native.compiler import entry
from ftsim.engine.referee.rosters import is_lost
from ftsim.engine.results.columns import COLUMNS, SIDE_COLUMNS, Column, Integers, SideColumn
from ftsim.engine.state import Batch


@entry
def write_up(batch: Batch, rows: Integers) -> int:
    """Fill a row for each battle. Gives the place of the first with a fault, or -1."""
    for at in range(len(rows)):
        battle, row = batch.battles[at], rows[at]
        if battle.fault:
            return at
        row[Column.BATTLE.value] = battle.number
        row[Column.WINNER.value] = battle.winner
        row[Column.REASON.value] = battle.reason
        row[Column.TURNS.value] = battle.turn
        row[Column.UNIT_TURNS.value] = battle.unit_turns
        row[Column.FIRST_SHOT.value] = battle.first_shot
        for side in battle.sides:
            ships_lost, hull_lost = 0, 0
            for ship in side.ships:
                damage = min(ship.damage, ship.design.hull)
                destroyed = is_lost(ship)
                ships_lost, hull_lost = ships_lost + destroyed, hull_lost + damage
                ship.tally.fates[ship.fate] += 1
                ship.tally.damage += damage
                ship.tally.lost_unfired += destroyed & battle.surveying & (not ship.has_fired)
                ship.tally.destroyed_by[ship.destroyed_by] += destroyed
            first = len(COLUMNS) + side.number * len(SIDE_COLUMNS)
            row[first + SideColumn.SHIPS_LOST.value] = ships_lost
            row[first + SideColumn.POINTS_LOST.value] = side.points_lost
            row[first + SideColumn.HULL_LOST.value] = hull_lost
            row[first + SideColumn.ESCAPED.value] = side.escaped
    return -1
