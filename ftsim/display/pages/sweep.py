"""The page for `sweep`."""

import json
from typing import Any

from ftsim.display.page import Block, Chart, Json, Page, Table, estimates, with_span
from ftsim.display.pages.flying import flying_table
from ftsim.display.pages.happenings import happenings_tables
from ftsim.display.plots import Dots, Grid, HeatMaps, Lines, Series
from ftsim.output.figures import percent

type Cases = dict[str, list[Json]]


def page(answer: Json) -> Page:
    axes = {key: sorted(own) if _is_scale(own) else own for key, own in answer["axes"].items()}
    side = " or ".join(dict.fromkeys(point["side"] for point in answer["points"]))
    cases: Cases = {}
    for point in answer["points"]:
        cases.setdefault(point["case"], []).append(point)
    for points in cases.values():
        points.sort(key=lambda point: [own.index(point["values"][k]) for k, own in axes.items()])
    blocks = (_by_one_key if len(axes) == 1 else _by_two_keys)(axes, side, cases)
    for case, points in cases.items():
        labelled = [(", ".join(map(_label, p["values"].values())), p["result"]) for p in points]
        blocks += happenings_tables(case if len(cases) > 1 else "Value", labelled)
        blocks += flying_table(case, points[0]["side"], labelled)
    battles = sum(point["result"]["battles"] for point in answer["points"])
    title = f"Sweep: {len(answer['points']):,} points, {battles:,} battles, seed {answer['seed']}"
    return Page(title, answer["verdict"], blocks)


def _is_scale(values: list[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _label(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _own(point: Json) -> tuple[float, float, float]:
    side = point["result"]["sides"][point["side"]]
    return side["win_rate"], side["low"], side["high"]


def _by_one_key(axes: Json, side: str, cases: Cases) -> list[Block]:
    [(key, values)] = axes.items()
    x = values if _is_scale(values) else list(map(_label, values))
    series = [
        Series(
            case,
            x,
            *zip(
                *((*_own(p), p["result"]["sides"][p["side"]].get("spread")) for p in points),
                strict=True,
            ),
        )
        for case, points in cases.items()
    ]
    label = f"Battles won by {side}, with 95% interval"
    plot = Lines(key, label, series, percent=True) if x is values else Dots(label, series, 0.5)
    tables = [
        Table(
            f"{case}: wins of {points[0]['side']} by {key}",
            ("Value", "Wins", "Draws", "Mean turns"),
            [
                (
                    _label(point["values"][key]),
                    with_span(*_own(point)),
                    percent(point["result"]["draws"] / point["result"]["battles"]),
                    f"{point['result']['mean_turns']:.1f}",
                )
                for point in points
            ],
        )
        for case, points in cases.items()
    ]
    return [Chart(f"Wins of {side}", plot), *tables]


def _by_two_keys(axes: Json, side: str, cases: Cases) -> list[Block]:
    (key, across), (rows, columns) = axes, ([*map(_label, own)] for own in axes.values())
    grids = {
        case: [
            [*map(_own, points[at : at + len(columns)])]
            for at in range(0, len(points), len(columns))
        ]
        for case, points in cases.items()
    }
    maps = [
        Grid(case, rows, columns, [[cell[0] for cell in row] for row in grid])
        for case, grid in grids.items()
    ]
    return [
        Chart(f"Wins of {side}", HeatMaps(f"Battles won by {side}", key, across, maps)),
        *(
            estimates(f"{case}: wins of {side} by {key} (rows) and {across}", rows, columns, grid)
            for case, grid in grids.items()
        ),
    ]
