"""A weapon's attack, with the rule set's modifiers, as a table for any range, firer and target."""

import math
from bisect import bisect_left
from collections import defaultdict
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from icepool import Die

from ftsim.dice import pools
from ftsim.dice.outcome import MOST_VOLLEY, NO_SHOT, Outcome, Table
from ftsim.dice.pools import Roll
from ftsim.model.bands import band_edges
from ftsim.model.formula import Facts, Formula, Number
from ftsim.model.rules import Modifier
from ftsim.model.schema import formulas_in
from ftsim.model.weapons import SHOT_FACTS, Attack, DamageRoll, Dice, HitRoll

_MOST_SCORE = 10_000
_UNLIMITED = 10**6


class _Hit(NamedTuple):
    """One way that the roll to hit can succeed."""

    chance: Fraction
    hits: int
    rolls: tuple[Roll, ...]
    stoppable: tuple[tuple[int, int], ...]
    """For each amount of damage, how much of it armour may stop."""


class Gun:
    """`facts` are those that no shot changes: the switches and the weapon's class."""

    def __init__(self, attack: Attack, modifiers: tuple[Modifier, ...], facts: Facts) -> None:
        assert attack.damage is not None
        self.attack, self.facts = attack, facts
        self.rolls = (attack.damage, *filter(None, [attack.second_roll]))
        self.edges = band_edges(attack, facts)
        self.to_hit = [rule.hit for rule in modifiers if rule.hit]
        self.to_damage = [rule.damage for rule in modifiers if rule.damage]
        self.volleys = list(filter(None, [attack.volley, *(rule.volley for rule in modifiers)]))
        parts = dict(enumerate((attack.hit, *self.rolls)))
        formulas = [formula for formula, _ in formulas_in(parts)]
        formulas += filter(None, [attack.armour, attack.volley_armour])
        formulas += [*self.to_hit, *self.to_damage, *self.volleys]
        names = frozenset[str]().union(*(formula.names for formula in formulas))
        self.reads = tuple(sorted(names.intersection(SHOT_FACTS) - {"class"}))
        """The facts of a shot that can change its table."""
        self._reads_margin = "margin" in names
        self._tables: dict[tuple[Number, ...], Table] = {}
        self._volley_tables: dict[tuple[Number, ...], tuple[tuple[int, ...], ...]] = {}

    @property
    def reach(self) -> Number:
        return self.edges[-1]

    def table(self, distance: Number, units: Facts) -> Table:
        """`units` holds the firer's and the target's facts."""
        if distance > self.reach:
            return NO_SHOT
        # Between two whole numbers a formula sees the half, which keeps tables finite while every
        # comparison with a whole number stays exact.
        halves = math.floor(distance) + math.ceil(distance)
        facts = {**self.facts, **units, "range": Fraction(halves, 2)}
        facts["band"] = bisect_left(self.edges, distance) + 1
        key = tuple(facts[name] for name in self.reads)
        if key not in self._tables:
            try:
                hits = tuple(self._hits(facts))
                table = _table(hits, self.rolls[0].burn_out_dice, self.attack.hit is not None)
            except pools.TooLargeError:
                raise self.attack.place.error(
                    "its dice have too many results to list. Use fewer dice, sides or re-rolls."
                ) from None
            if table.hit and (self.volleys or self.attack.volley_armour):
                table = Table(table.hit, table.chances, *self._volley(facts))
            self._tables[key] = table
        return self._tables[key]

    def _hits(self, facts: dict[str, Number]) -> list[_Hit]:
        ways: dict[tuple[int, Number], Fraction] = defaultdict(Fraction)
        for hits, margin, chance in self._ways_to_hit(self.attack.hit, facts):
            if hits and chance:
                ways[hits, margin if self._reads_margin else 0] += chance
        found = []
        for (hits, margin), chance in ways.items():
            rolls = tuple(self._damage(roll, facts | {"margin": margin}) for roll in self.rolls)
            stoppable = tuple(
                (damage, max(0, min(damage, self.attack.armour.whole(facts | {"damage": damage}))))
                for damage in _amounts(rolls)
            )
            found.append(_Hit(chance, hits, rolls, stoppable))
        return found

    def _ways_to_hit(
        self, roll: HitRoll | None, facts: Facts
    ) -> list[tuple[int, Number, Fraction]]:
        """Each result as its number of hits, its margin and its chance."""
        if roll is None:
            return [(1, 0, Fraction(1))]
        bonus = sum(modifier(facts) for modifier in (roll.modifier, *self.to_hit))
        if roll.percent:
            return [(1, 0, Fraction(max(0, min(100, roll.percent(facts) + bonus)), 100))]
        faces = tuple(range(1, roll.sides + 1))
        chances = pools.chances_of(pools.total_of(_roll(roll, roll.dice, faces, faces, facts)))
        if roll.need:
            need = roll.need(facts) - bonus
            return [(total >= need, total - need, chance) for total, chance in chances.items()]
        return [
            (roll.hits[max(1, min(roll.sides, math.floor(total + bonus))) - 1], 0, chance)
            for total, chance in chances.items()
        ]

    def _damage(self, roll: DamageRoll, facts: dict[str, Number]) -> Roll:
        faces = range(1, roll.sides + 1)
        first, again = (
            tuple(self._worth(roll, facts | {"first": is_first, "natural": n}) for n in faces)
            if is_first or roll.reroll_on
            else ()
            for is_first in (True, False)
        )
        return _roll(roll, roll.dice, first, again, facts)

    def _worth(self, roll: DamageRoll, facts: dict[str, Number]) -> int:
        modifiers = [roll.modifier, *(self.to_damage if roll is self.attack.damage else ())]
        modified = math.floor(facts["natural"] + sum(modifier(facts) for modifier in modifiers))
        facts["roll"] = facts["face"] = modified
        if rows := roll.rows:
            row = rows[max(0, min(len(rows) - 1, roll.row.whole(facts)))]
            facts["face"] = row[max(0, min(len(row) - 1, modified - roll.lowest))]
        pierces = roll.rerolls_pierce and not facts["first"]
        score = max(0, roll.score.whole(facts, high=_MOST_SCORE))
        worth: int = (
            score * (pools.PIERCING if pierces else pools.DAMAGE)
            + bool(roll.knock_out(facts)) * pools.KNOCK_OUT
            + bool(roll.burn_out(facts)) * pools.BURN_OUT
            + bool(roll.backfire(facts)) * pools.BACKFIRE
            + pools.check_on(roll.threshold_check.whole(facts, 0, 6))
        )
        return worth

    def _volley(self, facts: dict[str, Number]) -> tuple[tuple[int, ...], ...]:
        share = self.attack.volley_armour
        read = frozenset[str]().union(*(f.names for f in filter(None, [*self.volleys, share])))
        key = tuple(facts[name] for name in self.reads if name in read)
        if key not in self._volley_tables:
            totals = list(range(MOST_VOLLEY + 1))
            for rule in self.volleys:
                # A volley that did nothing stays nothing: a bonus is no reward for missing.
                totals = [n and max(0, rule.whole(facts | {"total": n})) for n in totals]
            totals = [min(total, MOST_VOLLEY) for total in totals]
            stoppable = [
                max(0, min(total, share.whole(facts | {"damage": total}))) if share else total
                for total in range(MOST_VOLLEY + 1)
            ]
            self._volley_tables[key] = tuple(totals), tuple(stoppable)
        return self._volley_tables[key]


