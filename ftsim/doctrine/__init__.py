"""All that a doctrine file needs: what it sees, helpers to think with, and the orders it can give.

A doctrine is a file of ordinary functions named after the decisions that it makes. See
docs/doctrines.md.
"""

from ftsim.doctrine.default_defence import default_defend
from ftsim.doctrine.default_flights import (
    default_attack,
    default_fly_fighters,
    default_fly_missile,
    default_launch_fighters,
    default_launch_missiles,
)
from ftsim.doctrine.default_gunnery import default_fire, default_repair
from ftsim.doctrine.forecast import (
    boxes_left,
    damage_dealt,
    damage_taken,
    expected_damage,
    firepower,
    is_armed,
    nearest_enemy,
    target_value,
)
from ftsim.doctrine.moves import STEADY, Move, coast, legal_moves, move_of, on_table, steer_for
from ftsim.doctrine.orders import (
    aim,
    assign,
    can_defend,
    can_fire,
    can_launch,
    defend_against,
    fly_to,
    fly_towards,
    go_home,
    has_control_for,
    hold_steady,
    jump,
    launch,
    steer,
    steer_towards,
    strike,
)
from ftsim.doctrine.parameters import chance, parameter, value
from ftsim.engine.geometry import (
    Point,
    Position,
    bearing,
    distance,
    edges_crossed,
    odds_at,
    offset,
    sight,
    step_of,
    towards,
    travel,
)
from ftsim.engine.legal import (
    can_place,
    defence_odds,
    flight_of,
    is_ready,
    needs_repair,
    shot_odds,
    strike_odds,
)
from ftsim.engine.state import Flight, Odds, Ship, System, View
from ftsim.engine.terms import BY_FTL, EAST, NOBODY, NORTH, SOUTH, WEST, Covers, Kind, Order, Role
from ftsim.model.setup import EPSILON

__all__ = ['BY_FTL', 'Covers', 'EAST', 'EPSILON', 'Flight', 'Kind', 'Move', 'NOBODY', 'NORTH', 'Odds', 'Order', 'Point', 'Position', 'Role', 'SOUTH', 'STEADY', 'Ship', 'System', 'View', 'WEST', 'aim', 'assign', 'bearing', 'boxes_left', 'can_defend', 'can_fire', 'can_launch', 'can_place', 'chance', 'coast', 'damage_dealt', 'damage_taken', 'default_attack', 'default_defend', 'default_fire', 'default_fly_fighters', 'default_fly_missile', 'default_launch_fighters', 'default_launch_missiles', 'default_repair', 'defence_odds', 'defend_against', 'distance', 'edges_crossed', 'expected_damage', 'firepower', 'flight_of', 'fly_to', 'fly_towards', 'go_home', 'has_control_for', 'hold_steady', 'is_armed', 'is_ready', 'jump', 'launch', 'legal_moves', 'move_of', 'nearest_enemy', 'needs_repair', 'odds_at', 'offset', 'on_table', 'parameter', 'shot_odds', 'sight', 'steer', 'steer_for', 'steer_towards', 'step_of', 'strike', 'strike_odds', 'target_value', 'towards', 'travel', 'value']
