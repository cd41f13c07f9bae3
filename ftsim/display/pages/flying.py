"""The table of how `best` flew each match of a study."""

from collections.abc import Iterable

from ftsim.display.page import Json, Table
from ftsim.output.figures import out_of_100

_MOST_IN_A_TERMINAL = 24


def flying_table(heading: str, side: str, results: Iterable[tuple[str, Json]]) -> list[Table]:
    """`results` have their labels. `side` is the one whose spread is shown."""
    rows = []
    for label, result in results:
        sides = result["sides"]
        if spread := sides[side].get("spread"):
            flown = (own["flown"] or f"by {own['doctrine']}" for own in sides.values())
            rows.append((label, *flown, f"{'-'.join(out_of_100(end, 0) for end in spread)}%"))
    if not rows:
        return []
    columns = (heading, *(f"{name} flown" for name in sides), f"Spread of {side}'s wins")
    caption = f"The spread is the least and most that {side} wins over the sound ways of flying."
    return [
        Table("How they were flown", columns, rows, 3, caption, len(rows) <= _MOST_IN_A_TERMINAL)
    ]
