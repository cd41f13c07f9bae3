"""Several shots at one target, totalled as the engine totals them."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from icepool import Die

from ftsim.dice.outcome import MOST_VOLLEY, Outcome, Table
from ftsim.dice.pools import PIERCING, Sums, chances_of, outcome_of


@lru_cache(maxsize=1024)
def volleys_of(table: Table, sizes: Sequence[int], count: int) -> dict[Outcome, Fraction]:
    """The damage of `count` volleys, each equally likely to hold any of `sizes` shots."""
    sums = Sums()
    damages: dict[int, Fraction] = defaultdict(Fraction)
    for outcome, chance in table.chances:
        damages[outcome.armour + outcome.hull * PIERCING] += chance
    shot = sums.mix((Die([worth]), chance) for worth, chance in damages.items())
    volley = sums.mix((sums.times(size, shot), 1) for size in sizes)

    def counted(worth: int) -> int:
        rolled = outcome_of(worth, 1)
        total = table.volley[min(rolled.damage, MOST_VOLLEY)]
        stoppable = table.volley_armour[max(0, total - rolled.hull)]
        return stoppable + (total - stoppable) * PIERCING

    total = sums.times(count, volley.map(counted) if table.volley else volley)
    return {outcome_of(worth, 1): chance for worth, chance in chances_of(total).items()}
