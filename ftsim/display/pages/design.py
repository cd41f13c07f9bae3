"""The page for `design`."""

from ftsim.display.page import Block, Chart, Json, Page, Table, Text, with_span
from ftsim.display.pages.beating import beating_blocks
from ftsim.display.pages.why import why_blocks
from ftsim.display.plots import Dots, Series
from ftsim.model.reading.names import some_of


def page(answer: Json) -> Page:
    designs = answer["designs"]
    keys = ("score", "low", "high")
    scores = Series("", list(designs), *([each[key] for each in designs.values()] for key in keys))
    label = "Score against the standard opponents at equal points"
    blocks: list[Block] = [
        Chart("Scores", Dots(label, [scores], 0.5)),
        _designs(designs),
        Text(f"The leading designs all have: {'; '.join(answer['in_common'])}."),
        _wins(designs),
        *beating_blocks(answer["scores"], answer["cycles"]),
        *why_blocks({name: each["why"] for name, each in designs.items()}, "Design", False),
    ]
    if path := answer["path"]:
        blocks.append(Text(f"The designs are in {path}."))
    title = f"Designs under {answer['rules']}: {answer['battles']:,} battles in the final"
    return Page(f"{title}, seed {answer['seed']}", answer["verdict"], blocks)


def _designs(designs: Json) -> Table:
    rows = [
        (
            name,
            each["about"],
            with_span(each["score"], each["low"], each["high"]),
            *(f"{each[key]:,.0f}" for key in ("points", "worth")),
        )
        for name, each in designs.items()
    ]
    return Table("Designs", ("Design", "Is", "Score", "Costs", "Worth"), rows, 2)


def _wins(designs: Json) -> Table:
    rows = [
        (
            name,
            each["answers"] or "the opponents",
            some_of([other for other in each["beats"] if other in designs], 4),
            some_of(each["beaten_by"], 4),
            each["flown"],
        )
        for name, each in designs.items()
    ]
    columns = ("Design", "Made to beat", "Beats, of these", "Is beaten by", "Flown")
    return Table("Clear wins", columns, rows, 5)
