"""Several shots at one target, totalled as the engine totals them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache

from icepool import Die

from ftsim.dice.outcome import MOST_VOLLEY, Outcome, Table
from ftsim.dice.pools import PIERCING, Sums, chances_of, outcome_of

type Chances = dict[int, Fraction]


@lru_cache(maxsize=1024)
def volleys_of(table: Table, sizes: Sequence[int], count: int) -> tuple[Chances, Chances]:
    """The damage of `count` volleys, and how much of it armour boxes may stop.

    Each volley is equally likely to hold any of `sizes` shots.
    """
    sums = Sums()

    def volley(measure: Callable[[Outcome], int]) -> Die[int]:
        chances: Chances = defaultdict(Fraction)
        for outcome, chance in table.chances:
            chances[measure(outcome)] += chance
        shot = sums.mix((Die([amount]), chance) for amount, chance in chances.items())
        return sums.mix((sums.times(size, shot), 1) for size in sizes)

    def total(worth: int) -> int:
        return table.volley[min(outcome_of(worth, 1).damage, MOST_VOLLEY)]

    def stoppable(worth: int) -> int:
        return table.volley_armour[max(0, total(worth) - outcome_of(worth, 1).hull)]

    if table.volley:
        both = volley(lambda outcome: outcome.armour + outcome.hull * PIERCING)
        damage, on_armour = both.map(total), both.map(stoppable)
    else:
        damage, on_armour = volley(lambda each: each.damage), volley(lambda each: each.armour)
    return chances_of(sums.times(count, damage)), chances_of(sums.times(count, on_armour))
