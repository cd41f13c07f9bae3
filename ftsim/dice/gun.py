"""A weapon's attack, with the rule set's modifiers, as a table for any range, firer and target."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from icepool import Die

from ftsim.dice import pools, rolls
from ftsim.dice.outcome import MOST_VOLLEY, NO_SHOT, Outcome, Table
from ftsim.dice.unit import Unit, facts_about
from ftsim.model.reading.formula import Facts, Formula, Number
from ftsim.model.reading.schema import keys_of, names_read
from ftsim.model.rules.bands import band_edges
from ftsim.model.rules.rule_set import Modifier
from ftsim.model.rules.weapons import HIT_FACTS, SHOT_FACTS, Attack

_MOST_RESULTS = 200_000
"""Over all of one gun's tables."""
_MOST_DAMAGE = 10**9
_DICE = tuple(keys_of(Attack))
_VARYING = frozenset([*HIT_FACTS, "bonus"])
type _Spread = tuple[tuple[int, int], ...]
"""A die's worths with their weights, in a form that can be a key."""
type _Branch = tuple[Fraction, int, bool, _Spread]
"""One result of the roll to hit: its chance, its hits, a burn-out, and what each hit does."""


class _Reading:
    """The names that each step of a shot reads. Attacks with the same dice share one."""

    def __init__(self, attack: Attack, modifiers: tuple[Modifier, ...]) -> None:
        bonuses = _bonuses(attack, modifiers)
        self.bonus = names_read(*bonuses)
        self.hit = names_read(attack.hit) | {"bonus"}
        changes = (part for rule in modifiers for part in (rule.dice, rule.damage, rule.per_hit))
        self.damage = names_read(
            attack.damage, attack.second_roll, attack.per_hit, attack.armour, *changes
        )
        self.volley = names_read(*_volley_rules(attack, modifiers), attack.volley_armour)
        self.table = attack.attacks.names | self.hit | self.damage | self.volley
        self.names = self.table | self.bonus
        self.reads = tuple(sorted(self.names.intersection(SHOT_FACTS) - {"class"}))
        self.firer = facts_about("firer", self.names)
        self.by_target = [at for at, bonus in enumerate(bonuses) if _is_by_target(bonus)]
        """The places of the bonuses whose value is all that matters of the facts they read."""
        others = (bonus for bonus in bonuses if not _is_by_target(bonus))
        self.target = tuple(
            map(Formula.of, facts_about("target", self.table | names_read(*others)))
        )


_reading_of = lru_cache(maxsize=1024)(_Reading)


def _bonuses(attack: Attack, modifiers: tuple[Modifier, ...]) -> list[Formula]:
    return [rule.hit for rule in modifiers if attack.hit and rule.hit]


def _volley_rules(attack: Attack, modifiers: tuple[Modifier, ...]) -> list[Formula]:
    return list(filter(None, [attack.volley, *(rule.volley for rule in modifiers)]))


def _is_by_target(bonus: Formula) -> bool:
    about_target = facts_about("target", bonus.names)
    return 0 < len(about_target) == len(bonus.names.intersection(SHOT_FACTS))


class _Stage[T]:
    """One step of a shot, worked out once for each set of the facts that its rules read."""

    def __init__(self, work: Callable[[Facts], T], names: frozenset[str]) -> None:
        self._work, self._keys = work, tuple(names & _VARYING)
        self._known: dict[tuple[Number | None, ...], T] = {}

    def __call__(self, facts: Facts) -> T:
        key = tuple(map(facts.get, self._keys))
        if key not in self._known:
            self._known[key] = self._work(facts)
        return self._known[key]


