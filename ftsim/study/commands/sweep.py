"""`sweep`: the win rate over a grid of one or two keys."""

import math
from collections.abc import Sequence
from itertools import combinations, groupby, product
from typing import Any, Unpack

from attrs import frozen

from ftsim.model.reading.settings import value_text
from ftsim.model.scenario.effect import in_play, why_idle
from ftsim.output.figures import percent
from ftsim.play.draft import Draft
from ftsim.study.answers.answer import Answer
from ftsim.study.answers.flying import (
    DEPENDS,
    doubt_about,
    span_in_words,
    spread_clause,
    with_caveat,
)
from ftsim.study.answers.result import Result, notes_of
from ftsim.study.question.axes import Axis, axes_of
from ftsim.study.question.cases import cases_of, check_size, label_of, side_in
from ftsim.study.question.spec import Names, Options, Study, Variants, Vary, make_study
from ftsim.study.sampler import Sampler, sampling
from ftsim.study.stats.intervals import share, z_among
from ftsim.study.stats.scorecard import Scorecard

_SAME = 0.1
"""Ways of flying whose win rates lie this close together tell the same story."""


@frozen(kw_only=True)
class Point:
    case: str
    values: dict[str, Any]
    side: str
    result: Result

    @property
    def win_rate(self) -> float:
        return self.result.sides[self.side].win_rate


@frozen(kw_only=True)
class Sweep(Answer):
    seed: int
    axes: dict[str, tuple[Any, ...]]
    points: tuple[Point, ...]
    """By case, then by the first key, then by the second."""

    def table(self) -> list[dict[str, Any]]:
        return [
            {"scenario": point.result.scenario, "case": point.case}
            | {
                key: v if isinstance(v, int | float | str) else value_text(v)
                for key, v in point.values.items()
            }
            | point.result.row_for(point.side)
            for point in self.points
        ]


def sweep(
    scenarios: Names,
    vary: Vary = None,
    *,
    variants: Variants = None,
    side: str | None = None,
    why: bool = False,
    **options: Unpack[Options],
) -> Sweep:
    """Play every combination of the values in `vary`, all on the same dice."""
    own = {"vary": vary, "variants": variants, "side": side, "why": why}
    return answer(make_study("sweep", scenarios, {**options, **own}), options)


def drafts_of(study: Study) -> list[Draft]:
    return [draft for *_, draft in _grid(study)[1]]


def _grid(study: Study) -> tuple[list[Axis], list[tuple[str, dict[str, Any], Draft]]]:
    cases = cases_of(study)
    axes = axes_of(study, cases[0], 2)
    check_size(study, len(cases) * math.prod(len(axis.values) for axis in axes))
    grid = []
    for case in cases:
        for places in product(*(range(len(axis.values)) for axis in axes)):
            chosen = list(zip(axes, places, strict=True))
            draft = case.draft(c for axis, at in chosen for c in axis.changes(axis.values[at]))
            side_in(study, draft)
            shown = {axis.label: axis.names[at] for axis, at in chosen}
            grid.append((label_of(study, case, draft), shown, draft))
    return axes, grid


def answer(study: Study, options: Options) -> Sweep:
    axes, grid = _grid(study)
    drafts = [draft for *_, draft in grid]
    with sampling(study, drafts, options) as sampler:
        _share_picks(sampler, axes, drafts)
        cards = sampler.each(drafts)
        points = tuple(
            Point(
                case=case,
                values=values,
                side=draft.sides[side_in(study, draft)],
                result=sampler.result(card),
            )
            for (case, values, draft), card in zip(grid, cards, strict=True)
        )
        return sampler.finish(
            Sweep(
                verdict=with_caveat(_verdict(points, cards), drafts),
                notes=notes_of(cards),
                seed=study.seed,
                axes={axis.label: axis.names for axis in axes},
                points=points,
            )
        )


