"""A weapon's attack, with the rule set's modifiers, as a table for any range, firer and target."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache

from attrs import evolve
from icepool import Die

from ftsim.dice import layers, pools, rolls
from ftsim.dice.outcome import MOST_VOLLEY, NO_SHOT, Outcome, Table
from ftsim.dice.reading import Reading
from ftsim.dice.rolls import Spread
from ftsim.dice.unit import Unit
from ftsim.model.reading.formula import Facts, Formula, Number, values_of
from ftsim.model.rules.bands import band_edges
from ftsim.model.rules.rolls import DamageRoll
from ftsim.model.rules.rule_set import Modifier
from ftsim.model.rules.weapons import Attack

_MOST_RESULTS = 200_000
"""Over all of one gun's tables."""
_MOST_DAMAGE = 10**9
_TOO_LARGE = "its dice have too many results to list. Use fewer dice, sides or re-rolls."
type _Branch = tuple[Fraction, rolls.Way, Spread]
"""One result of the roll to hit: its chance, what it is, and what each hit does."""


class _Stage[T]:
    """One step of a shot, worked out once for each set of the facts that its rules read."""

    def __init__(self, work: Callable[[Facts], T], names: frozenset[str]) -> None:
        self._work, self._keys = work, names
        self._known: dict[tuple[Number | None, ...], T] = {}

    def __call__(self, facts: Facts) -> T:
        key = tuple(map(facts.get, self._keys))
        if key not in self._known:
            self._known[key] = self._work(facts)
        return self._known[key]


class Gun:
    """`facts` are those that no shot changes: the switches, and the weapon's class and setting."""

    def __init__(
        self,
        attack: Attack,
        modifiers: tuple[Modifier, ...],
        reading: Reading,
        facts: Facts,
        meets_layers: bool,
    ) -> None:
        self.attack, self._modifiers, self.reading, self.facts = attack, modifiers, reading, facts
        self._results, self._meets_layers = 0, meets_layers
        self.edges = band_edges(attack, facts)
        constants = sorted(reading.names & facts.keys())
        self.key = (reading, self.edges, meets_layers, *((n, facts[n]) for n in constants))
        """Guns with the same key have the same tables, whichever rule sets they are from."""
        # Many targets come to the same bonus, and so share all the later work.
        self._bonus = _Stage(lambda shot: rolls.sum_of(reading.bonuses, shot), reading.bonus)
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

    def is_stretched(self, target: Unit) -> bool:
        """Whether any range to this target counts as longer."""
        stretches = self.reading.stretches
        if not stretches:
            return False
        facts = self._facts(Unit(), target)
        known = frozendict({n: facts[n] for f in stretches for n in f.names - {"range"}})
        return _stretches(stretches, known, math.ceil(self.reach))

    def changes_within_bands(self, target: Unit) -> bool:
        tests = (test.names for test in self.reading.tests)
        reads_range = self.reading.of_range or any("range" in names for names in tests)
        return bool(reads_range) or self.is_stretched(target)

    def values_for(self, parts: Iterable[Formula], firer: Unit, target: Unit) -> object:
        return values_of(parts, self._facts(firer, target))

    def table(self, distance: Number, firer: Unit, target: Unit) -> Table:
        return next(self.tables([distance], firer, target))

    def tables(self, distances: Iterable[Number], firer: Unit, target: Unit) -> Iterator[Table]:
        """The one choice of a table, for the engine, `odds` and `check` alike."""
        reading, facts = self.reading, self._facts(firer, target)
        stretches, known = reading.stretches * self.is_stretched(target), dict[object, Table]()
        for distance in distances:
            counted = _counted(stretches, facts, distance)
            facts |= {"band": bisect_left(self.edges, counted) + 1, "range": _as_read(distance)}
            if counted > self.reach or not all(test(facts) for test in reading.tests):
                yield NO_SHOT
                continue
            facts["range"] = _as_read(counted)
            if (key := (facts["band"], values_of(reading.of_range, facts))) not in known:
                facts["bonus"] = self._bonus(facts)
                known[key] = self._table(facts)
            yield known[key]

    def _facts(self, firer: Unit, target: Unit) -> dict[str, Number]:
        reading = self.reading
        return {**self.facts, **firer.facts(reading.firer), **target.facts(reading.target)}

    def _work_out(self, facts: Facts) -> Table:
        attack = self.attack
        assert attack.damage is not None
        try:
            branches = tuple(
                (chance, way, self._blow(way, facts)) for way, chance in self._ways(facts).items()
            )
            attacks = rolls.how_many(attack.attacks, facts)
            table = _table(branches, attacks, attack.damage.burn_out_dice, attack.hit is not None)
            self._results += len(table.chances)
            if self._results > _MOST_RESULTS:
                raise pools.TooLargeError
        except pools.TooLargeError:
            raise attack.place.error(_TOO_LARGE) from None
        if table.chances[-1][0].damage > _MOST_DAMAGE:
            raise attack.place.error(
                f"can do more than {_MOST_DAMAGE:,} damage with one shot. Make it smaller."
            )
        if not table.hit:
            return table
        if self.reading.volley_rules or attack.volley_armour:
            volley, stoppable = self._volley(facts)
            table = evolve(table, volley=volley, volley_armour=stoppable)
        elif self._meets_layers and layers.has_depth(attack):
            steps = layers.steps_of(attack, self._modifiers, self.reading.damage, facts)
            table = evolve(table, steps=steps)
        is_routed = self._meets_layers or attack.route == "systems"
        return evolve(table, route=attack.route) if is_routed else table

    def _blow(self, way: rolls.Way, facts: Facts) -> Spread:
        return self._one_hit({**facts, **way.facts}) if way.lands else ((0, 1),)

    def _volley_tables(self, facts: Facts) -> tuple[tuple[int, ...], tuple[int, ...]]:
        share, totals = self.attack.volley_armour, range(MOST_VOLLEY + 1)
        counted = (rolls.modified_total(n, self.reading.volley_rules, facts) for n in totals)
        stoppable = (rolls.stopped_of(total, share, facts) if share else total for total in totals)
        return tuple(min(total, MOST_VOLLEY) for total in counted), tuple(stoppable)


