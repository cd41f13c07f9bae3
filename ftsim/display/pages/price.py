"""The page for `price`."""

from ftsim.display.page import Block, Chart, Json, Page, Table, Text
from ftsim.display.pages.why import why_blocks
from ftsim.display.plots import Dots, Plot, Series
from ftsim.output.figures import in_points

_MOST_IN_FULL = 3
_TROUBLES = {"mass": "too heavy", "useless": "of no use"}
_GROUPS = {"by_hull": "On the hull of", "by_opponent": "Against", "by_flying": "Flown"}


def page(answer: Json) -> Page:
    items = answer["items"]
    fought, is_short = (
        {n: item for n, item in items.items() if item["why"]},
        len(items) <= _MOST_IN_FULL,
    )
    blocks: list[Block] = [Chart("Listed against fair", _chart(items)), _prices(items)]
    blocks += [_parts(name, item, is_short) for name, item in fought.items()]
    blocks += why_blocks({name: item["why"] for name, item in fought.items()}, "Ships with", False)
    if path := answer["overlay"]:
        blocks.append(
            Text(f"The fair prices are in {path}. To play by them, add +{path} to --rules.")
        )
    title = f"Prices under {answer['rules']}: {answer['battles']:,} battles, seed {answer['seed']}"
    return Page(title, answer["verdict"], blocks)


def _chart(items: Json) -> Plot:
    def column(key: str) -> list[float]:
        return [item[key] for item in items.values()]

    flown = ([*item["by_flying"].values()] for item in items.values())
    spreads = [(min(prices), max(prices)) if prices[1:] else None for prices in flown]
    fair, low, high, listed = map(column, ("fair", "low", "high", "listed"))
    series = [
        Series("fair, with its 95% interval", list(items), fair, low, high, spreads),
        Series("listed", list(items), listed, listed, listed),
    ]
    return Dots("Points for one mount", series, 0, percent=False)


def _span(values: list[float]) -> str:
    return f"{in_points(min(values))} to {in_points(max(values))}" if values[1:] else ""


def _prices(items: Json) -> Table:
    rows = [
        (
            name,
            _TROUBLES.get(item["trouble"], item["standing"] or "near fair"),
            f"{item['mass']:g}",
            f"{item['listed']:g}",
            in_points(item["fair"]),
            _span([item["low"], item["high"]]) * bool(item["why"]),
            *(_span([*item[key].values()]) for key in _GROUPS),
        )
        for name, item in items.items()
    ]
    columns = (
        "Item",
        "Verdict",
        "Mass",
        "Listed",
        "Fair",
        "95% interval",
        "By hull",
        "By opponent",
    )
    caption = "Under 0, a ship would have to be paid to carry it in place of its usual weapons."
    is_needed = any(item["spread"][0] < 0 or item["low"] < 0 for item in items.values())
    return Table("Prices", (*columns, "By flying"), rows, 2, caption * is_needed)


def _parts(name: str, item: Json, in_terminal: bool) -> Table:
    rows = [
        (f"{lead} {which}", in_points(fair))
        for key, lead in _GROUPS.items()
        for which, fair in item[key].items()
    ]
    caption = f"Its ships were flown {item['flown']}. Each figure here is rougher than the average."
    return Table(f"The fair price of {name}", ("", "Points"), rows, 1, caption, in_terminal)
