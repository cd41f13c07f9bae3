"""The gauges and orders that a design comes to, with their limits and costs worked out."""

from collections import defaultdict
from collections.abc import Iterator

from attrs import frozen

from ftsim.model.reading.formula import Facts
from ftsim.model.rules.facts import DESIGN_FACTS, spelt
from ftsim.model.rules.gauges import MOST_IN_A_GAUGE, MOST_IN_AN_ORDER, Gauge, Order, Remembering
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.ships.mounts import Mount
from ftsim.model.ships.pricing import mount_facts

_NO_MOUNT = {"class": 1, "size": 0, "arcs": 0, "adjacent": 1, "fore": 0, "aft": 0}


@frozen
class FittedGauge:
    name: str
    mount: int | None
    """Its place among the design's mounts, or None if it is the ship's."""
    rule: Gauge | Order
    start: int
    least: int
    most: int
    costs: frozendict[str, tuple[int, ...]] = frozendict()
    """By what pays, and then by the amount ordered."""


def gauges_of(mounts: tuple[Mount, ...], ship: Facts, rules: RuleSet) -> tuple[FittedGauge, ...]:
    """`ship` holds the design's facts and its counts. An order with no choice is left out."""
    found: list[FittedGauge] = []
    if rules.remembers:
        found += _fitted(rules, None, as_built(None, ship, rules))
    for at, mount in enumerate(mounts):
        if mount.rule.remembers:
            found += _fitted(mount.rule, at, as_built(mount, ship, rules))
    return tuple(found)


def as_built(mount: Mount | None, ship: Facts, rules: RuleSet) -> Facts:
    """What the formulas of a mount, or of the ship itself, can read before the battle."""
    if mount:
        return mount_facts(mount, ship, rules)
    return {**ship, **{f"ship.{name}": ship[name] for name in DESIGN_FACTS}, **_NO_MOUNT}


def _fitted(holder: Remembering, mount: int | None, known: Facts) -> Iterator[FittedGauge]:
    facts = defaultdict(int, known)
    for name, gauge in holder.gauges.items():
        most = gauge.most.whole(facts, 0, MOST_IN_A_GAUGE)
        yield FittedGauge(name, mount, gauge, gauge.start.whole(facts, 0, most), 0, most)
    for name, order in holder.orders.items():
        most, is_for_firing = order.most.whole(facts, 0, MOST_IN_AN_ORDER), order.at == "firing"
        least = order.least.whole(facts, is_for_firing, most) if order.least else is_for_firing
        costs = {
            payer: tuple(
                cost.whole(facts | {spelt(name): amount}, -MOST_IN_A_GAUGE) * (amount >= least)
                for amount in range(most + 1)
            )
            for payer, cost in order.costs.items()
        }
        if most or is_for_firing:
            yield FittedGauge(name, mount, order, int(least), int(least), most, frozendict(costs))
