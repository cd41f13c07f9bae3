"""A plain ship for `odds`, `check` and `list` to try a weapon from, or at."""

import math
from collections.abc import Mapping

from attrs import evolve

from ftsim.dice.armoury import Arm
from ftsim.dice.states import States, with_effects
from ftsim.dice.unit import Unit
from ftsim.errors import InputError
from ftsim.model.reading.formula import Number
from ftsim.model.rules.facts import spelt
from ftsim.model.rules.gauges import Order
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.scenario.written import Tech
from ftsim.model.ships.design import Design, Fitting
from ftsim.model.ships.mounts import is_sized, mount_of
from ftsim.model.ships.pricing import mount_facts
from ftsim.model.ships.shipyard import Build, build, design_facts

USUAL = Design(mass=50, thrust=4)
USUAL_SPEED = 12


def sample_ship(
    rules: RuleSet,
    arm: Arm | None = None,
    design: Design = USUAL,
    facts: Mapping[str, Number] = frozendict(),
    tech: Tech = Tech(),  # noqa: B008 (it is frozen)
) -> Unit:
    """Fresh and under way, but for `facts`. Its weapon fires all that it can, from full gauges."""
    if arm and not rules.weapons[arm.weapon].is_mounted:
        return Unit(tech=tech).noting(facts)
    systems = (_fitting(rules, arm),) if arm else ()
    built = build("", evolve(_with_hull(design, rules), systems=systems), rules)
    _check_gauges(built, facts)
    full = {
        f".{spelt(gauge.name)}": gauge.most
        for gauge in built.gauges
        if arm and gauge.mount == 0
        if not isinstance(gauge.rule, Order) or gauge.rule.at == "firing"
    }
    states = States(built, rules, tech, 1)
    unit = states.plain({"speed": USUAL_SPEED, **full, **facts}, 0 if arm else None)
    return with_effects(unit, rules, rules.effects.values())


def _check_gauges(built: Build, facts: Mapping[str, Number]) -> None:
    """A ship's own gauge whose limit is a formula may go higher on a real ship than on this one."""
    for gauge in built.gauges:
        name = spelt(gauge.name)
        given = facts.get(name if gauge.mount is None else f".{name}", 0)
        if given > gauge.most and (gauge.mount is not None or not gauge.rule.most.names):
            raise InputError(f"--given: {name} goes up to {gauge.most} here. Give that or less.")


def usual_price(
    rules: RuleSet, arm: Arm, ship: Design, arcs: int | None = None
) -> tuple[float, int]:
    """The mass and points of one mount, with its usual arcs or with this many."""
    rule = rules.weapons[arm.weapon]
    if not rule.is_mounted:
        return 0, 0
    mount = mount_of(evolve(_fitting(rules, arm), arcs=rules.arcs[:arcs] if arcs else None), rules)
    facts = mount_facts(mount, design_facts(_with_hull(ship, rules), rules), rules)
    return float(facts["mass"]), math.ceil(rule.points(facts))


def _with_hull(design: Design, rules: RuleSet) -> Design:
    """Where a design states its hull boxes, it gets the books' average."""
    return evolve(
        design, hull=math.ceil(design.mass * 3 / 10) if rules.designs_state_hull else None
    )


def _fitting(rules: RuleSet, arm: Arm) -> Fitting:
    rule = rules.weapons[arm.weapon]
    class_, size = arm.class_ if rule.classes else None, 1 if is_sized(rule) else None
    return Fitting(type=arm.weapon, class_=class_, setting=arm.setting or None, size=size)