class Gun:
    """`facts` are those that no shot changes: the switches and the weapon's class."""

    def __init__(self, attack: Attack, modifiers: tuple[Modifier, ...], facts: Facts) -> None:
        self.attack, self.facts = attack, facts
        self._results = 0
        self.edges = band_edges(attack, facts)
        # A weapon's price, arcs and the like make no difference to its dice.
        reading = _reading_of(Attack(**{key: getattr(attack, key) for key in _DICE}), modifiers)
        self.reads, self.firer_reads = reading.reads, reading.firer
        """The facts of a shot that can change its table, and the firer's among them."""
        bonuses = _bonuses(attack, modifiers)
        self.aspects = (*reading.target, *(bonuses[at] for at in reading.by_target))
        """Targets for which these come to the same have the same tables."""
        self.key = (
            reading,
            self.edges,
            *((n, facts[n]) for n in sorted(reading.names & facts.keys())),
        )
        """Guns with the same key have the same tables, whichever rule sets they are from."""
        # Many targets come to the same bonus, and so share all the later work.
        self._bonus = _Stage(lambda shot: rolls.sum_of(bonuses, shot), reading.bonus)
        self._volley_rules = _volley_rules(attack, modifiers)
        self._one_hit = _Stage(
            lambda shot: tuple(rolls.one_hit(attack, modifiers, shot).items()), reading.damage
        )
        self._ways = _Stage(
            lambda shot: rolls.ways_to_hit(attack.hit, shot["bonus"], reading.damage, shot),
            reading.hit,
        )
        self._volley = _Stage(self._volley_tables, reading.volley)
        self._table = _Stage(self._work_out, reading.table)

    @property
    def reach(self) -> Number:
        return self.edges[-1]

    def table(self, distance: Number, firer: Unit, target: Unit) -> Table:
        """The one choice of a table, for the engine, `odds` and `check` alike."""
        if distance > self.reach:
            return NO_SHOT
        # Between two whole numbers a formula sees the half, which keeps tables finite while every
        # comparison with a whole number stays exact.
        whole = math.floor(distance)
        facts = {**self.facts, **firer.facts("firer"), **target.facts("target")}
        facts["band"] = bisect_left(self.edges, distance) + 1
        facts["range"] = whole if whole == distance else Fraction(2 * whole + 1, 2)
        facts["bonus"] = self._bonus(facts)
        return self._table(facts)

    def _work_out(self, facts: Facts) -> Table:
        attack = self.attack
        assert attack.damage is not None
        try:
            branches = tuple(
                (chance, way.hits, way.burn_out, self._blow(way, facts))
                for way, chance in self._ways(facts).items()
            )
            attacks = max(0, attack.attacks.whole(facts, high=pools.MOST_DICE))
            table = _table(branches, attacks, attack.damage.burn_out_dice, attack.hit is not None)
            self._results += len(table.chances)
            if self._results > _MOST_RESULTS:
                raise pools.TooLargeError
        except pools.TooLargeError:
            raise attack.place.error(
                "its dice have too many results to list. Use fewer dice, sides or re-rolls."
            ) from None
        if table.chances[-1][0].damage > _MOST_DAMAGE:
            raise attack.place.error(
                f"can do more than {_MOST_DAMAGE:,} damage with one shot. Make it smaller."
            )
        if table.hit and (self._volley_rules or attack.volley_armour):
            return Table(table.hit, table.chances, *self._volley(facts))
        return table

    def _blow(self, way: rolls.Way, facts: Facts) -> _Spread:
        if not way.hits:
            return ((0, 1),)
        throw = {"margin": way.margin, "hit_roll": way.natural, "hit_doubles": way.doubles}
        return self._one_hit({**facts, **throw})

    def _volley_tables(self, facts: Facts) -> tuple[tuple[int, ...], tuple[int, ...]]:
        share, totals = self.attack.volley_armour, range(MOST_VOLLEY + 1)
        counted = (rolls.modified_total(total, self._volley_rules, facts) for total in totals)
        stoppable = (rolls.stopped_of(total, share, facts) if share else total for total in totals)
        return tuple(min(total, MOST_VOLLEY) for total in counted), tuple(stoppable)


@lru_cache(maxsize=4096)
def _table(
    branches: tuple[_Branch, ...], attacks: int, burn_out_dice: int, rolls_to_hit: bool
) -> Table:
    sums, blows = pools.Sums(), {spread: _die(spread) for *_, spread in branches}
    results = []
    for chance, hits, burn_out, spread in branches:
        result = sums.times(hits, blows[spread])
        results.append((result + pools.BURN_OUT * burn_out_dice if burn_out else result, chance))
    shot = sums.times(attacks, sums.mix(results) if len(results) > 1 else results[0][0])
    weights: dict[Outcome, int] = defaultdict(int)
    for worth, weight in shot.items():
        weights[pools.outcome_of(worth, burn_out_dice)] += weight
    if rolls_to_hit:
        hit = 1 - Fraction(sum(chance for chance, hits, *_ in branches if not hits)) ** attacks
    else:
        harmful = sum(weight for outcome, weight in weights.items() if outcome.harms)
        hit = Fraction(harmful, shot.denominator())
    ordered = sorted(weights, key=lambda outcome: (outcome.damage, outcome))
    chances = tuple((each, Fraction(weights[each], shot.denominator())) for each in ordered)
    return Table(hit, chances) if hit else NO_SHOT


@lru_cache(maxsize=1024)
def _die(spread: _Spread) -> Die[int]:
    return Die(dict(spread))