def table_of(roll: DamageRoll, armour: Formula, facts: Facts) -> Table:
    """Of a roll that is no shot."""
    try:
        spread = tuple(rolls.one_hit(Attack(damage=roll, armour=armour), (), facts).items())
    except pools.TooLargeError:
        raise roll.place.error(_TOO_LARGE) from None
    return _table(((Fraction(1), rolls.Way(1), spread),), 1, 1, False)


def _as_read(distance: Number) -> Number:
    """The half between whole numbers, which keeps tables finite and comparisons with them exact."""
    whole = math.floor(distance)
    return whole if whole == distance else Fraction(2 * whole + 1, 2)


def _counted(stretches: Iterable[Formula], facts: Facts, distance: Number) -> Number:
    for stretch in stretches:
        distance = max(distance, stretch({**facts, "range": distance}))
    return distance


@lru_cache(maxsize=4096)
def _stretches(stretches: tuple[Formula, ...], facts: Facts, reach: int) -> bool:
    return any(_counted(stretches, facts, at) != at for at in range(reach + 1))


@lru_cache(maxsize=4096)
def _table(
    branches: tuple[_Branch, ...], attacks: int, burn_out_dice: int, rolls_to_hit: bool
) -> Table:
    sums, blows = pools.Sums(), {spread: _die(spread) for *_, spread in branches}
    results = []
    for chance, way, spread in branches:
        result = sums.times(way.hits, blows[spread])
        if way.piercing:
            pierced = ((sums.times(n, _piercing(spread)), weight) for n, weight in way.piercing)
            result = sums.add(result, sums.mix(pierced))
        result = result + pools.BURN_OUT * burn_out_dice if way.burn_out else result
        results.append((result, chance))
    shot = sums.times(attacks, sums.mix(results) if len(results) > 1 else results[0][0])
    weights: dict[Outcome, int] = defaultdict(int)
    for worth, weight in shot.items():
        weights[pools.outcome_of(worth, burn_out_dice)] += weight
    if rolls_to_hit:
        hit = 1 - Fraction(sum(chance for chance, way, _ in branches if not way.lands)) ** attacks
    else:
        harmful = sum(weight for outcome, weight in weights.items() if outcome.harms)
        hit = Fraction(harmful, shot.denominator())
    ordered = sorted(weights, key=lambda outcome: (outcome.damage, outcome))
    chances = tuple((each, Fraction(weights[each], shot.denominator())) for each in ordered)
    return Table(hit, chances) if hit else NO_SHOT


@lru_cache(maxsize=1024)
def _die(spread: Spread) -> Die[int]:
    return Die(dict(spread))


@lru_cache(maxsize=1024)
def _piercing(spread: Spread) -> Die[int]:
    """The same, with all its damage going past armour."""
    shift = pools.PIERCING - pools.DAMAGE
    return _die(spread).map(lambda worth: worth + pools.count_in(worth, pools.DAMAGE) * shift)
