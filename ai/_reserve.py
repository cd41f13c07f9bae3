"""Which ships do more for their side out of the fight."""

from ftsim.ai._gunnery import strength_of
from ftsim.ai._nerve import BALANCE, QUIET, STRENGTH

from ftsim.doctrine import (
    Kind,
    Ship,
    View,
    boxes_left,
    can_fight,
    coast,
    distance,
    fighters_of,
    goal_weight,
    has_missiles_aboard,
    is_armed,
    parameter,
    should_hide,
    value,
)

CARRIERS = parameter("carriers", 0.1, 0, 3, "How readily a carrier leaves the fight to its groups")
SHELTER = parameter("shelter", 0.56, 0, 3, "How readily a ship that a goal names keeps away")
WAIT = parameter("wait", 0.21, 0, 3, "How readily a ship hangs back while its missiles fly")
EVADE = parameter("evade", 2.0, 0, 3, "How readily it keeps away, when holding out wins")
WITHDRAW = parameter(
    "withdraw",
    0.15,
    0,
    1,
    "A cripple withdraws with less than this share of its guns, or for points its hull",
)

FIGHTS, HANGS_BACK, FLEES = range(3)
_STALLED = 5
"""After this many turns with no damage, hanging back is getting nowhere."""


def _missiles_flying(view: View) -> int:
    flying = 0
    for flight in view.friendly_flights:
        flying += flight.craft.kind == Kind.MISSILES
    return flying


def faces_fighters(view: View) -> bool:
    groups = 0
    for flight in view.enemy_flights:
        groups += flight.craft.kind == Kind.FIGHTERS
    if len(view.side.enemy.flights) and not groups:
        for enemy in view.enemies:
            groups += fighters_of(view, enemy) > 0
    return groups > 0


def _is_cripple(view: View, ship: Ship, guns: float, whole: float) -> bool:
    """It draws fire while it stays, so it goes only to be repaired or to deny the enemy points."""
    least, is_scored = value(view, WITHDRAW), view.goal.points or view.goal.is_scored
    is_scored |= view.goal.breaks_at + view.goal.breaks_at_mass > 0
    is_sinking = is_scored and boxes_left(ship) < least * ship.design.hull
    return (guns < least * whole and ship.parties > 0) or (is_sinking and len(view.friends) > 1)


def part_to_play(view: View, ship: Ship, enemy: Ship) -> int:
    """FIGHTS, HANGS_BACK or FLEES. Fleeing shows the blind stern, so it needs the legs for it."""
    goal, notes, guns, whole = view.goal, view.notes, 0.1, 0.1
    if not can_fight(ship) or (
        not (goal.hold_out or len(goal.protect)) and should_hide(view, ship)
    ):
        return FLEES
    odds = 1 - notes[BALANCE] + (ship.thrust - enemy.thrust) / 8
    if goal.hold_out and value(view, EVADE) * odds > 1:
        return FLEES
    for weapon in ship.weapons:
        guns += weapon.fit.best_worth * (is_armed(weapon) and ship.fire_controls > 0)
        whole += weapon.fit.best_worth * (weapon.shots != 0)
    has_missiles = has_missiles_aboard(view, ship)
    guns += 4.0 * has_missiles
    is_stalled = notes[QUIET] > _STALLED
    if goal_weight(ship) > 1 and not goal.exit and (len(goal.protect) or not is_stalled):
        others = notes[STRENGTH] - strength_of(view, ship)
        is_spare = value(view, SHELTER) * others > guns + fighters_of(view, ship)
        # It cannot outrun fighters, and would only leave its escorts behind.
        if is_spare and not (len(ship.bays) and faces_fighters(view)):
            return FLEES
    urge = value(view, CARRIERS) * fighters_of(view, ship) / guns
    if not has_missiles:
        urge = max(urge, value(view, WAIT) * 4 * _missiles_flying(view) / notes[STRENGTH])
    if is_stalled or not (urge > 1 or _is_cripple(view, ship, guns, whole)):
        return FIGHTS
    if ship.thrust > enemy.thrust or guns < 0.2:
        return FLEES
    # There is no use in waiting for an enemy that is not coming, or that has arrived.
    ahead = distance(ship, coast(enemy))
    is_coming = enemy.design.reach < ahead < distance(ship, enemy) - 3
    return HANGS_BACK if is_coming else FIGHTS
