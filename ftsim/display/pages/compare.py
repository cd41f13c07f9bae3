"""The page for `compare`."""

from typing import Any

from ftsim.display.page import Chart, Json, Page, Table, with_span
from ftsim.display.pages.flying import flying_table
from ftsim.display.pages.happenings import happenings_tables
from ftsim.display.pages.losses import loss_tables
from ftsim.display.plots import Dots, Grid, HeatMaps, Plot, Series
from ftsim.output.figures import percent, points

_MOST_COLOURS = 5


def page(answer: Json) -> Page:
    cases = answer["cases"]
    scenarios = list(dict.fromkeys(case["scenario"] for case in cases))
    blocks: list[Chart | Table] = [
        Chart("Win rates", _rates(cases, len(scenarios) > 1)),
        *(t for name in scenarios for t in _tables([c for c in cases if c["scenario"] == name])),
        Chart("Changes", _changes(cases, len(scenarios) > 1)),
    ]
    counts = sorted({case["result"]["battles"] for case in cases})
    battles = f"{counts[0]:,}" + f" to {counts[-1]:,}" * (len(counts) > 1)
    title = f"Comparison on the same dice: {battles} battles each, seed {answer['seed']}"
    return Page(title, answer["verdict"], blocks)


def _own(case: Json) -> tuple[float, float, float]:
    side = case["result"]["sides"][case["side"]]
    return side["win_rate"], side["low"], side["high"]


def _tables(cases: list[Json]) -> list[Table]:
    has_spread = any(case.get("spread") for case in cases)
    rows = [
        (
            case["case"],
            with_span(*_own(case)),
            points(case["difference"]) * bool(case["sentence"]),
            f"{points(case['low'])} to {points(case['high'])}" * bool(case["sentence"]),
            *[_spread(case)] * has_spread,
            percent(case["result"]["draws"] / case["result"]["battles"]),
            f"{case['result']['mean_turns']:.1f}",
        )
        for case in cases
    ]
    columns = (
        "Case",
        f"{cases[0]['side']} wins",
        "Change",
        "95% interval",
        *["Spread of change"] * has_spread,
        "Draws",
        "Mean turns",
    )
    caption = f"Changes are in percentage points, from {cases[0]['case']}."
    caption += " Their spread is over the sound ways of flying." * has_spread
    doubtful = [c["case"] for c in cases if c.get("is_clear") is False and c["low"] * c["high"] > 0]
    if doubtful:
        caption += f" Among several, the dice could explain that of {' or '.join(doubtful)}."
    labelled = [(case["case"], case["result"]) for case in cases]
    return [
        Table(cases[0]["result"]["title"], columns, rows, 1, caption),
        *loss_tables(cases),
        *happenings_tables("Case", labelled),
        *flying_table("Case", cases[0]["side"], labelled),
    ]


def _spread(case: Json) -> str:
    return " to ".join(map(points, case.get("spread") or ())) * bool(case["sentence"])


def _dots(found: list[tuple[Json, tuple[Any, ...]]], several: bool) -> list[Series]:
    """A row for each case, or with several scenarios a row for each and a colour for each case."""
    lines: dict[str, list[tuple[Any, ...]]] = {}
    for case, estimate in found:
        row = f"{case['scenario']} ({case['side']})" if several else case["case"]
        lines.setdefault(case["case"] * several, []).append((row, *estimate))
    return [Series(name, *zip(*dots, strict=True)) for name, dots in lines.items()]


def _rates(cases: list[Json], several: bool) -> Plot:
    who = "the side named" if several else cases[0]["side"]
    names = list(dict.fromkeys(case["case"] for case in cases))
    rows: dict[str, list[float]] = {}
    for case in cases:
        rows.setdefault(f"{case['scenario']} ({case['side']})", []).append(_own(case)[0])
    if several and len(names) > _MOST_COLOURS and all(len(r) == len(names) for r in rows.values()):
        return HeatMaps(
            f"Battles won by {who}", "", "", [Grid("", [*rows], names, [*rows.values()])]
        )
    spreads = (case["result"]["sides"][case["side"]].get("spread") for case in cases)
    series = _dots([(c, (*_own(c), s)) for c, s in zip(cases, spreads, strict=True)], several)
    return Dots(f"Battles won by {who}, with 95% interval", series, 0.5)


def _changes(cases: list[Json], several: bool) -> Plot:
    changes = [
        (case, (case["difference"] * 100, case["low"] * 100, case["high"] * 100))
        for case in cases
        if case["sentence"]
    ]
    label = f"Change in win rate from {cases[0]['case']}, in percentage points"
    return Dots(label, _dots(changes, several), 0, percent=False)
