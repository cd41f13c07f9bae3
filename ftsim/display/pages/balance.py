"""The page for `balance`."""

from ftsim.display.page import Chart, Json, Page, Table, with_span
from ftsim.display.plots import Dots, Lines, Plot, Series
from ftsim.output.figures import out_of_100, percent

_MOST_LINES = 3


def page(answer: Json) -> Page:
    cases, key = answer["cases"], answer["key"]
    series = [
        Series(
            even["case"],
            [trial["value"] for trial in even["trials"]],
            *([t["score"][part] for t in even["trials"]] for part in ("value", "low", "high")),
        )
        for even in cases
    ]
    label = (
        f"Score of {' or '.join(dict.fromkeys(even['side'] for even in cases))}, a draw as a half"
    )
    chart = Chart("Where the fight is even", Lines(key, label, series, percent=True))
    battles = sum(trial["battles"] for even in cases for trial in even["trials"])
    title = f"Balance: {battles:,} battles, seed {answer['seed']}"
    blocks: list[Chart | Table] = [
        chart,
        *(table for even in cases for table in (_trials(even), *_flown(even))),
    ]
    found = [even for even in cases if even["value"] is not None]
    if len(found) > _MOST_LINES:
        blocks.insert(0, Chart("Even at", _evens(key, found)))
    return Page(title, answer["verdict"], blocks)


def _evens(key: str, cases: list[Json]) -> Plot:
    """An interval that runs past the range is drawn to the range's end."""
    dots = [
        (
            even["case"],
            even["value"],
            even["trials"][0]["value"] if even["low"] is None else even["low"],
            even["trials"][-1]["value"] if even["high"] is None else even["high"],
        )
        for even in cases
    ]
    series = [Series("", *zip(*dots, strict=True))]
    return Dots(f"{key} at which the fight is even", series, 0, percent=False)


def _trials(even: Json) -> Table:
    first = even["trials"][0]
    rows = [
        (
            f"{trial['value']:g}",
            with_span(**trial["score"]),
            *([percent(trial["drawn"])] if "drawn" in first else ()),
            *(f"{points:,.0f}" for points in trial["points"].values()),
            *(f"{ships:.2f}" for ships in trial["ships"].values()),
        )
        for trial in even["trials"]
    ]
    columns = ["Value", f"{even['side']} scores", *["Draws"] * ("drawn" in first)]
    columns += [f"{side} points" for side in first["points"]]
    columns += [f"{side} ships" for side in first["ships"]]
    caption = "A draw scores a half." + bool(first["ships"]) * (
        " Fleets are refilled to their budget: 9.4 ships is 9 in 60% of battles and 10 in 40%."
    )
    return Table(f"Values tried: {even['case']}", columns, rows, 0, caption)


def _flown(even: Json) -> list[Table]:
    trials = [trial for trial in even["trials"] if trial.get("other_ways")]
    if not trials:
        return []
    rows = []
    for trial in trials:
        scores = [trial["score"]["value"], *trial["other_ways"].values()]
        spread = f"{out_of_100(min(scores), 0)}-{out_of_100(max(scores), 0)}%"
        rows.append((f"{trial['value']:g}", *trial["flying"].values(), spread))
    sides = [f"{side} flown" for side in trials[0]["flying"]]
    caption = f"The spread is {even['side']}'s least and most score over the sound ways of flying."
    return [
        Table("How they were flown", ("Value", *sides, "Spread"), rows, 1 + len(sides), caption)
    ]
