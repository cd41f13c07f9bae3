"""When a battle ends, and who has won."""

from ftsim.engine.native.compiler import kernel
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.rosters import is_lost
from ftsim.engine.rules.losses import could_harm, has_fled, is_broken, share_lost
from ftsim.engine.rules.scoring import score_of
from ftsim.engine.state import Battle, Side
from ftsim.engine.terms import NOBODY, Need, Reason
from ftsim.model.scenario.starts import EPSILON

_UNDECIDED = -1


@kernel
def _end(battle: Battle, lead: int, reason: int) -> None:
    """`lead` is positive if the first side wins, negative if the second does, and 0 for a draw."""
    battle.over, battle.reason = True, reason
    battle.winner = NOBODY if lead == 0 else int(lead < 0)


@kernel
def judge_exits(battle: Battle) -> None:
    first, second = battle.sides[0], battle.sides[1]
    first_out, second_out = first.exited >= first.goal.ships, second.exited >= second.goal.ships
    if first_out or second_out:
        _end(battle, int(first_out) - int(second_out), Reason.EXIT.value)


@kernel
def _has_ships(side: Side) -> bool:
    return len(side.in_play) + side.to_come > 0


@kernel
def _still_threatens(side: Side) -> bool:
    """Whether it has a missile or an armed fighter in flight that could harm an enemy ship."""
    threatens = False
    for flight in side.flying:
        threatens |= not flight.homing and could_harm(flight.odds, side.enemy)
    return threatens


@kernel
def _count_destroyed(battle: Battle, ship_ids: tuple[int, ...]) -> int:
    destroyed = 0
    for ship_id in ship_ids:
        destroyed += is_lost(battle.ships[ship_id])
    return destroyed


@kernel
def _why_prize_is_gone(battle: Battle, side: Side) -> int:
    goal, hunted = side.goal, side.enemy.goal.destroy
    is_hunted_down = 0 < len(hunted) == _count_destroyed(battle, hunted)
    if is_hunted_down or _count_destroyed(battle, goal.protect):
        return Reason.TARGET_DESTROYED.value
    for ship_id in goal.protect:
        if battle.rules.protected_must_stay and has_fled(battle.ships[ship_id]):
            return Reason.TARGET_FLED.value
    return _UNDECIDED


@kernel
def _is_gone(side: Side) -> bool:
    return not (_has_ships(side) or (_has_ships(side.enemy) and _still_threatens(side)))


@kernel
def _why_beaten(battle: Battle, side: Side) -> int:
    goal, why = side.goal, _why_prize_is_gone(battle, side)
    if why != _UNDECIDED:
        return why
    if _is_gone(side):
        return Reason.NO_SHIPS.value
    if goal.exit and _has_ships(side) and side.exited + side.runners < goal.ships:
        return Reason.EXIT_STOPPED.value
    return Reason.BROKE.value if is_broken(side) else _UNDECIDED


@kernel
def _claim_on_time(battle: Battle, side: Side) -> int:
    """1 if lasting this long wins, -1 if it loses."""
    goal, is_last = side.goal, battle.turn >= battle.turns
    if is_last and goal.exit:
        return -1
    has_lasted = 0 < goal.hold_out <= battle.turn or (is_last and len(goal.protect) > 0)
    return int(has_lasted and _has_ships(side))


@kernel
def _lead_on_losses(battle: Battle) -> int:
    """1 or -1 if one side has lost enough more of its points than the other."""
    if not battle.rules.wins_by_losses:
        return 0
    lead = share_lost(battle, battle.sides[1]) - share_lost(battle, battle.sides[0])
    enough = max(EPSILON, battle.rules.winning_lead - EPSILON)
    return int(lead >= enough) - int(lead <= -enough)


@deferred(Need.SCORES, writes=True)
def _judge_on_scores(battle: Battle) -> None:
    """A named ship or holding out decides outright. Any other ending is scored."""
    is_over, lead, reason = battle.turn >= battle.turns, 0, Reason.SCORE.value
    for side in battle.sides:
        sign, why = 1 - 2 * side.number, _why_prize_is_gone(battle, side)
        has_held = 0 < side.goal.hold_out <= battle.turn and _has_ships(side)
        if why != _UNDECIDED:
            is_over, lead, reason = True, lead - sign, why
        elif has_held:
            is_over, lead, reason = True, lead + sign, min(reason, Reason.HELD_OUT.value)
        is_crossing = side.enemy.goal.exit and side.enemy.runners
        is_over |= is_broken(side) or (_is_gone(side) and not is_crossing)
    if is_over:
        margin = 0.0
        for side in battle.sides:
            score = score_of(battle, side)
            side.survey.score += score
            margin += -score if side.number else score
        on_score = int(margin > EPSILON) - int(margin < -EPSILON)
        _end(battle, lead or on_score, reason if lead else Reason.SCORE.value)


@kernel
def judge(battle: Battle) -> None:
    first, second = battle.sides[0], battle.sides[1]
    if first.goal.is_scored:
        _judge_on_scores(battle)
        return
    first_why, second_why = _why_beaten(battle, first), _why_beaten(battle, second)
    on_points = first.goal.points or second.goal.points
    points_lead = second.points_lost - first.points_lost
    if first_why != _UNDECIDED or second_why != _UNDECIDED:
        first_left = first_why == Reason.NO_SHIPS and first.escaped > 0
        second_left = second_why == Reason.NO_SHIPS and second.escaped > 0
        if (first_left and first.goal.points) or (second_left and second.goal.points):
            _end(battle, points_lead, Reason.POINTS.value)
        else:
            lead = int(second_why != _UNDECIDED) - int(first_why != _UNDECIDED)
            _end(battle, lead, max(first_why, second_why))
        return
    first_claim, second_claim = _claim_on_time(battle, first), _claim_on_time(battle, second)
    if first_claim != second_claim:
        reason = Reason.HELD_OUT if max(first_claim, second_claim) > 0 else Reason.EXIT_STOPPED
        _end(battle, first_claim - second_claim, reason.value)
    elif battle.turn >= battle.turns or first_claim > 0:
        if on_points:
            _end(battle, points_lead, Reason.POINTS.value)
        else:
            lead = _lead_on_losses(battle)
            _end(battle, lead, Reason.LOSSES.value if lead else Reason.TIME_OUT.value)
