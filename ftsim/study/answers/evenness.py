"""What the values that `balance` tried come to, in words."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from attrs import frozen

from ftsim.model.reading.names import some_of
from ftsim.output.figures import figure, percent
from ftsim.study.answers.flying import DEPENDS, span_in_words, spread_clause
from ftsim.study.question.axes import Axis
from ftsim.study.stats.intervals import Estimate

_JUMP = 0.05
"""Neighbouring values whose scores are both this far from a half have no even fight between."""
_STILL_EVEN = 0.1
"""A finding of an even fight holds if every way of flying scores within this of a half."""


@frozen(kw_only=True)
class Trial:
    value: float
    score: Estimate
    """The side's, with a draw as a half."""
    drawn: float
    ships: dict[str, float]
    """By side, of those that were refilled."""
    points: dict[str, float]
    battles: int
    other_ways: dict[str, float]
    """Under `best`, the score when flown in each ordinary way."""
    flying: dict[str, str]
    """By side, how `best` flew it."""

    @property
    def is_decided(self) -> bool:
        """A fight that is mostly drawn scores about a half, but is not an even one."""
        return self.drawn <= 0.5


def _even_at(trials: Sequence[Trial], way: str) -> float | None:
    """Where an ordinary way's score passes a half. Its few battles may pass it several times."""
    scores = [(t.value, t.other_ways[way] - 0.5) for t in trials if t.is_decided and t.other_ways]
    found = [a + (b - a) * x / (x - y) for (a, x), (b, y) in pairwise(scores) if (x < 0) != (y < 0)]
    return median(found) if found else None


def even_spread(
    trials: Sequence[Trial], value: float | None
) -> tuple[float | None, float | None] | None:
    if value is None or not (ways := _nearest(trials, value).other_ways):
        return None
    evens = {way: _even_at(trials, way) for way in ways}
    found = [value, *(even for even in evens.values() if even is not None)]
    rises = trials[-1].score.value > trials[0].score.value
    are_above = {(ways[way] < 0.5) == rises for way, even in evens.items() if even is None}
    return None if False in are_above else min(found), None if True in are_above else max(found)


def _nearest(trials: Sequence[Trial], value: float) -> Trial:
    return min(trials, key=lambda trial: abs(trial.value - value))


def _spread_in_words(side: str, trials: Sequence[Trial], value: float | None) -> str:
    scores = [score for trial in trials for score in trial.other_ways.values()]
    if not scores:
        return ""
    spread, ahead = even_spread(trials, value), {trial.score.value > 0.5 for trial in trials}
    if value is None or spread is None:
        holds = {score > 0.5 for score in scores} <= ahead
        scores += [trial.score.value for trial in trials]
        told = f"{side} scores {span_in_words(min(scores), max(scores))}"
    else:
        near = _nearest(trials, value)
        scores = [near.score.value, *near.other_ways.values()]
        holds = all(abs(score - scores[0]) <= _STILL_EVEN for score in scores)
        least = f"below {trials[0].value:g}" if spread[0] is None else figure(spread[0])
        most = f"above {trials[-1].value:g}" if spread[1] is None else figure(spread[1])
        told = (
            f"it is even anywhere from {least} to {most}, and at {near.value:g} {side} scores "
            f"{span_in_words(min(scores), max(scores))}"
        )
    return spread_clause(DEPENDS * (not holds), told)


def _against(axis: Axis, trials: Sequence[Trial]) -> str:
    """A budget means little without the other side's points."""
    steady = [side for side in trials[0].points if len({t.points[side] for t in trials}) == 1]
    if len(steady) != 1 or any(change.address[-1] != "budget" for change in axis.changes(0)):
        return ""
    return f", against {steady[0]}'s {trials[0].points[steady[0]]:,.0f} points"


def sentence_for(
    axis: Axis,
    sides: Sequence[str],
    side: str,
    trials: Sequence[Trial],
    crossings: Sequence[tuple[Trial, Trial]],
    value: float | None,
    low: float | None,
    high: float | None,
) -> str:
    """`crossings` are the neighbouring trials between which the score passes a half."""
    spread = _spread_in_words(side, trials, value)
    decided = [trial for trial in trials if trial.is_decided]
    key, first, last = axis.label, trials[0], trials[-1]

    def scores(*some: Trial) -> str:
        told = {t.value: f"{percent(t.score.value)} at {t.value:g}" for t in some}
        return f"{side} scores {' and '.join(told.values())}"

    span = f"{key} from {first.value:g} to {last.value:g}"
    if not decided:
        return (
            f"The battles are mostly undecided at every value of {span} that was tried, so "
            "none makes an even fight. Raise turns, or start the fleets closer."
        )
    undecided = [f"{trial.value:g}" for trial in trials if not trial.is_decided]
    caution = f" The battles are mostly undecided at {some_of(undecided, 4)}." * bool(undecided)
    if value is None:
        return (
            f"No value of {span} that was tried makes the fight even: "
            f"{scores(decided[0], decided[-1])}{spread}.{caution}"
        )
    if not any(trial.score.excludes(0.5) for trial in decided):
        others = "other " * bool(undecided)
        return (
            f"{caution} The fight cannot be told from even at any {others}value of {span} that "
            f"was tried{spread}."
        ).strip()
    ahead = [trial.score.value > 0.5 for trial in decided if trial.score.excludes(0.5)]
    if len(set(ahead)) == 1:
        # On a flat curve, where the score happens to touch a half is only the dice.
        level = [f"{trial.value:g}" for trial in decided if not trial.score.excludes(0.5)]
        leader = sides[sides.index(side) ^ (not ahead[0])]
        return (
            f"No value of {span} that was tried clearly takes the lead from {leader}, though "
            f"the fight cannot be told from even at {some_of(level, 4)}{spread}.{caution}"
        )
    bounds = (
        f"{figure(low) if low is not None else f'{first.value:g} or less'} to "
        f"{figure(high) if high is not None else f'{last.value:g} or more'}"
    )
    sentence = (
        f"The fight is even at {key} = {figure(value)} (95% interval {bounds})"
        f"{_against(axis, trials)}{spread}."
    )
    for a, b in crossings:
        if not a.value <= value <= b.value:
            continue
        if all(max(t.score.low - 0.5, 0.5 - t.score.high) > _JUMP for t in (a, b)):
            sentence = (
                f"The lead changes hands between {key} = {a.value:g} and {b.value:g}, and "
                f"neither is even: {scores(a, b)}{spread}."
            )
        elif axis.is_whole or (a.score.excludes(0.5) and b.score.excludes(0.5)):
            sentence += f" At the nearest values tried, {scores(a, b)}."
        break
    if sum(a != b for a, b in pairwise(ahead)) > 1:
        sentence += " The lead changes hands more than once in this range: see the trials."
    return sentence + caution
