"""When a ship rolls over, and where it lays mines, if its doctrine does not say."""

from ftsim.doctrine.toolkit.forecast import is_armed, nearest_enemy
from ftsim.doctrine.toolkit.hazards import move_risk
from ftsim.doctrine.toolkit.orders import can_lay, invert, lay
from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.referee.geometry import Point, gap_squared, is_within, sight
from ftsim.engine.referee.legal import can_roll
from ftsim.engine.referee.odds import odds_at
from ftsim.engine.rules.movement import coast, travel
from ftsim.engine.rules.rolling import mirrored
from ftsim.engine.state import Ship, View

_WORTH_A_ROLL = 1.3
"""By this much must the other broadside be the better."""
_TURNS_AHEAD = 3
"""A mine is laid for an enemy that could reach it in this many turns."""


@entry
def default_roll_over(view: View, ship: Ship) -> None:
    """Roll when the enemy lies on the weaker side. Under vector movement, rotating does as well."""
    if ship.is_vector or not (len(view.enemies) and can_roll(view, ship)):
        return
    ahead, enemy = coast(ship), nearest_enemy(view, ship)
    line, now, rolled = sight(view.rules, ahead, coast(enemy)), 0.0, 0.0
    for weapon in ship.weapons:
        worth = odds_at(weapon.odds, enemy.profile, line.step).worth * is_armed(weapon)
        now += worth * (weapon.arcs & line.arcs != 0)
        rolled += worth * (mirrored(view.rules, weapon.arcs) & line.arcs != 0)
    if rolled > _WORTH_A_ROLL * now and move_risk(view, ship, ahead) == 0:
        invert(view)


@kernel
def _promise(view: View, place: Point) -> float:
    """Of a mine here: more, the nearer it lies to where an enemy is heading."""
    for mine in view.side.mines:
        if is_within(mine, place, view.side.mine.reach):
            return 0.0
    most = 0.0
    for enemy in view.enemies:
        reach = _TURNS_AHEAD * (enemy.speed + enemy.thrust)
        if is_within(enemy, place, reach):
            heading = travel(enemy, 0, float(_TURNS_AHEAD * enemy.speed))
            most = max(
                most, (enemy.thrust + 4) ** 2 / (1 + gap_squared(coast(enemy), heading, place))
            )
    return most


@entry
def default_lay_mines(view: View, ship: Ship) -> None:
    """Where its track lies near an enemy's, and clear of its side's other mines."""
    taken = 0
    for layer in ship.systems:
        if can_lay(view, layer):
            best, most = -1, 0.5
            for half in range(3 if ship.speed > view.side.mine.reach else 1):
                x, y, _ = travel(ship, 0, half * ship.speed / 2)
                promise = _promise(view, Point(x, y))
                if promise > most and not taken >> half & 1:
                    best, most = half, promise
            if best >= 0:
                taken |= 1 << best
                lay(view, layer, best / 2)
