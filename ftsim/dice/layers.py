"""A shot at armour in layers, as a tree of small rolls. Each re-roll that pierces lands deeper."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache

from attrs import evolve
from icepool import Die

from ftsim.dice import pools, rolls
from ftsim.dice.outcome import Branch, Step
from ftsim.dice.pools import Roll
from ftsim.model.reading.formula import Facts
from ftsim.model.rules.rule_set import Modifier
from ftsim.model.rules.weapons import Attack

_REST = pools.TRIGGER
"""No trigger is left once a hit has been worked out, so its place is free."""
_CERTAIN = Fraction(1)


def has_depth(attack: Attack) -> bool:
    """Whether inner layers take any of its damage but what the outer one cannot hold."""
    pierces = any(roll and roll.rerolls_pierce for roll in (attack.hit, attack.damage))
    is_whole = attack.damage is not None and attack.damage.burn_out_dice > 1
    return attack.route != "systems" and not is_whole and (pierces or attack.route != "none")


def steps_of(
    attack: Attack, modifiers: Sequence[Modifier], reads: frozenset[str], facts: Facts
) -> Step:
    """`reads` are the names that its damage does."""
    hit = attack.hit
    if hit and hit.rerolls_pierce:
        blow = _blow(attack, modifiers, facts)
        dice = rolls.hit_dice(hit, facts["bonus"] + hit.modifier(facts), facts)
        once = _chains(dice, lambda worth: Branch(_CERTAIN, then=(blow,) * pools.total_in(worth)))
    else:
        ways = rolls.ways_to_hit(hit, facts["bonus"], reads, facts)
        once = Step(tuple(_way(attack, modifiers, *each, facts) for each in ways.items()))
    return Step((Branch(_CERTAIN, then=(once,) * rolls.how_many(attack.attacks, facts)),))


def _way(
    attack: Attack, modifiers: Sequence[Modifier], way: rolls.Way, chance: Fraction, facts: Facts
) -> Branch:
    blows = (_blow(attack, modifiers, {**facts, **way.facts}),) * way.hits if way.hits else ()
    return Branch(chance, pools.outcome_of(pools.BURN_OUT * way.burn_out, 1), then=blows)


def _blow(attack: Attack, modifiers: Sequence[Modifier], facts: Facts) -> Step:
    roll = attack.damage
    assert roll is not None
    changes = (attack.second_roll, attack.per_hit, *(rule.per_hit for rule in modifiers))
    is_totalled = any((roll.best, roll.worst, *changes))
    if is_totalled or not roll.rerolls_pierce or not attack.armour.says("damage"):
        return _leaves(rolls.one_hit(attack, modifiers, facts, _REST))
    dice = rolls.damage_dice(evolve(roll, rerolls_pierce=False), modifiers, None, facts)
    return _chains(dice, lambda worth: Branch(_CERTAIN, pools.outcome_of(worth, 1)))


def _leaves(die: Die[int]) -> Step:
    branches = []
    for worth, chance in pools.chances_of(die).items():
        rest = pools.count_in(worth, _REST)
        branches.append(Branch(chance, pools.outcome_of(worth - rest * _REST, 1), rest))
    return Step(tuple(branches))


def _chains(roll: Roll, branch_for: Callable[[int], Branch]) -> Step:
    """Each die, and after a face that earns one its re-roll, a layer deeper."""
    later: tuple[Step, ...] = ()
    evenly = (1,) * len(roll.first)
    for faces, weights in [(roll.again, evenly)] * pools.depth_of(roll) + [
        (roll.first, roll.weights)
    ]:
        branches = (
            branch_for(worth)._replace(
                chance=Fraction(weight, sum(weights)), deeper=later * (face in roll.reroll_on)
            )
            for face, (worth, weight) in enumerate(zip(faces, weights, strict=True), start=1)
        )
        later = (Step(tuple(branches)),)
    return Step((Branch(_CERTAIN, then=later * roll.dice),))


def mean_by_depth(step: Step, route: str, layers: int) -> list[Fraction]:
    """On each layer from the outermost, if none runs out, and last on the hull."""

    @cache
    def means(step: Step, depth: int) -> list[Fraction]:
        totals = [Fraction(0)] * (layers + 1)
        for branch in step.branches:
            own = [Fraction(0)] * (layers + 1)
            share, rest = branch.outcome.armour, branch.rest
            own[depth] += share
            for at in range(depth + 1, layers) if route != "none" else ():
                stopped = min(rest, share) if route == "each" else rest
                own[at], rest = own[at] + stopped, rest - stopped
            own[layers] += rest + branch.outcome.hull
            follows = [means(each, depth) for each in branch.then]
            follows += [means(each, min(layers, depth + 1)) for each in branch.deeper]
            totals = [
                total + branch.chance * sum(parts)
                for total, *parts in zip(totals, own, *follows, strict=True)
            ]
        return totals

    return means(step, 0)
