"""A side's goal as the engine's struct, and how much each ship matters to the goals."""

from collections.abc import Mapping

from ftsim.engine import state, terms
from ftsim.engine.terms import NEVER, Standing
from ftsim.model.scenario.scores import shares_of
from ftsim.model.scenario.setup import Force, PlacedShip, Setup
from ftsim.model.scenario.written import Score, Shares

_EXITS = {
    None: 0,
    "north": terms.NORTH,
    "east": terms.EAST,
    "south": terms.SOUTH,
    "west": terms.WEST,
    "ftl": terms.BY_FTL,
}
_GOAL_WEIGHT = 4.0


def goal_of(setup: Setup, force: Force, enemy: Force, ids: Mapping[PlacedShip, int]) -> state.Goal:
    goal, score, victory = force.side.goal, force.side.score, setup.rules.victory
    by_rule = float(victory.morale_share(setup.rules.switch_facts)) if victory.fleet_morale else 0
    return state.Goal(
        exit=_EXITS[goal.exit],
        ships=NEVER if score else goal.ships,
        destroy=tuple(ids[ship] for ship in enemy.named(goal.destroy, goal.place)),
        protect=tuple(ids[ship] for ship in force.named(goal.protect, goal.place)),
        hold_out=goal.holds_until(setup.scenario.turns),
        points=goal.points,
        breaks_at=goal.breaks_at,
        breaks_at_mass=by_rule if goal.breaks_at_mass is None else goal.breaks_at_mass,
        speed_limit=goal.speed_limit or NEVER,
        is_scored=score is not None,
        own_shares=_by_standing(score.own) if score else (),
        enemy_shares=_by_standing(score.enemy) if score else (),
        score_is_share=bool(score and score.as_share),
    )


def _by_standing(written: Shares) -> tuple[float, ...]:
    shares = shares_of(written)
    return tuple(shares[standing.name.lower()] for standing in Standing)


def weights_of(force: Force, enemy: Force) -> dict[PlacedShip, float]:
    """1, or more for a ship that a goal names, that runs for an exit, or that is dear to lose."""
    goal, theirs = force.side.goal, enemy.side.goal
    named = {*force.named(theirs.destroy, theirs.place), *force.named(goal.protect, goal.place)}
    named |= force.runners if goal.exit else set()
    weights = dict.fromkeys(force.ships, 1.0)
    if _is_scored_by_ship(force.side.score, enemy.side.score):
        rates = {
            s: s.victory_points / max(1, s.build.price.points_with_fighters) for s in force.ships
        }
        least, most = min(rates.values(), default=0), max(rates.values(), default=0)
        if least < most:
            top = min(_GOAL_WEIGHT, most / least) if least else _GOAL_WEIGHT
            weights = {ship: max(1.0, top * rate / most) for ship, rate in rates.items()}
    return weights | dict.fromkeys(named, _GOAL_WEIGHT)


def _is_scored_by_ship(own: Score | None, theirs: Score | None) -> bool:
    return bool(own and theirs and (own.own != Shares() or theirs.enemy != Shares()))
