"""The page for `tournament`."""

import operator

from ftsim.display.page import Block, Chart, Json, Page, Table, Text, estimates, span, with_span
from ftsim.display.plots import Dots, Grid, HeatMaps, Plot, Series
from ftsim.model.reading.names import counted
from ftsim.output.figures import percent
from ftsim.study.commands.tournament import choice_in_words

_MOST_GRIDS_IN_TERMINAL = 6


def page(answer: Json) -> Page:
    grids, standings, matchups = answer["grids"], answer["standings"], answer["matchups"]
    blocks: list[Block] = []
    if standings:
        blocks.append(Chart("Each doctrine against all the others", _scores(standings)))
    for one in standings:
        blocks += _standings(one, with_matrix=len(grids) > len(standings))
    if len(standings) > 1:
        blocks.append(_movement(standings))
    if not standings:
        blocks.append(Chart("With each side flying its best", _at_best(grids, matchups)))
        blocks += [Chart("Each pair of doctrines", _win_rates(grids, matchups))] * (
            len(matchups) > len(grids)
        )
    in_terminal = not standings or len(grids) <= _MOST_GRIDS_IN_TERMINAL
    blocks += [_grid(grid, matchups, in_terminal) for grid in grids]
    blocks.append(_matchups(grids, matchups))
    battles = sum(matchup["battles"] for matchup in matchups)
    title = f"Tournament: {len(matchups):,} matchups, {battles:,} battles, seed {answer['seed']}"
    return Page(title, answer["verdict"], blocks, _flying(grids, matchups))


def _extremes(grid: Json, matchups: list[Json]) -> tuple[float, float]:
    rates = [cell[0] for row in _first_side(grid, matchups) for cell in row]
    return min(rates), max(rates)


def _flying(grids: list[Json], matchups: list[Json]) -> str:
    if len(matchups) == len(grids):
        return ""
    grid = max(grids, key=lambda each: -operator.sub(*_extremes(each, matchups)))
    least, most = (percent(rate, 0) for rate in _extremes(grid, matchups))
    return (
        f"The choice of doctrines moves {grid['sides'][0]}'s wins from {least} to {most} in "
        f"{grid['scenario']} under {grid['case']}{', where it matters most' * (len(grids) > 1)}."
    )


def _at_best(grids: list[Json], matchups: list[Json]) -> Plot:
    names = [f"{grid['sides'][0]} in {grid['scenario']} under {grid['case']}" for grid in grids]
    values = [grid["value"] for grid in grids]
    spreads = [_extremes(grid, matchups) if len(matchups) > len(grids) else None for grid in grids]
    return Dots("Battles won", [Series("", names, values, values, values, spreads)], 0.5)


def _scores(standings: list[Json]) -> Plot:
    series = [
        Series(
            one["case"],
            [entry["doctrine"] for entry in one["doctrines"]],
            *(
                [entry["score"][key] for entry in one["doctrines"]]
                for key in ("value", "low", "high")
            ),
        )
        for one in standings
    ]
    return Dots("Score, with a draw as a half, and 95% interval", series, 0.5)


def _standings(one: Json, with_matrix: bool) -> list[Block]:
    case, scores, bias = one["case"], one["scores"], one["first_side"]
    rows = [
        (
            str(entry["rank"]),
            entry["doctrine"],
            with_span(**entry["wins"]) if "wins" in entry else "",
            with_span(**entry["score"]),
            str(entry["tier"]),
            f"{entry['rating']:+.0f}",
            percent(entry["nash"], 0) if entry["nash"] else "",
            str(len(entry["beats"])),
        )
        for entry in one["doctrines"]
    ]
    columns = (
        "Rank",
        "Doctrine",
        "Wins",
        "Score",
        "Tier",
        "Rating",
        "Nash mix",
        "Doctrines clearly beaten",
    )
    caption = (
        "A score counts a draw as a half. Side bias: whoever flies the first side scores "
        f"{with_span(**bias)}."
    )
    shares = [[cell["value"] for cell in row.values()] for row in scores.values()]
    grid = Grid("", list(scores), list(scores), shares)
    matrix = estimates(
        f"Row's score against column, both sides together, under {case}",
        list(scores),
        list(scores),
        [[(c["value"], c["low"], c["high"]) for c in row.values()] for row in scores.values()],
        in_terminal=with_matrix,
    )
    cycles = "; ".join(" beats ".join([*cycle, cycle[0]]) for cycle in one["cycles"])
    return [
        Table(f"Standings under {case}", columns, rows, 2, caption),
        *[Text(f"Cycles under {case}: {cycles}.")] * bool(cycles),
        Chart(
            f"Who beats whom under {case}",
            HeatMaps("Score of the row against the column", "", "against", [grid]),
        ),
        matrix,
    ]


