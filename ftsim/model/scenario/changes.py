"""Every way to change a scenario or its rules without editing a file, as one value.

--set, --vary, --variant, --rules, --doctrine and a study file's keys all become Changes, which
`load_setup` applies once. Two that set the same thing clash, unless one is meant to override.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import permutations
from pathlib import Path
from typing import Any, Literal

from attrs import frozen

from ftsim.errors import InputError
from ftsim.model.reading.names import find, plain
from ftsim.model.reading.place import KeyPath, Place
from ftsim.model.reading.schema import keys_of, kind_at
from ftsim.model.reading.settings import key_text, parse_path, parse_value, value_at, value_text
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.scenario.written import Scenario

type Settings = Mapping[str, Any] | Iterable[str] | None
"""As a caller gives them: {"turns": 12} or ["turns=12"]."""


@frozen
class Change:
    key: str
    """As typed. For --doctrine it is the side, or empty for both. For --rules it is empty."""
    value: Any
    origin: str = "--set"
    """The option or the place in a file that gave it, for errors and notes to name."""
    option: Literal["--set", "--rules", "--doctrine"] = "--set"
    """The option that would make the same change."""
    is_varied: bool = False

    @property
    def path(self) -> KeyPath:
        """Within the scenario, or within the rules if it `is_rule`."""
        if self.option != "--set":
            return ("sides", self.key, "doctrine") if self.option == "--doctrine" else ("rules",)
        path = parse_path(self.key)
        return path[1:] if path[1:] and plain(str(path[0])) == "rules" else path

    @property
    def is_rule(self) -> bool:
        if self.option != "--set":
            return False
        first = str(self.path[0])
        return self.path != parse_path(self.key) or not find(first, keys_of(Scenario))

    @property
    def address(self) -> tuple[str, ...]:
        """The same however the key was spelt. --rules has its own, since it may add an overlay."""
        kind = "rule" if self.is_rule else self.option if self.option == "--rules" else ""
        return (kind, *(plain(str(step)) for step in self.path))

    @property
    def kind(self) -> Any:
        """The type of the value that it sets, if its key is right."""
        return kind_at(RuleSet if self.is_rule else Scenario, self.path)

    @property
    def argument(self) -> str:
        value = value_text(self.value) if self.option == "--set" else str(self.value)
        return f"{self.key}={value}" if self.key else value

    def __str__(self) -> str:
        return f"{self.origin} {self.key if self.is_varied else self.argument}"

    def covers(self, other: Change) -> bool:
        """Whether it sets all that the other does."""
        if self.option == "--doctrine" and not self.key:
            return other.address[1:2] + other.address[3:] == ("sides", "doctrine")
        return other.address[: len(self.address)] == self.address

    def clash_with(self, other: Change) -> InputError:
        what = key_text(*max(self.path, other.path, key=len)).replace("sides..", "sides.*.")
        return InputError(f"{self} and {other} both set {what}. Keep one of them.")


@frozen
class Changes:
    entries: tuple[Change, ...] = ()

    def __iter__(self) -> Iterator[Change]:
        return iter(self.entries)

    def __add__(self, more: Iterable[Change]) -> Changes:
        return Changes((*self, *more))

    def under(self, top: Iterable[Change]) -> Changes:
        """With `top` in place of whatever it covers."""
        top = tuple(top)
        return Changes((*(own for own in self if not any(t.covers(own) for t in top)), *top))

    def without(self, change: Change) -> Changes:
        return Changes(tuple(own for own in self if own is not change))

    def by(self, option: str) -> list[Change]:
        return [change for change in self if change.option == option]

    def in_order(self) -> list[Change]:
        """Each whole before its parts, so that neither is lost. Raises if two clash."""
        addressed = [(change.address, change) for change in self]
        for (address, whole), (longer, part) in permutations(addressed, 2):
            if longer[: len(address)] == address:
                rest = longer[len(address) :]
                if not rest or (whole.is_varied and value_at(whole.value, rest) is not None):
                    raise whole.clash_with(part)
        return sorted(self, key=lambda change: len(change.path))

    def arguments(self) -> list[str]:
        """The options that make the same changes."""
        changes = [*self.by("--rules"), *self.by("--doctrine"), *self.by("--set")]
        return [word for change in changes for word in (change.option, change.argument)]


def split_setting(text: str, place: Place) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise place.error(f'"{text}" needs a value. Write KEY=VALUE, as in turns=12.')
    return key.strip(), value


def setting(key: str, value: Any, origin: str = "--set", is_varied: bool = False) -> Change:
    """A change of one key, which must start with a key of a scenario or of a rule set."""
    try:
        parse_path(key)
    except InputError as error:
        raise Place(origin).error(str(error)) from None
    change = Change(key, value, origin, is_varied=is_varied)
    is_either = change.path == parse_path(key)
    keys = [*(keys_of(Scenario) if is_either else ()), *keys_of(RuleSet)]
    Place(origin).choose(str(change.path[0]), keys, "key")
    return change


def changes_of(
    rules: str | Path | None = None,
    doctrines: Mapping[str, str | Path] | None = None,
    settings: Settings = None,
) -> Changes:
    """From a caller's arguments."""
    if isinstance(settings, Mapping):
        pairs = list(settings.items())
    else:
        texts = [settings] if isinstance(settings, str) else settings or ()
        split = (split_setting(text, Place("--set")) for text in texts)
        pairs = [(key, parse_value(value)) for key, value in split]
    flown = (doctrines or {}).items()
    return Changes(
        (
            *([Change("", str(rules), "--rules", "--rules")] if rules else []),
            *(Change(side, str(name), "--doctrine", "--doctrine") for side, name in flown),
            *(setting(key, value) for key, value in pairs),
        )
    )


def rule_settings(settings: Settings) -> list[Change]:
    """For a command that reads no scenario."""
    changes = changes_of(settings=settings).in_order()
    for change in changes:
        if not (change.is_rule or find(str(change.path[0]), keys_of(RuleSet))):
            raise Place(change.origin, change.path).error(
                "changes a scenario, and none is named. Leave it out."
            )
    return changes
