"""Victory points, by the state that each ship is in."""

from ftsim.engine.native.compiler import kernel, subroutine
from ftsim.engine.referee.rosters import is_lost
from ftsim.engine.rules.losses import has_fled, is_broken
from ftsim.engine.state import Battle, Ship, Side
from ftsim.engine.terms import Fate, Standing


@kernel
def _standing(battle: Battle, ship: Ship) -> Standing:
    is_crippled = ship.drive_hits == 2 or ship.out_of_control
    if is_lost(ship):
        by_fighters = False
        for number in battle.rules.options.fighter_weapons:
            by_fighters |= number == ship.destroyed_by
        return Standing.LOST_TO_FIGHTERS if by_fighters else Standing.LOST
    if ship.fate == Fate.EXITED:
        return Standing.ACROSS_CRIPPLED if is_crippled else Standing.ACROSS
    if has_fled(ship) or is_broken(ship.side):
        return Standing.FLED_DAMAGED if ship.damage else Standing.FLED
    return (
        Standing.CRIPPLED if is_crippled else Standing.DAMAGED if ship.damage else Standing.INTACT
    )


@subroutine
def score_of(battle: Battle, side: Side) -> float:
    goal, score, own = side.goal, 0.0, 0.0
    for ship in battle.ships:
        if ship.fate != Fate.LEFT_OUT:
            shares = goal.own_shares if ship.side is side else goal.enemy_shares
            score += ship.victory_points * shares[_standing(battle, ship).value]
            own += ship.victory_points * (ship.side is side)
    return score / own if goal.score_is_share and own else score
