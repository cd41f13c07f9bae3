"""The facts that `odds --given` states: reading them, and sharing them between firer and target."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ftsim.model.reading.formula import Number
from ftsim.model.reading.names import plain
from ftsim.model.rules.facts import spelt
from ftsim.model.rules.rule_set import RuleSet


def facts_in(given: Mapping[str, int] | Sequence[str]) -> dict[str, Any]:
    """With each name spelt as a formula spells it."""
    if isinstance(given, Mapping):
        return {spelt(plain(name)): value for name, value in given.items()}
    pairs = (text.partition("=") for text in ([given] if isinstance(given, str) else given))
    found: dict[str, Any] = {}
    for name, has_value, value in pairs:
        number = {"true": "1", "false": "0"}.get(plain(value), value.strip()) if has_value else "1"
        found[spelt(plain(name))] = int(number) if re.fullmatch("[0-9]{1,9}", number) else value
    return found


def facts_about(role: str, given: Mapping[str, int], rules: RuleSet) -> dict[str, Number]:
    """As a Unit keeps them. The turn and the angles go with the target, and start dead ahead."""
    shared = rules.angles | {"turn"}
    own = {name: value for name, value in given.items() if name not in shared}
    facts: dict[str, Number] = {
        name.removeprefix(f"{role}.") if "." in name else f".{name}": value
        for name, value in own.items()
        if name.startswith(f"{role}.") or (role == "firer" and "." not in name)
    }
    if role == "target":
        for end in ("firer", "target"):
            arcs = [f"{end}.{spelt(arc)}" for arc in rules.arcs]
            facts[arcs[0]] = not any(map(given.get, arcs))
        facts |= {name: value for name, value in given.items() if name in shared}
    return facts
