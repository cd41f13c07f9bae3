"""How the battle stands, and so how much fire a side will brave."""

import math

from ftsim.ai._guessing import HABITS, trust_in
from ftsim.ai._gunnery import noted_strength

from ftsim.doctrine import (
    Goal,
    View,
    boxes_left,
    distance,
    firepower,
    nearest_enemy,
    parameter,
    value,
)

ODDS = parameter(
    "odds", 2.2, -1.5, 3.5, "Boldness when it is the stronger, or if below 0, the weaker"
)
PATIENCE = parameter("patience", 0.12, 0, 0.6, "The caution lost with each turn of no damage")
CLOCK = parameter("clock", 0.9, 0, 2, "The caution lost by the time that the turns run out")
LEAD = parameter("lead", 0.55, 0, 2, "How much less the clock counts when it is winning on time")
RUSH = parameter("rush", 0.67, 0, 1, "The share of its caution that it drops when outranged")

BALANCE, DAMAGE, QUIET, LIKELIEST, OUTRANGED, NERVE, STRENGTH = range(HABITS, HABITS + 7)
"""In view.notes. QUIET counts the turns since a ship was last damaged."""


def _how_outranged(view: View) -> float:
    """From 0 to 1: how much worse the exchange of fire is out here than it would be close in."""
    if len(view.friends) == 0 or len(view.enemies) == 0:
        return 0.0
    friend = view.friends[0]
    foe = nearest_enemy(view, friend)
    far = min(distance(friend, foe), 0.7 * foe.design.reach)
    ours_far, ours_near, theirs_far, theirs_near = 0.0, 0.0, 0.0, 0.0
    for ship in view.friends:
        ours_far += firepower(view, ship, foe, far)
        ours_near += firepower(view, ship, foe, 6.0)
    for ship in view.enemies:
        theirs_far += firepower(view, ship, friend, far)
        theirs_near += firepower(view, ship, friend, 6.0)
    if ours_near * theirs_far == 0:
        return 0.0
    # Fleets of mixed ships differ a little by chance, which is no reason to rush.
    return max(0.0, 1 - 1.5 * ours_far * theirs_near / (ours_near * theirs_far))


def wins_by_lasting(goal: Goal) -> bool:
    return goal.exit == 0 and (goal.hold_out > 0 or len(goal.protect) > 0)


def _lead_on_time(view: View) -> int:
    """1 if the side would win were the turns to run out now, and -1 if it would lose."""
    side, enemy = view.side, view.side.enemy
    lead = int(wins_by_lasting(side.goal)) - int(wins_by_lasting(enemy.goal))
    if lead == 0 and side.goal.points:
        lead = int(enemy.points_lost > side.points_lost) - int(enemy.points_lost < side.points_lost)
    return lead


def take_stock(view: View) -> None:
    """Once a turn, in `plan`."""
    notes, damage = view.notes, 0
    our_guns, their_guns, our_boxes, their_boxes = 1e-9, 1e-9, 1, 1
    for ship in view.ships:
        damage += ship.damage - ship.armour
    for ship in view.friends:
        our_guns, our_boxes = our_guns + noted_strength(view, ship), our_boxes + boxes_left(ship)
    for ship in view.enemies:
        their_guns += noted_strength(view, ship)
        their_boxes += boxes_left(ship)
    # By Lanchester's square law.
    ours, theirs = math.sqrt(our_guns * our_boxes), math.sqrt(their_guns * their_boxes)
    notes[QUIET] = notes[QUIET] + 1 if damage == notes[DAMAGE] else 0.0
    notes[BALANCE], notes[DAMAGE] = (ours - theirs) / (ours + theirs), damage
    notes[OUTRANGED], notes[STRENGTH] = _how_outranged(view), our_guns
    for habit in range(HABITS):
        if trust_in(view, habit) >= trust_in(view, int(notes[LIKELIEST])):
            notes[LIKELIEST] = habit
    turns = view.side.enemy.goal.hold_out or view.turns
    impatience = value(view, PATIENCE) * max(0.0, notes[QUIET] - 2)
    impatience += value(view, CLOCK) * view.turn / turns
    impatience *= 1 - value(view, LEAD) * _lead_on_time(view)
    nerve = max(0.05, 1 - value(view, ODDS) * notes[BALANCE] - impatience)
    # Caution is no use under guns that it cannot answer. The search is too short to see that.
    notes[NERVE] = nerve * (1 - value(view, RUSH) * notes[OUTRANGED])
