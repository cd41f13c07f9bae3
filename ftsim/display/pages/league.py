"""The page for `league`."""

from ftsim.display.page import Chart, Json, Page, Table, with_span
from ftsim.display.pages.beating import beating_blocks
from ftsim.display.pages.why import why_blocks
from ftsim.display.plots import Dots, Plot, Series
from ftsim.model.reading.names import some_of


def page(answer: Json) -> Page:
    standings, heading = answer["standings"], "Fleet" if answer["of_fleets"] else "Design"
    keys = ("score", "score_low", "score_high")
    scores = Series("", list(standings), *([each[k] for each in standings.values()] for k in keys))
    label = "Score against the rest at equal points, a draw as a half"
    blocks = [
        Chart("Scores", Dots(label, [scores], 0.5)),
        _standings(standings, heading),
        Chart("Worth against cost", _values(standings)),
        *beating_blocks(answer["scores"], answer["cycles"]),
        _wins(standings, heading),
        *why_blocks({name: each["why"] for name, each in standings.items()}, heading, False),
    ]
    title = f"League under {answer['rules']}: {answer['battles']:,} battles, seed {answer['seed']}"
    return Page(title, answer["verdict"], blocks)


def _standings(standings: Json, heading: str) -> Table:
    rows = [
        (
            str(each["rank"]),
            name,
            with_span(each["score"], each["score_low"], each["score_high"]),
            f"{each['points']:,.0f}",
            f"{each['worth']:,.0f} ({each['low']:,.0f}-{each['high']:,.0f})",
            f"{each['worth'] / each['points']:.0%}",
        )
        for name, each in standings.items()
    ]
    caption = "Worth is the price at which it would be even with the middling entrant."
    return Table(
        "Standings", ("Rank", heading, "Score", "Costs", "Worth", "Worth to cost"), rows, 2, caption
    )


def _wins(standings: Json, heading: str) -> Table:
    """The telling ones first: the best that it beats, and the worst that beat it."""
    rows = [
        (name, some_of(each["beats"], 3), some_of(each["beaten_by"][::-1], 3), each["flown"])
        for name, each in standings.items()
    ]
    return Table("Clear wins", (heading, "Beats", "Is beaten by", "Flown"), rows, 4)


def _values(standings: Json) -> Plot:
    shares = (
        [e[key] / e["points"] for e in standings.values()] for key in ("worth", "low", "high")
    )
    series = [Series("", list(standings), *shares)]
    return Dots("Points of worth for each point of cost", series, 1, percent=False)
