"""Who beats whom, for the pages of `league` and `design`."""

from collections.abc import Sequence
from itertools import pairwise

from ftsim.display.page import Block, Chart, Json, Text
from ftsim.display.plots import Grid, HeatMaps, Plot, Ring

_MOST_DRAWN = 4


def beating_blocks(scores: Json, cycles: Sequence[Sequence[str]]) -> list[Block]:
    blocks: list[Block] = [Chart("Each against each", _map(scores))]
    rounds = [[*cycle, cycle[0]] for cycle in cycles[:_MOST_DRAWN]]
    if rounds:
        arrows = list(dict.fromkeys(arrow for each in rounds for arrow in pairwise(each)))
        names = list(dict.fromkeys(name for each in rounds for name in each))
        blocks.append(Chart("Wins that go round", Ring(names, arrows)))
        told = "; ".join(" beats ".join(each) for each in rounds)
        blocks.append(Text(f"Wins that go round: {told}."))
    return blocks


def _map(scores: Json) -> Plot:
    columns = list(dict.fromkeys([*scores, *(name for row in scores.values() for name in row)]))
    shares = [
        [row.get(name, {"value": 0.5})["value"] for name in columns] for row in scores.values()
    ]
    return HeatMaps(
        "Score of the row against the column",
        "",
        "against",
        [Grid("", list(scores), columns, shares)],
    )
