"""A rule file's rolls, for one shot: the ways to hit, and what one hit does."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from icepool import Die

from ftsim.dice import pools
from ftsim.dice.pools import Roll, Sums
from ftsim.model.reading.formula import Facts, Formula, Number
from ftsim.model.reading.schema import names_read
from ftsim.model.rules.rolls import MOST_SIDES, DamageRoll, Dice, HitRoll, SecondRoll, rows_of
from ftsim.model.rules.rule_set import Modifier
from ftsim.model.rules.weapons import Attack

type Spread = tuple[tuple[int, int], ...]
"""A die's worths with their weights, in a form that can be a key."""

_MOST_SCORE = 10_000
_UNLIMITED = 10**6


class Way(NamedTuple):
    """One result of the roll to hit."""

    hits: int
    margin: Number = 0
    natural: int = 0
    doubles: bool = False
    burn_out: bool = False
    piercing: Spread = ()
    """How many further hits go past armour."""

    @property
    def lands(self) -> bool:
        return bool(self.hits or self.piercing)

    @property
    def facts(self) -> Facts:
        return {"margin": self.margin, "hit_roll": self.natural, "hit_doubles": self.doubles}


def sum_of(modifiers: Sequence[Formula | None], facts: Facts) -> Number:
    return sum(modifier(facts) for modifier in modifiers if modifier)


def _look_up(rows: Sequence[Sequence[int]], row: int, column: int) -> int:
    """Off the end of a table reads as its last entry."""
    entries = rows[max(0, min(len(rows) - 1, row))]
    return entries[max(0, min(len(entries) - 1, column))]


def _kept(roll: Dice, facts: Facts) -> int:
    if roll.worst:
        return -roll.worst.whole(facts, 1)
    return roll.best.whole(facts, 1) if roll.best else pools.MOST_DICE


def _pool(roll: Dice, count: int, worth: Callable[[int, bool], int], facts: Facts) -> Roll:
    """`worth` takes a natural face, and whether it is no re-roll."""
    sides = roll.sides.whole(facts, 1, MOST_SIDES)
    faces, test = range(1, sides + 1), roll.reroll_when
    retried = set(roll.retry_on).intersection(faces)
    rerolled = tuple(
        face
        for face in faces
        if face in roll.reroll_on or (test and test({**facts, "natural": face, "sides": sides}))
    )
    return Roll(
        dice=count,
        first=tuple(worth(face, True) for face in faces),
        weights=tuple(
            len(retried) + sides * (face not in retried) if retried else 1 for face in faces
        ),
        keep=_kept(roll, facts),
        again=tuple(worth(face, False) for face in faces if rerolled),
        reroll_on=rerolled,
        rerolls=roll.rerolls.whole(facts, 0) if roll.rerolls else _UNLIMITED,
    )


def _totals(roll: Dice, count: int, doubles: bool, facts: Facts) -> dict[tuple[int, bool], int]:
    """The weight of each natural total, told apart by whether the dice match if `doubles`."""
    # n dice are all alike exactly when n times the sum of their squares is the square of their sum.
    plain, square, kept = pools.KNOCK_OUT, pools.BURN_OUT, min(count, abs(_kept(roll, facts)))

    def worth(face: int, first: bool) -> int:
        return face + (doubles and first) * (face * plain + face * face * square)

    weights: dict[tuple[int, bool], int] = defaultdict(int)
    for total, weight in pools.total_of(_pool(roll, count, worth, facts)).items():
        alike = kept * pools.count_in(total, square) == pools.count_in(total, plain) ** 2
        weights[pools.total_in(total), doubles and kept > 1 and alike] += weight
    return weights


def how_many(count: Formula, facts: Facts) -> int:
    return max(0, count.whole(facts, high=pools.MOST_DICE))


