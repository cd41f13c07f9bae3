"""`sweep`: the win rate over a grid of one or two keys."""

import math
from collections.abc import Sequence
from itertools import groupby, product
from typing import Any, Unpack

from attrs import frozen

from ftsim.model.reading.settings import value_text
from ftsim.model.scenario.effect import in_play, why_idle
from ftsim.output.figures import percent
from ftsim.play.draft import Draft
from ftsim.study.answers.answer import Answer
from ftsim.study.answers.result import Result, notes_of
from ftsim.study.question.axes import Axis, axes_of
from ftsim.study.question.cases import cases_of, check_size, label_of, side_in
from ftsim.study.question.spec import Names, Options, Study, Variants, Vary, make_study
from ftsim.study.sampler import sampling
from ftsim.study.stats.intervals import share, z_among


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
    **options: Unpack[Options],
) -> Sweep:
    """Play every combination of the values in `vary`, all on the same dice."""
    own = {"vary": vary, "variants": variants, "side": side}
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
                verdict=_verdict(points, drafts),
                notes=notes_of(cards),
                seed=study.seed,
                axes={axis.label: axis.names for axis in axes},
                points=points,
            )
        )


def _verdict(points: Sequence[Point], drafts: Sequence[Draft]) -> str:
    """A sentence for each case, since what differs between cases is not the key's doing."""
    cases = groupby(zip(points, drafts, strict=True), lambda pair: pair[0].case)
    sentences = {case: _sentence(*zip(*pairs, strict=True)) for case, pairs in cases}
    return "\n".join(f"{case}: " * (len(sentences) > 1) + text for case, text in sentences.items())


def _sentence(points: Sequence[Point], drafts: Sequence[Draft]) -> str:
    def told(point: Point) -> str:
        where = ", ".join(f"{key}={value_text(value)}" for key, value in point.values.items())
        return f"{percent(point.win_rate)} ({where})"

    worst, best = (pick(points, key=lambda point: point.win_rate) for pick in (min, max))
    if worst.win_rate != best.win_rate:
        z = z_among(math.comb(len(points), 2))
        low, high = (share(p.win_rate, p.result.battles) for p in (worst, best))
        noise = math.hypot(low.high - low.value, high.value - high.low) * z / z_among(1)
        doubt = " A gap that small could be the dice." * (high.value - low.value <= noise)
        return f"{best.side}'s win rate runs from {told(worst)} to {told(best)}.{doubt}"
    rate, first = f"{best.side} wins {percent(best.win_rate)} at every value", drafts[0]
    if any(in_play(draft.setup) != in_play(first.setup) for draft in drafts):
        return f"{rate} tried."
    varied = [change for change in first.request.changes if change.is_varied]
    why = ", and ".join(dict.fromkeys(why_idle(change, first.setup) for change in varied))
    return f"The values touch nothing in this battle: {why}. {rate}."