def _share_picks(sampler: Sampler, axes: Sequence[Axis], drafts: Sequence[Draft]) -> None:
    """Each point also tries what its neighbours picked, so that an unlucky trial makes no dent."""
    sizes = [len(axis.values) for axis in axes]
    places = product(range(len(drafts) // math.prod(sizes)), *map(_ranks, axes))
    grid = {place: d for place, d in zip(places, drafts, strict=True) if d.best_sides}
    own = {place: sampler.picker.pair(sampler.match(draft)) for place, draft in grid.items()}
    for place, draft in grid.items():
        steps = product(range(1, len(place)), (-1, 1))
        near = [(*place[:at], place[at] + step, *place[at + 1 :]) for at, step in steps]
        alike = [
            each for each in near if each in grid and grid[each].best_sides == draft.best_sides
        ]
        sampler.pick_among(draft, [own[each] for each in (place, *alike)])


def _ranks(axis: Axis) -> list[int]:
    """Of each value, so that numbers given out of order still have their true neighbours."""
    order = list(range(len(axis.values)))
    if all(type(value) in (int, float) for value in axis.values):
        order.sort(key=axis.values.__getitem__)
    return sorted(range(len(order)), key=order.__getitem__)


def _verdict(points: Sequence[Point], cards: Sequence[Scorecard]) -> str:
    """A sentence for each case, since what differs between cases is not the key's doing."""
    cases = groupby(zip(points, cards, strict=True), lambda pair: pair[0].case)
    sentences = {case: _sentence(*zip(*pairs, strict=True)) for case, pairs in cases}
    return "\n".join(f"{case}: " * (len(sentences) > 1) + text for case, text in sentences.items())


def _spread(worst: Scorecard, best: Scorecard, name: str, is_clear: bool) -> str:
    side = best.match.sides.index(name)
    low, high = worst.spread(side), best.spread(side)
    if not (low and high):
        return ""
    gaps = [b.change_from(a, side) for a, b in zip(worst.others, best.others, strict=True)]
    doubt = doubt_about(best.win_rate(side).value - worst.win_rate(side).value, is_clear, gaps)
    told = f"it wins {span_in_words(*low)} at the one and {span_in_words(*high)} at the other"
    return spread_clause(doubt, told, "which does better")


def _clearly_rises(line: Sequence[Point], among: int) -> bool:
    """From any point to a later one, allowing for all the pairs that so many points make."""
    allowance = z_among(math.comb(among, 2)) / z_among(1)
    rates = [share(point.win_rate, point.result.battles) for point in line]
    return any(
        high.value - low.value > allowance * math.hypot(low.high - low.value, high.value - high.low)
        for low, high in combinations(rates, 2)
    )


def _turning(points: Sequence[Point]) -> str:
    """A span alone would be read as a steady climb from its one end to its other."""
    for key, first in points[0].values.items():
        lines: dict[str, list[Point]] = {}
        for point in points:
            lines.setdefault(repr(point.values | {key: first}), []).append(point)
        if all(type(point.values[key]) in (int, float) for point in points):
            for line in lines.values():
                line.sort(key=lambda point: point.values[key])
                if _clearly_rises(line, len(points)) and _clearly_rises(line[::-1], len(points)):
                    return f" It both rises and falls as {key} grows, so read the whole table."
    return ""


def _sentence(points: Sequence[Point], cards: Sequence[Scorecard]) -> str:
    def at_point(point: Point) -> str:
        where = ", ".join(f"{key}={value_text(value)}" for key, value in point.values.items())
        return f"{percent(point.win_rate)} ({where})"

    least, most = (
        pick(range(len(points)), key=lambda at: points[at].win_rate) for pick in (min, max)
    )
    worst, best, drafts = points[least], points[most], [card.match for card in cards]
    if worst.win_rate != best.win_rate:
        is_clear = _clearly_rises([worst, best], len(points))
        spread = _spread(cards[least], cards[most], best.side, is_clear)
        doubt = " A gap that small could be the dice." * (not is_clear)
        span = f"from {at_point(worst)} to {at_point(best)}"
        return f"{best.side}'s win rate runs {span}{spread}.{doubt}{_turning(points)}"
    rate, first = f"{best.side} wins {percent(best.win_rate)} at every value", drafts[0]
    is_drawn = all(point.result.draws == point.result.battles for point in points)
    if spreads := [end for point in points for end in point.result.sides[point.side].spread or ()]:
        holds = max(spreads) - min(spreads) <= _SAME
        told = f"it wins {span_in_words(min(spreads), max(spreads))}"
        spread = spread_clause(DEPENDS * (not holds), told)
    else:
        spread = ""
    if any(in_play(draft.setup) != in_play(first.setup) for draft in drafts):
        return f"{rate} tried{', and every battle is drawn' * is_drawn}{spread}."
    varied = [change for change in first.request.changes if change.is_varied]
    why = ", and ".join(dict.fromkeys(why_idle(change, first.setup) for change in varied))
    return f"The values touch nothing in this battle: {why}. {rate}{spread}."
