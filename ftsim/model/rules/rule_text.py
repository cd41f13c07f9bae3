"""A resolved rule set written out as one rule file, and how two differ."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ftsim.model.reading.files import Raw
from ftsim.model.reading.schema import names_read, unstructure
from ftsim.model.reading.settings import toml_key, toml_text
from ftsim.model.rules.rule_set import RuleSet

_BY_NAME = ("weapons", "systems", "modifiers", "designs")
"""Sections in which each entry has a heading of its own."""


class Difference(NamedTuple):
    """A key that one side lacks is None there."""

    key: str
    first: Any
    second: Any


def resolved(rules: RuleSet) -> Raw:
    """Every key, but a weapon's or a system's only where it is not the default."""
    raw: Raw = unstructure(rules, defaults=True)
    raw |= {key: section for key, section in rules.as_written.items() if key in _BY_NAME}
    # A switch that only chose a [when] section has done its work, and would do nothing here.
    read = names_read(rules)
    switches = _switches(rules).items()
    raw["switches"] = {name: value for name, value in switches if name in read}
    return raw


def _switches(rules: RuleSet) -> Raw:
    """Spelt as formulas spell them."""
    return dict(zip(rules.switch_facts, rules.switches.values(), strict=True))


def _key(*path: str) -> str:
    return ".".join(map(toml_key, path))


def _leaves(table: Raw, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from _leaves(value, (*path, key))
        else:
            yield _key(*path, key), value


def as_toml(raw: Raw) -> str:
    """With dotted keys, which are the ones that --set takes, and each table of faces on a line."""
    sections = {"": {key: value for key, value in raw.items() if not isinstance(value, dict)}}
    for key, value in raw.items():
        if key in _BY_NAME and value:
            sections |= {f"[{_key(key, name)}]\n": entry for name, entry in value.items()}
        elif isinstance(value, dict):
            sections[f"[{_key(key)}]\n"] = value
    return "\n".join(
        heading + "".join(f"{key} = {toml_text(value)}\n" for key, value in _leaves(table))
        for heading, table in sections.items()
        if heading or table
    )


def differences(first: RuleSet, second: RuleSet) -> list[Difference]:
    def walk(old: Any, new: Any, path: tuple[str, ...]) -> Iterator[Difference]:
        if isinstance(old, dict) and isinstance(new, dict):
            for key in old | new:
                yield from walk(old.get(key), new.get(key), (*path, key))
        elif toml_text(old) != toml_text(new) and path not in (("name",), ("about",)):
            yield Difference(_key(*path), _brief(first, path, old), _brief(second, path, new))

    old, new = (
        unstructure(rules, defaults=True) | {"switches": _switches(rules)}
        for rules in (first, second)
    )
    return list(walk(old, new, ()))


def _brief(rules: RuleSet, path: tuple[str, ...], value: Any) -> Any:
    """A whole table is shown without its defaults."""
    if not isinstance(value, dict):
        return value
    table = unstructure(rules)
    for key in path:
        table = table.get(key, {})
    return table
