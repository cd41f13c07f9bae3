"""The checks on gauges, orders, reactions and effects that involve more than one key."""

import re

from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import names_read
from ftsim.model.rules.facts import DIE_FACTS, MOUNT_FACTS, RECORD_FACTS, UNIT_FACTS, spelt
from ftsim.model.rules.gauges import OF_A_HIT, SHOTS, THRUST, Order, Reaction, Remembering
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.rules.weapon_checks import check_damage, refuse_keys
from ftsim.model.rules.weapons import Equipment, Weapon

_BUILT_IN = {*UNIT_FACTS, *RECORD_FACTS, *DIE_FACTS, *MOUNT_FACTS, *OF_A_HIT, SHOTS}
_BUILT_IN |= {"turn", "setting", "bearing", "roll", "face", "total", "need", "sides", "bonus"}
_OF_A_SHOT = ("pierce", "knock_out", "threshold_check", "backfire", "burn_out", "burn_out_dice")


def check_gauges(rules: RuleSet) -> None:
    items: dict[str, Weapon | Equipment] = {**rules.weapons, **rules.systems}
    labels = sorted(set[str]().union(*map(rules.labels, items)))
    taken = dict.fromkeys(_BUILT_IN, "a built-in name")
    taken |= dict.fromkeys(map(spelt, rules.arcs), "the name of an arc")
    taken |= dict.fromkeys(map(spelt, labels), "the name of a weapon, system or tag")
    taken |= dict.fromkeys(rules.switch_facts, "the name of a switch")
    for key in ("facts", "gauges", "orders"):
        for name in getattr(rules, key):
            _check_name(name, taken, rules.place / key)
            taken[spelt(name)] = f"also in [{key}]"
    for item in items.values():
        if item.remembers:
            _check_item(item, taken)
    weapons = sorted(set[str]().union(*map(rules.labels, rules.weapons)))
    for holder in (rules, *items.values()):
        for gauge in holder.gauges.values():
            for label in gauge.soaks:
                (gauge.place / "soaks").choose(label, weapons, "weapon or tag")
            for arc in gauge.arcs:
                (gauge.place / "arcs").choose(arc, rules.arcs, "arc")
            if not gauge.soaks:
                refuse_keys(gauge, ("arcs",), "without soaks. Remove it")
        for order in holder.orders.values():
            _check_order(order, holder, rules)
        for reaction in holder.reactions.values():
            _check_reaction(reaction, holder, rules)
    bays = (rules.labels(name) for name, system in rules.systems.items() if system.role == "bay")
    silenced = sorted(set(weapons).union(*bays))
    for effect in rules.effects.values():
        if not (effect.thrust or effect.turn or effect.screens or effect.silences):
            raise effect.place.error("does nothing. Give it thrust, turn, screens or silences.")
        for label in effect.silences:
            (effect.place / "silences").choose(label, silenced, "weapon, bay or tag")
    for label in rules.damage.system_hits.systems:
        known = [*labels, "drive", "fire-control", "screen", "ftl"]
        (rules.place / "damage" / "system_hits" / "systems").choose(label, known, "system or tag")


def _check_name(name: str, taken: dict[str, str], place: Place) -> None:
    if not re.fullmatch("[a-z][a-z0-9_]*", spelt(name)):
        raise (place / name).error("is no name that a formula can read. Use a to z, digits and _.")
    if spelt(name) in taken:
        raise (place / name).error(f"is {taken[spelt(name)]}. Rename it.")


def _check_item(item: Weapon | Equipment, taken: dict[str, str]) -> None:
    is_aboard = item.is_mounted if isinstance(item, Weapon) else item.role != "structure"
    if not is_aboard or item.role == "repair-party":
        raise item.place.error(
            "cannot have gauges, orders or reactions, since it is no working system of a ship. "
            "Remove them, or move them to the top of the file, where they are the ship's."
        )
    for name in item.gauges:
        _check_name(name, taken, item.place / "gauges")
    for name in item.orders:
        own = dict.fromkeys(map(spelt, item.gauges), "also a gauge")
        _check_name(name, taken | own, item.place / "orders")
    if sum(order.at == "firing" for order in item.orders.values()) > 1:
        raise (item.place / "orders").error('may have one with at = "firing". Remove the rest.')


def _check_order(order: Order, holder: Remembering, rules: RuleSet) -> None:
    payers = [*holder.gauges, *rules.gauges]
    if order.at == "orders":
        payers.append(THRUST)
    elif not isinstance(holder, Weapon):
        raise (order.place / "at").error("can be firing only in a weapon's orders. Move it there.")
    else:
        refuse_keys(order, ("lasts",), "in an order given on firing. Remove it")
        payers += [SHOTS] * bool(holder.shots)
    for payer in order.costs:
        (order.place / "costs" / payer).choose(payer, payers, "thing to pay with")


def _check_reaction(reaction: Reaction, holder: Remembering, rules: RuleSet) -> None:
    place = reaction.place
    if len(reaction.deeds) != 1:
        raise place.error(
            "needs exactly one of add, take, set, damage, mend and check. Give each its own"
            " reaction."
        )
    if not reaction.at:
        raise (place / "at").error('is empty. Name a moment, as at = "turn-end".')
    if "firing" in reaction.at and isinstance(holder, Equipment):
        raise (place / "at").error(
            "cannot be firing, since a system never fires. Move it to a weapon, or to the top of "
            "the file, where it follows every shot."
        )
    [(key, amount)] = reaction.deeds.items()
    check_damage(amount)
    refuse_keys(amount, _OF_A_SHOT[key == "damage" :], "in a reaction. Remove it")
    if "damage" in names_read(amount):
        raise amount.place.error('cannot read "damage". Write ship.damage, or taken for a hit\'s.')
    if not amount.score.names and amount.score({}) < 0:
        raise (place / key).error(
            "cannot be under 0. To lower a gauge use take, and to restore hull use mend."
        )
    if key != "damage":
        refuse_keys(reaction, ("armour", "radius"), "without damage. Remove it")
    if key in ("damage", "mend", "check"):
        refuse_keys(reaction, ("gauge",), f"with {key}. Remove it")
    elif name := holder.gauge_of(reaction):
        (place / "gauge").choose(name, [*holder.gauges, *rules.gauges], "gauge")
    else:
        raise (place / "gauge").error('is missing. Say which one changes, as gauge = "heat".')
