"""Telling a change that touches nothing in a battle from one that takes effect."""

from collections.abc import Collection
from pathlib import PurePath
from typing import Any

from attrs import astuple, evolve

from ftsim.model.reading.names import find, plain
from ftsim.model.reading.schema import names_read
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.scenario.changes import Change
from ftsim.model.scenario.setup import Setup
from ftsim.model.scenario.written import Event, Side, Squadron


def dice_in_play(rules: RuleSet, weapons: Collection[str], *others: Any) -> tuple[Any, ...]:
    """These weapons and other rules, with the modifiers and switches that bear on them."""
    labels = set[str]().union(*map(rules.labels, weapons))
    guns = {name: weapon for name, weapon in rules.weapons.items() if name in weapons}
    modifiers = {name: rule for name, rule in rules.modifiers.items() if labels & {*rule.weapons}}
    flak = rules.flak if rules.flak and labels & {*rules.flak.weapons} else None
    read = names_read(guns, modifiers, flak, *others)
    switches = {name: value for name, value in rules.switch_facts.items() if name in read}
    return ([*guns.items()], [*modifiers.items()], flak, *others, switches)


def in_play(setup: Setup) -> tuple[Any, ...]:
    """All that can reach a battle or its result. Two setups alike in this play alike."""
    scenario, rules = setup.scenario, setup.rules
    fighters = evolve(rules.fighters, types=frozendict()) if setup.has_fighters else None
    general = (rules.movement, rules.fire, rules.damage, rules.repair, rules.victory, fighters)
    remembered = (
        (rules.reactions, rules.effects, rules.facts, rules.orders) if setup.is_intricate else ()
    )
    on_table = (
        *remembered,
        *({mount.type: mount.rule for mount in setup.mounts if mount.rule.remembers}.values()),
        *dict.fromkeys(mount.rule.check_modifier for mount in setup.mounts),
        rules.core if rules.damage.core_systems else None,
        rules.hazards if setup.terrain else None,
        rules.mines if setup.has_mines else None,
    )
    forces = [
        (
            force.name,
            force.side.goal,
            force.side.goal.holds_until(scenario.turns),
            force.side.tech,
            force.side.score,
            force.mines,
            [astuple(built, recurse=False) for built in force.builds],
            [
                (
                    ship.name,
                    ship.x,
                    ship.y,
                    ship.share,
                    ship.start,
                    _start(ship.squadron),
                    _flying(setup, force.side, ship.squadron),
                )
                for ship in force.ships
            ],
            [(*group, *_flying(setup, force.side, None)) for group in force.fighters],
        )
        for force in setup.forces
    ]
    events = [(e, _flying(setup, setup.ships_in(e)[0].side, e)) for e in scenario.events]
    return (
        (scenario.name, scenario.about, scenario.notes, scenario.turns, scenario.table),
        (rules.arcs, rules.sequence, dice_in_play(rules, setup.weapons, *general, *on_table)),
        (setup.terrain, scenario.entry_speed_limit),
        forces,
        events,
    )


def _start(squadron: Squadron) -> Squadron:
    """Without the keys that tell only through each ship's place and doctrine."""
    placed = evolve(squadron, count=None, budget=None, at=(0, 0), formation="abreast", spacing=0)
    return evolve(placed, course=None, fill=False, doctrine=None, parameters=frozendict())


def _flying(setup: Setup, side: Side, holder: Squadron | Event | None) -> tuple[Any, ...]:
    name = side.doctrine_of(holder)
    layers = setup.scenario.parameters_for(PurePath(name).stem, side, holder)
    return plain(name), {key: value for given, _ in layers for key, value in given.items()}


def why_idle(change: Change, setup: Setup) -> str:
    """In a player's words, for a change that leaves `in_play` as it was."""
    _, section, name, part, *_ = (*change.address, "", "")
    typed = change.path[1] if name else ""
    carried = {mount.type for mount in setup.mounts} | setup.weapons
    if section == "designs" and name and not find(name, (built.name for built in setup.builds)):
        return f"no {typed} takes part"
    if section in ("weapons", "systems") and name and name not in carried:
        return f"no ship carries {typed}"
    if section == "fighters" and not setup.has_fighters:
        return "no fighters take part"
    if section == "core":
        return "core systems are off. Add --set damage.core_systems=true"
    if section == "doctrines" and name:
        return f"no ship is flown by {typed} with those parameters"
    if section == "sides" and part in ("doctrine", "parameters"):
        return "the squadrons have their own"
    return "nothing that takes part depends on it"
