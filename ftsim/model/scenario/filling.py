"""How many ships each line of a side has, and filling a side to its budget.

A budget seldom buys a whole number of ships. Rounding down would charge a side for points that it
cannot spend, so 9.4 ships are played as 9 ships in six battles out of ten and 10 in the other four.
"""

from collections.abc import Sequence

from ftsim.model.scenario.written import Side

DIGITS = 6
"""A number of ships is rounded to these decimals."""


def counts_for(side: Side, prices: Sequence[int]) -> list[float]:
    """By line. They are whole unless the side has a budget."""
    lines = list(zip(side.ships, prices, strict=True))
    for squadron in side.ships:
        if squadron.budget is not None and (squadron.count is not None or squadron.fill):
            raise squadron.place.error(
                f"has both {'fill' if squadron.fill else 'count'} and budget. Keep one."
            )
        if squadron.fill and side.budget is None:
            raise (squadron.place / "fill").error(
                "needs a budget to fill. Give the side one, as in budget = 1000."
            )
    counts = [
        (1.0 if line.count is None else line.count) if line.budget is None else line.budget / price
        for line, price in lines
    ]
    if side.budget is None:
        return [count // 1 for count in counts]
    has_filler = any(squadron.fill for squadron in side.ships)
    scales = [line.fill if has_filler else line.budget is None for line in side.ships]
    costs = [count * price for count, price in zip(counts, prices, strict=True)]
    scaled = sum(cost for cost, does in zip(costs, scales, strict=True) if does)
    place, left = side.place / "budget", side.budget - (sum(costs) - scaled)
    if (left := round(left, DIGITS)) < 0 or (left and not scaled):
        raise place.error(
            f"is {side.budget:,.10g}, and the lines that keep their size cost "
            f"{side.budget - left:,.10g}. Change it, or give a line fill = true."
        )
    counts = [
        round(count * left / scaled if does and count else count, DIGITS)
        for count, does in zip(counts, scales, strict=True)
    ]
    if round(sum(counts), DIGITS - 2) < 1:
        raise place.error(f"buys no whole ship. Raise it to {max(prices, default=1):,}.")
    return counts