def ways_to_hit(
    roll: HitRoll | None, bonus: Number, reads: frozenset[str], facts: Facts
) -> dict[Way, Fraction]:
    """Hits are told apart only by the facts that the damage `reads`."""
    if roll is None:
        return {Way(1): Fraction(1)}
    bonus += roll.modifier(facts)
    if roll.percent:
        chance = Fraction(max(0, min(100, roll.percent(facts) + bonus)), 100)
        ways = {Way(1): chance, Way(0): 1 - chance}
    elif roll.hits:
        ways = _hits_by_die(roll, bonus, facts)
    else:
        ways = _hits_by_total(roll, bonus, reads, facts)
    miss = sum(chance for way, chance in ways.items() if not way.lands)
    tries = roll.tries.whole(facts, 1, 10)
    hit_later, miss_again = sum(miss**done for done in range(tries)), miss ** (tries - 1)
    return {
        way: chance * (hit_later if way.lands else miss_again)
        for way, chance in ways.items()
        if chance
    }


def hit_dice(roll: HitRoll, bonus: Number, facts: Facts) -> Roll:
    """Of a roll in which each die scores hits. `bonus` includes the roll's own modifier."""

    def hits(face: int, first: bool) -> int:
        row = roll.row.whole({**facts, "first": first})
        count = _look_up(rows_of(roll.hits), row, math.floor(face + bonus) - 1)
        return count * (pools.PIERCING if roll.rerolls_pierce and not first else pools.DAMAGE)

    return _pool(roll, how_many(roll.dice, facts), hits, facts)


def _hits_by_die(roll: HitRoll, bonus: Number, facts: Facts) -> dict[Way, Fraction]:
    totals = pools.total_of(hit_dice(roll, bonus, facts))
    grouped: dict[tuple[int, bool], list[tuple[int, int]]] = defaultdict(list)
    for worth, weight in totals.items():
        piercing, hits = divmod(worth, pools.PIERCING)
        grouped[hits, piercing > 0].append((piercing, weight))
    return {
        Way(hits, piercing=tuple(spread) * pierces): Fraction(
            sum(weight for _, weight in spread), totals.denominator()
        )
        for (hits, pierces), spread in grouped.items()
    }


def _hits_by_total(
    roll: HitRoll, bonus: Number, reads: frozenset[str], facts: Facts
) -> dict[Way, Fraction]:
    count = how_many(roll.dice, facts)
    if not count:
        return {Way(0): Fraction(1)}
    totals = _totals(roll, count, "hit_doubles" in reads or "doubles" in names_read(roll), facts)
    need = roll.need(facts) if roll.need else 0
    weights: dict[Way, int] = defaultdict(int)
    known = {**facts, "need": need}
    for (natural, doubles), weight in totals.items():
        known |= {"natural": natural, "doubles": doubles, "roll": natural + bonus}
        margin = natural + bonus - need
        hits = bool(roll.when(known)) if roll.when else margin >= 0
        way = Way(
            hits,
            margin if hits and "margin" in reads else 0,
            natural if hits and "hit_roll" in reads else 0,
            doubles and hits and "hit_doubles" in reads,
            bool(roll.burn_out and roll.burn_out(known)),
        )
        weights[way] += weight
    throws = sum(totals.values())
    return {way: Fraction(weight, throws) for way, weight in weights.items()}


def one_hit(
    attack: Attack, modifiers: Sequence[Modifier], facts: Facts, rest: int = pools.PIERCING
) -> Die[int]:
    """What one hit does. The damage that armour's share leaves is counted in units of `rest`."""
    assert attack.damage is not None
    second = attack.second_roll
    blow = _damage(attack.damage, modifiers, second.after if second else None, facts)
    if second:
        blow = _with_second_roll(blow, second, facts)
    rules = list(filter(None, [attack.per_hit, *(rule.per_hit for rule in modifiers)]))
    if not rules and attack.armour.says("damage"):
        return blow
    stopped = cache(partial(stopped_of, share=attack.armour, facts=facts))
    routed: dict[int, int] = defaultdict(int)
    for worth, weight in blow.items():
        worth = pools.with_total(worth, modified_total(pools.total_in(worth), rules, facts))
        damage = pools.count_in(worth, pools.DAMAGE)
        routed[worth + (damage - stopped(damage)) * (rest - pools.DAMAGE)] += weight
    return Die(routed)