def _roll(
    roll: Dice, count: Formula, first: tuple[int, ...], again: tuple[int, ...], facts: Facts
) -> Roll:
    number = max(0, count.whole(facts, high=pools.MOST_DICE))
    best = roll.best.whole(facts, 1) if roll.best else number
    rerolls = roll.rerolls.whole(facts, 0) if roll.rerolls else _UNLIMITED
    return Roll(number, best, first, again, roll.reroll_on, rerolls)


@lru_cache(maxsize=4096)
def _one_hit(rolls: tuple[Roll, ...]) -> Die[int]:
    total: Die[int] = Die([0])
    for roll in rolls:
        total = pools.add(total, pools.total_of(roll))
    return total


@lru_cache(maxsize=4096)
def _amounts(rolls: tuple[Roll, ...]) -> list[int]:
    return sorted({pools.damage_in(worth) for worth in _one_hit(rolls).outcomes()})


@lru_cache(maxsize=4096)
def _outcomes(
    hits: int, rolls: tuple[Roll, ...], stoppable: tuple[tuple[int, int], ...], burn_out_dice: int
) -> dict[Outcome, Fraction]:
    passed = {
        damage: (damage - share) * (pools.PIERCING - pools.DAMAGE) for damage, share in stoppable
    }
    routed = _one_hit(rolls).map(lambda worth: worth + passed[pools.damage_in(worth)])
    ways: dict[Outcome, int] = defaultdict(int)
    for worth, quantity in pools.times(hits, routed).items():
        ways[pools.outcome_of(worth, burn_out_dice)] += quantity
    total = sum(ways.values())
    return {outcome: Fraction(quantity, total) for outcome, quantity in ways.items()}


@lru_cache(maxsize=4096)
def _table(ways_to_hit: tuple[_Hit, ...], burn_out_dice: int, rolls_to_hit: bool) -> Table:
    chances: dict[Outcome, Fraction] = defaultdict(Fraction)
    for way in ways_to_hit:
        for outcome, chance in _outcomes(*way[1:], burn_out_dice).items():
            chances[outcome] += way.chance * chance
    hit = sum((way.chance for way in ways_to_hit), Fraction(0))
    if hit < 1:
        chances[Outcome()] += 1 - hit
    if not rolls_to_hit:
        hit = sum((chance for outcome, chance in chances.items() if outcome.harms), Fraction(0))
    ordered = sorted(chances.items(), key=lambda entry: (entry[0].damage, entry[0]))
    return Table(hit, tuple(ordered)) if hit else NO_SHOT
