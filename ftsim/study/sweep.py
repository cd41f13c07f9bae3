"""`sweep`: the win rate over a grid of one or two keys."""

import math
from itertools import product
from typing import Any, Unpack

from attrs import frozen

from ftsim.study.answer import Answer, percent
from ftsim.study.axes import axes_of
from ftsim.study.cases import cases_of, check_size, label_of, side_in
from ftsim.study.match import Match, as_toml
from ftsim.study.result import Result, notes_of
from ftsim.study.sampler import sampling
from ftsim.study.spec import Names, Options, Study, Variants, Vary, make_study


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
                key: v if isinstance(v, int | float | str) else as_toml(v)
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


def matches_of(study: Study) -> list[Match]:
    return [match for *_, match in _grid(study)]


def _grid(study: Study) -> list[tuple[str, dict[str, Any], Match]]:
    axes, cases = axes_of(study, 2), cases_of(study)
    check_size(study, len(cases) * math.prod(len(axis.values) for axis in axes))
    grid = []
    for case in cases:
        for places in product(*(range(len(axis.values)) for axis in axes)):
            changes: dict[str, Any] = {}
            shown = {}
            for axis, at in zip(axes, places, strict=True):
                changes |= axis.changes(axis.values[at])
                shown[axis.label] = axis.names[at]
            match = case.match(changes)
            side_in(study, match)
            grid.append((label_of(study, case, match), shown, match))
    return grid


def answer(study: Study, options: Options) -> Sweep:
    grid = _grid(study)
    matches = [match for *_, match in grid]
    with sampling(study, matches, options) as sampler:
        records = sampler.each(matches)
        points = tuple(
            Point(
                case=case,
                values=values,
                side=match.sides[side_in(study, match)],
                result=sampler.result(record),
            )
            for (case, values, match), record in zip(grid, records, strict=True)
        )
        return sampler.finish(
            Sweep(
                verdict=_verdict(points),
                notes=notes_of(records),
                seed=study.seed,
                axes={axis.label: axis.names for axis in axes_of(study, 2)},
                points=points,
            )
        )


def _verdict(points: tuple[Point, ...]) -> str:
    several = len({point.case for point in points}) > 1

    def told(point: Point) -> str:
        where = [f"{key}={as_toml(value)}" for key, value in point.values.items()]
        return f"{percent(point.win_rate)} ({', '.join([point.case] * several + where)})"

    worst, best = (pick(points, key=lambda point: point.win_rate) for pick in (min, max))
    if worst.win_rate == best.win_rate:
        return f"{best.side} wins {percent(best.win_rate)} at every value: this changes nothing."
    return f"{best.side}'s win rate runs from {told(worst)} to {told(best)}."