def stopped_of(damage: int, share: Formula, facts: Facts) -> int:
    """How much of this damage armour boxes may stop."""
    return max(0, min(damage, share.whole({**facts, "damage": damage})))


def modified_total(total: int, rules: Sequence[Formula], facts: Facts) -> int:
    """A total of nothing stays nothing: a bonus is no reward for missing."""
    for rule in rules:
        total = total and max(0, rule.whole({**facts, "total": total}, high=100 * _MOST_SCORE))
    return total


def _with_second_roll(first: Die[int], roll: SecondRoll, facts: Facts) -> Die[int]:
    sums, reads_damage = Sums(), "damage" in names_read(roll)

    @cache
    def second(damage: int) -> Die[int]:
        rolled = _damage(roll, (), None, {**facts, "damage": damage})
        sums.charge(5000 + 2 * len(rolled) ** 2)
        return rolled

    branches = []
    for worth, weight in first.items():
        triggers = pools.count_in(worth, pools.TRIGGER)
        count = triggers if roll.after else 1
        rest = worth - triggers * pools.TRIGGER
        if roll.instead and count:
            rest = pools.with_total(rest, 0)
        rolled = sums.times(count, second(pools.total_in(worth) if reads_damage else 0))
        branches.append((sums.add(rolled, Die([rest])), weight))
    return sums.mix(branches)


def _scoring(
    roll: DamageRoll, modifiers: Sequence[Modifier], trigger: Formula | None, facts: Facts
) -> Callable[..., int]:
    rows, changes = rows_of(roll.faces), [roll.modifier, *(rule.damage for rule in modifiers)]
    effects = {
        pools.KNOCK_OUT: roll.knock_out,
        pools.BURN_OUT: roll.burn_out,
        pools.BACKFIRE: roll.backfire,
        pools.TRIGGER: trigger,
    }

    def worth(natural: int, first: bool, doubles: bool = False) -> int:
        die = {**facts, "natural": natural, "first": first, "doubles": doubles}
        die["roll"] = die["face"] = modified = math.floor(natural + sum_of(changes, die))
        if rows:
            die["face"] = _look_up(rows, roll.row.whole(die), modified - roll.lowest)
        pierces = (roll.rerolls_pierce and not first) or (roll.pierce and roll.pierce(die))
        score = max(0, roll.score.whole(die, high=_MOST_SCORE))
        check = roll.threshold_check.whole(die, 0, 6) if roll.threshold_check else 0
        return (
            score * (pools.PIERCING if pierces else pools.DAMAGE)
            + sum(unit for unit, test in effects.items() if test and test(die))
            + pools.check_on(check)
        )

    return worth


def damage_dice(
    roll: DamageRoll, modifiers: Sequence[Modifier], trigger: Formula | None, facts: Facts
) -> Roll:
    """Of a roll in which each die is scored by itself."""
    count = _count(roll, modifiers, facts)
    return _pool(roll, count, _scoring(roll, modifiers, trigger, facts), facts)


def _count(roll: DamageRoll, modifiers: Sequence[Modifier], facts: Facts) -> int:
    count = how_many(roll.dice, facts)
    if count:
        count = max(0, math.floor(count + sum_of([rule.dice for rule in modifiers], facts)))
        if count > pools.MOST_DICE:
            raise pools.TooLargeError
    return count


def _damage(
    roll: DamageRoll, modifiers: Sequence[Modifier], trigger: Formula | None, facts: Facts
) -> Die[int]:
    count = _count(roll, modifiers, facts)
    if not roll.add_up or not count:
        return pools.total_of(damage_dice(roll, modifiers, trigger, facts))
    worth = _scoring(roll, modifiers, trigger, facts)
    totals = _totals(roll, count, "doubles" in names_read(roll, trigger), facts)
    worths = [worth(total, True, doubles) for total, doubles in totals]
    return Die(worths, times=list(totals.values()))
