"""Who beats whom, for the pages of `league` and `design`."""

from collections.abc import Sequence
from itertools import pairwise

lazy from matplotlib.figure import Figure

from ftsim.display.charts import Grid, heat_maps, ring_chart
from ftsim.display.page import Block, Chart, Json, Text

_MOST_DRAWN = 4


def beating_blocks(scores: Json, cycles: Sequence[Sequence[str]]) -> list[Block]:
    blocks: list[Block] = [Chart("Each against each", lambda: _map(scores))]
    rounds = [[*cycle, cycle[0]] for cycle in cycles[:_MOST_DRAWN]]
    if rounds:
        arrows = list(dict.fromkeys(arrow for each in rounds for arrow in pairwise(each)))
        names = list(dict.fromkeys(name for each in rounds for name in each))
        blocks.append(Chart("Wins that go round", lambda: ring_chart(names, arrows)))
        told = "; ".join(" beats ".join(each) for each in rounds)
        blocks.append(Text(f"Wins that go round: {told}."))
    return blocks


def _map(scores: Json) -> Figure:
    columns = list(dict.fromkeys([*scores, *(name for row in scores.values() for name in row)]))
    shares = [
        [row.get(name, {"value": 0.5})["value"] for name in columns] for row in scores.values()
    ]
    return heat_maps("", "Score (%) of", "against", [Grid("", list(scores), columns, shares)])