def _movement(standings: list[Json]) -> Table:
    ranks = [{entry["doctrine"]: entry["rank"] for entry in one["doctrines"]} for one in standings]

    def cell(name: str, here: dict[str, int]) -> str:
        rise = ranks[0][name] - here.get(name, ranks[0][name])
        moved = f" ({'up' if rise > 0 else 'down'} {abs(rise)})" if rise else ""
        return f"{here.get(name, '')}{moved}"

    rows = [[name, *(cell(name, here) for here in ranks)] for name in ranks[0]]
    columns = ["Doctrine", *(one["case"] for one in standings)]
    return Table("How the ranking moves", columns, rows, len(columns))


def _first_side(grid: Json, matchups: list[Json]) -> list[list[tuple[float, float, float]]]:
    sides = [[matchups[at]["sides"][grid["sides"][0]] for at in row] for row in grid["cells"]]
    return [[(side["win_rate"], side["low"], side["high"]) for side in row] for row in sides]


def _win_rates(grids: list[Json], matchups: list[Json]) -> Plot:
    maps = [
        Grid(
            f"{grid['scenario']} under {grid['case']}",
            grid["rows"],
            grid["columns"],
            [[cell[0] for cell in row] for row in _first_side(grid, matchups)],
        )
        for grid in grids
    ]
    names = {grid["sides"][0] for grid in grids}
    side = names.pop() if len(names) == 1 else "the first side"
    return HeatMaps(f"Battles won by {side}", f"{side} flown by", "its enemy flown by", maps)


def _grid(grid: Json, matchups: list[Json], in_terminal: bool) -> Table:
    first, second = grid["sides"]
    choices = "".join(
        f" {choice_in_words(side, mix, grid.get('rivals', {}).get(side, ()))}."
        for side, mix in grid["nash"].items()
        if len(mix) > 1
    )
    forces = ". ".join(
        f"{name}: {counted(side['ships'], 'ship')}, {side['points']:,} points"
        for name, side in matchups[grid["cells"][0][0]]["sides"].items()
    )
    best_first = sorted(
        zip(grid["rows"], _first_side(grid, matchups), strict=True),
        key=lambda row: -sum(cell[0] for cell in row[1]),
    )
    return estimates(
        f"{grid['scenario']} under {grid['case']}: wins of {first} (rows) against {second}",
        [name for name, _ in best_first],
        grid["columns"],
        [cells for _, cells in best_first],
        f"{forces}.{choices}",
        in_terminal,
    )


def _matchups(grids: list[Json], matchups: list[Json]) -> Table:
    rows = []
    for grid in grids:
        for one in (matchups[at] for row in grid["cells"] for at in row):
            first, second = one["sides"].values()
            rows.append(
                [
                    *(str(one["matchup"]), one["scenario"], grid["case"]),
                    *(first["doctrine"], second["doctrine"]),
                    *(percent(first["win_rate"]), span(first["low"], first["high"])),
                    *(percent(one["draws"] / one["battles"]), f"{one['mean_turns']:.1f}"),
                    f"{first['ships_lost']:.1f} : {second['ships_lost']:.1f}",
                ]
            )
    columns = ["No.", "Scenario", "Case", "First side flown by", "Second side flown by"]
    columns += [
        "First side wins",
        "95% interval",
        "Draws",
        "Mean turns",
        "Ships lost (first : second)",
    ]
    return Table("Every matchup", columns, rows, 5, in_terminal=False)
