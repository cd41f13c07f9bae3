"""Keep a target in the bow arc, wherever it turns. For Kra'Vak, railguns and torpedoes."""

from ftsim.doctrine import (
    MANY,
    SOME,
    STEADY,
    Order,
    Ship,
    View,
    ahead_on_course,
    at_range,
    best_range,
    coast,
    distance,
    expected_damage,
    firepower,
    likely_moves,
    manoeuvre,
    move_of,
    move_risk,
    needs_room,
    offset,
    pace_error,
    parameter,
    pick_target,
    should_hide,
    should_run,
    speed_to_hold,
    steer_for,
    value,
)

RANGE = parameter("range", 9.0, 0, 36, "The least range to keep, so as not to overshoot")
WARY = parameter("wary", 0.6, 0, 1, "The belief that the target will turn on us, not fly straight")
CAUTION = parameter("caution", 0.6, 0, 2, "The weight on its fire, against 1 on ours")
BOW = parameter("bow", 0.6, 0, 2, "The weight on having it dead ahead")
PACE = parameter("pace", 0.07, 0, 0.3, "The weight on each unit of speed too many or too few")


def helm(view: View, ship: Ship) -> Order:
    target = pick_target(view, ship)
    wanted = max(value(view, RANGE), best_range(view, ship, target, 0.7) - 3)
    if should_run(view, ship) or should_hide(view, ship) or needs_room(view, ship, target, wanted):
        return manoeuvre(view, ship, target, at_range(wanted))
    straight, turning = coast(target), move_of(target, steer_for(target, ship, target.speed))
    wary, caution = value(view, WARY), value(view, CAUTION)
    bow, pace = value(view, BOW), value(view, PACE)
    broadside = 0.1 + firepower(view, ship, target, 0.0)
    best, most = STEADY, -1e9
    closing = speed_to_hold(ship, straight, at_range(wanted, top_speed=12.0))
    is_safe = move_risk(view, ship, coast(ship)) == 0 if ship.is_vector else True
    for move in likely_moves(view, ship, straight, closing, SOME if is_safe else MANY):
        score = 0.0
        for guess, weight in ((straight, 1 - wary), (turning, wary)):
            apart = max(1.0, distance(move, guess))
            margin = expected_damage(view, ship, move, target, guess)
            margin -= caution * expected_damage(view, target, guess, ship, move)
            opening = -ahead_on_course(guess, move) / apart * guess.speed
            speed = opening + min(12.0, (apart - wanted) / 2.5)
            error = pace_error(move, guess, max(0.0, speed)) + abs(apart - wanted) / 2
            facing = bow * offset(move, guess)[0] / apart
            score += weight * (margin / broadside + facing - pace * error)
        if score > most:
            score -= move_risk(view, ship, move)
            if score > most:
                best, most = move.order, score
    return best
