"""The page for `sweep`."""

import json
from typing import Any

lazy from matplotlib.figure import Figure

from ftsim.display.charts import Grid, Series, dot_chart, heat_maps, line_chart
from ftsim.display.page import Chart, Json, Page, Table, estimates
from ftsim.display.pages.flying import flying_table

type Cell = tuple[float, float, float]


def page(answer: Json) -> Page:
    (key, values), *second = answer["axes"].items()
    side = " or ".join(dict.fromkeys(point["side"] for point in answer["points"]))
    cases: dict[str, list[Cell]] = {}
    for point in answer["points"]:
        own = point["result"]["sides"][point["side"]]
        cases.setdefault(point["case"], []).append((own["win_rate"], own["low"], own["high"]))
    rows = list(map(_label, values))
    if second:
        across, columns = second[0][0], list(map(_label, second[0][1]))
        grids = {
            case: [cells[at : at + len(columns)] for at in range(0, len(cells), len(columns))]
            for case, cells in cases.items()
        }
        maps = [
            Grid(case, rows, columns, [[cell[0] for cell in row] for row in grid])
            for case, grid in grids.items()
        ]
        chart = Chart(
            f"Wins of {side}", lambda: heat_maps(f"Wins of {side} (%)", key, across, maps)
        )
        tables = [
            estimates(f"{case}: wins of {side} by {key} (rows) and {across}", rows, columns, grid)
            for case, grid in grids.items()
        ]
    else:
        chart = Chart(f"Wins of {side}", lambda: _by_value(key, values, side, cases))
        by_value = list(zip(*cases.values(), strict=True))
        tables = [estimates(f"Wins of {side} by {key}", rows, list(cases), by_value)]
    battles = sum(point["result"]["battles"] for point in answer["points"])
    title = f"Sweep: {len(answer['points']):,} points, {battles:,} battles, seed {answer['seed']}"
    blocks: list[Chart | Table] = [chart, *tables]
    for case in cases:
        points = [point for point in answer["points"] if point["case"] == case]
        labelled = ((", ".join(map(_label, p["values"].values())), p["result"]) for p in points)
        blocks += flying_table(case, points[0]["side"], labelled)
    return Page(title, answer["verdict"], blocks)


def _label(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _by_value(key: str, values: list[Any], side: str, cases: dict[str, list[Cell]]) -> Figure:
    is_scale = all(type(v) in (int, float) for v in values)
    x = values if is_scale else list(map(_label, values))
    series = [Series(case, x, *zip(*cells, strict=True)) for case, cells in cases.items()]
    if is_scale:
        return line_chart("", key, f"Battles won by {side}", series, percent=True)
    return dot_chart("", f"Battles won by {side}, with 95% interval", series, 0.5)
