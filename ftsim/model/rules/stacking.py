"""Stacking rule files into one rule set: `extends`, `+`, sections, `like` and settings."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import cache, lru_cache
from itertools import compress
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from ftsim.errors import InputError
from ftsim.model.reading.files import (
    DATA,
    Raw,
    as_seen_from,
    bare_name,
    files_in,
    is_file,
    locate,
    read_toml,
    stand_in_note,
)
from ftsim.model.reading.names import find, plain, suggest
from ftsim.model.reading.place import KeyPath, Origins, Place, plain_path
from ftsim.model.reading.schema import checked_table, keys_of, structure
from ftsim.model.reading.settings import MOST_DEPTH, Setting, get, parse_path, write
from ftsim.model.rules.rule_checks import check_limits, check_rules
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.rules.weapons import Attack, Weapon

MOST_FILES = 50
_NOT_RULES = ("extends", "groups", "under", "when")
_ATTACK_KEYS = frozenset(map(plain, keys_of(Attack)))
_DISPLACES = {
    "bands": {"band", "range"},
    "fires-like": _ATTACK_KEYS,
    "like": {"fires-like", *map(plain, keys_of(Weapon))},
}
"""Keys that make others, inherited from below, beside the point."""


@frozen
class Layer:
    """One rule file."""

    path: Path
    raw: Raw
    in_full: Raw | None = None
    """As it was written, if a rule group has been left out."""

    @property
    def whole(self) -> bool:
        return self.in_full is None

    @property
    def is_shipped(self) -> bool:
        return self.path.is_relative_to(DATA)

    @property
    def place(self) -> Place:
        return Place(self.path.name if self.is_shipped else str(self.path))

    @property
    def groups(self) -> dict[str, tuple[str, ...]]:
        """The file's rule groups, each with the keys that make it up."""
        raw = get(self.raw, "groups", {})
        return structure(raw, dict[str, tuple[str, ...]], self.place / "groups")


@cache
def shipped_rules() -> dict[str, Path]:
    return files_in(DATA / "rules")


def editions() -> list[str]:
    return sorted(path.name for path in (DATA / "designs").iterdir() if path.is_dir())


def load_rules(
    spec: str, settings: Sequence[Setting] = (), base: Sequence[Layer] = (), beside: Path = Path()
) -> RuleSet:
    """The rule set that `spec` names. If that is only overlays, they go on top of `base`."""
    layers = layers_of(spec, beside)
    name = name_of(spec, beside)
    if edition_of(layers) is None:
        if not base:
            raise InputError(
                f'"{spec}" only changes another rule set. Write ft2+{spec}, or give its file a '
                'line such as extends = "ft2".'
            )
        layers, name = [*base, *layers], f"{base[-1].path.stem}+{name}"
    # A shipped file is known by its path, and its text is long.
    said = [each.path if each.whole and each.is_shipped else each for each in layers]
    return _resolve(_Stack(name, layers, settings, repr((said, settings))))


def name_of(spec: str, beside: Path = Path()) -> str:
    """What results call the rule set: its files' names, without their folders."""
    return "+".join(bare_name(file) + tail for file, tail in parts_of(spec, beside))


def rules_seen_from(folder: Path, spec: str, beside: Path) -> str:
    """`spec`, whose paths start from `beside`, as it must be written in `folder`."""
    shipped = shipped_rules()
    return "+".join(
        as_seen_from(folder, locate(file, shipped, "rule set", beside), shipped) + tail
        for file, tail in parts_of(spec, beside)
    )


def rule_stand_ins(rules: RuleSet) -> list[str]:
    """A note for each of the user's files that has the name of a shipped one."""
    names = {file: find(Path(file).stem, shipped_rules()) for file in rules.files}
    return [stand_in_note(file, f"rule set {name}") for file, name in names.items() if name]


@frozen
class _Stack:
    name: str
    layers: Sequence[Layer] = field(eq=False)
    settings: Sequence[Setting] = field(eq=False)
    text: str
    """All that the files and settings say, so that a study resolves each rule set only once."""


@lru_cache(maxsize=64)
def _resolve(stack: _Stack) -> RuleSet:
    name, layers, settings = stack.name, stack.layers, stack.settings
    # Sections depend on switches, which a later file or a setting may change.
    opened: Raw = {}
    for _ in range(MOST_DEPTH):
        raw, origins, section_switches = _stack(layers, settings, opened)
        switches, was_opened = get(raw, "switches", {}), opened
        opened = {switch: True for switch in section_switches if get(switches, switch)}
        if opened == was_opened:
            break
    else:
        raise (layers[-1].place / "when").error("sections switch each other on and off. Part them.")
    place = Place(layers[-1].place.file, origins=origins)
    _check_removals(raw, place, origins, layers)
    _expand_likes(raw, place)
    raw[find("name", raw) or "name"] = name
    rules = structure(raw, RuleSet, place)
    check_rules(rules, section_switches | _spare_switches(rules, layers, origins))
    check_limits(rules)
    return evolve(rules, files=tuple(str(layer.path) for layer in layers if not layer.is_shipped))


def _check_removals(raw: Raw, place: Place, origins: Origins, layers: Sequence[Layer]) -> None:
    """To remove a weapon or the like that was never there is a slip."""
    left_out = {key for layer in layers for key in _keys_in(layer.in_full)}
    defined = {path[:2] for path in origins if path[2:] and path[2] != "remove"}
    for section, entries in raw.items():
        for name, entry in entries.items() if isinstance(entries, dict) else ():
            is_removed = isinstance(entry, dict) and get(entry, "remove") is True
            if is_removed and (plain(section), plain(name)) not in defined | left_out:
                known = [other for other in entries if other != name]
                raise (place / section / name).error(
                    f"is not there to remove. {suggest(name, known)} A change for one edition "
                    "alone goes in [under.EDITION]."
                )


def _keys_in(table: Any) -> Iterator[tuple[str, str]]:
    """Each section and name, at any depth, that is not itself a removal."""
    for section, entries in table.items() if isinstance(table, dict) else ():
        yield from _keys_in(entries)
        for name, entry in entries.items() if isinstance(entries, dict) else ():
            if isinstance(entry, dict) and not get(entry, "remove"):
                yield plain(section), plain(name)


def _spare_switches(rules: RuleSet, layers: Sequence[Layer], origins: Origins) -> set[str]:
    """Those whose rule was replaced or left out. Any other that no rule reads is a slip."""
    if not all(layer.whole for layer in layers):
        return set(rules.switches)
    words = {layer.place.file: set(_words_in(layer.raw)) for layer in layers}
    return {
        name
        for name in rules.switches
        if name.replace("-", "_") in words.get(origins.get(("switches", plain(name)), ""), ())
    }


def _words_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from re.findall(r"\w+", value)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _words_in(item)


def parts_of(spec: str, beside: Path = Path()) -> list[tuple[str, str]]:
    """Each file that `spec` names, with the ~groups that follow it.

    A + or a ~ that is in the path of a real file is part of that path.
    """
    pieces, parts = spec.split("+"), []
    if len(pieces) > MOST_FILES:
        raise InputError(f"A rule set may be stacked from at most {MOST_FILES} files.")
    while pieces:
        runs = ((n, "+".join(pieces[:n]).strip()) for n in range(len(pieces), 0, -1))
        readings = [(n, *reading) for n, text in runs for reading in _readings(text)]
        is_real = (is_file(beside / f) or is_file(beside / f"{f}.toml") for _, f, _ in readings)
        taken, file, tail = next(compress(readings, is_real), readings[-1])
        parts.append((file, tail))
        del pieces[:taken]
    return parts


def _readings(text: str) -> list[tuple[str, str]]:
    """As a file and its ~groups, with the fewest groups first."""
    groups = Path(text).name.split("~")[1 : MOST_FILES + 1]
    tails = ("".join(f"~{g}" for g in groups[at:]) for at in range(len(groups), -1, -1))
    return [(text.removesuffix(tail), tail) for tail in tails]


def layers_of(spec: str, beside: Path = Path()) -> list[Layer]:
    """The files behind `spec`, bottom first. `ft3-alt~flak` is ft3-alt without that group."""
    layers: list[Layer] = []
    _gather(spec, beside, layers, ())
    return layers


def _gather(spec: str, beside: Path, layers: list[Layer], chain: tuple[Path, ...]) -> None:
    for name, tail in parts_of(spec, beside):
        part, left_out = name + tail, tail.split("~")[1:]
        try:
            path = locate(name, shipped_rules(), "rule set", beside, chain[-1] if chain else None)
        except InputError as error:
            if chain:
                raise Place(str(chain[-1]), ("extends",)).error(str(error)) from None
            raise
        if any(path.samefile(link) for link in chain):
            circle = " extends ".join(link.name for link in (*chain, path))
            raise Place(str(chain[-1]), ("extends",)).error(f"{circle}. Break the circle.")
        if len(layers) + len(chain) >= MOST_FILES:
            raise InputError(f"{path}: a rule set may be stacked from at most {MOST_FILES} files.")
        if any(path.samefile(layer.path) for layer in layers):
            if left_out:
                raise InputError(f'"{part}" comes after a file that uses all of it. Put it first.')
            continue
        layer = Layer(path, _read_shipped(path) if path.is_relative_to(DATA) else read_toml(path))
        if not layer.raw:
            raise InputError(f"{path}: is empty. For a file to start from, run: ftsim new rules")
        if (parent := get(layer.raw, "extends")) is not None:
            parent = structure(parent, str, layer.place / "extends")
            _gather(parent, path.parent, layers, (*chain, path))
        layers.append(_without(layer, left_out) if left_out else layer)


_read_shipped = cache(read_toml)


def _without(layer: Layer, left_out: list[str]) -> Layer:
    raw, groups, place = deepcopy(layer.raw), layer.groups, layer.place / "groups"
    for group in left_out:
        for key in groups[place.choose(group, groups, "rule group")]:
            path = parse_path(key)
            # Another group that was left out may have taken the key already.
            if not (_delete(raw, path) or _delete(deepcopy(layer.raw), path)):
                raise (place / group).error(f'names "{key}", which this file does not set.')
    return Layer(layer.path, raw, in_full=layer.raw)


def _delete(table: Any, path: KeyPath) -> bool:
    """Whether there was anything to delete. A * in the path stands for every key."""
    found = False
    for key in list(table) if isinstance(table, dict) else ():
        if path[0] == "*" or plain(key) == plain(str(path[0])):
            if len(path) > 1:
                found |= _delete(table[key], path[1:])
            else:
                del table[key]
                found = True
    return found


def edition_of(layers: Sequence[Layer]) -> str | None:
    edition = None
    for layer in layers:
        if (stated := get(layer.raw, "edition")) is not None:
            stated = plain(structure(stated, str, layer.place / "edition"))
            if edition not in (None, stated):
                raise (layer.place / "edition").error(
                    f"{stated} cannot be stacked on {edition}. Choose one edition."
                )
            edition = stated
    return edition


def _stack(
    layers: Sequence[Layer], settings: Sequence[Setting], switches: Any
) -> tuple[Raw, Origins, set[str]]:
    raw: Raw = {}
    origins: Origins = {}
    section_switches: set[str] = set()
    edition = edition_of(layers) or ""
    beneath = {edition, *(layer.path.stem for layer in layers if layer.is_shipped)}
    bases = sorted({edition, *editions(), *shipped_rules()})

    def add(section: Any, place: Place) -> None:
        if len(place.path) > MOST_DEPTH:
            raise place.error("is nested too deeply.")
        table = checked_table(section, place)
        rules = {key: item for key, item in table.items() if plain(key) not in _NOT_RULES}
        merge(raw, rules, Place(place.file), origins)
        for name, inner in checked_table(get(table, "under", {}), place / "under").items():
            if (place / "under" / name).choose(name, bases, "edition or rule set") in beneath:
                add(inner, place / "under" / name)
        for name, inner in checked_table(get(table, "when", {}), place / "when").items():
            known = checked_table(get(raw, "switches", {}), place / "switches")
            section_switches.add(plain((place / "when" / name).choose(name, known, "switch")))
            if get(switches, name):
                add(inner, place / "when" / name)

    for layer in layers:
        add(layer.raw, layer.place)
    for change in settings:
        write(raw, change.path, change.value, Place(change.origin), origins)
    return raw, origins, section_switches


def merge(base: Raw, changes: Raw, place: Place, origins: Origins, marks: bool = True) -> None:
    """Write `changes` into `base`, table by table.

    `replace = true` starts a table afresh and `remove = true` deletes it. With `marks`, they stay
    in the result, so that they also hold against what a weapon inherits through `like`.
    """
    if len(place.path) > MOST_DEPTH:
        raise place.error("is nested too deeply.")
    stem, spelt = plain_path(place.path), {plain(key): key for key in base}
    if stem[:1] == ("weapons",) and len(stem) > 1:
        for written in changes:
            for displaced in spelt.keys() & _DISPLACES.get(plain(written), set()):
                del base[spelt.pop(displaced)]
    for written, value in checked_table(changes, place).items():
        key = spelt.get(plain(written), written)
        origins[*stem, plain(key)] = place.file
        if not isinstance(value, dict):
            if marks or plain(key) not in ("replace", "remove"):
                base[key] = deepcopy(value) if isinstance(value, list) else value
            continue
        marked = {
            plain(mark): structure(setting, bool, place / key / mark)
            for mark, setting in value.items()
            if plain(mark) in ("replace", "remove")
        }
        replace, remove = marked.get("replace"), marked.get("remove")
        old = base.get(key)
        if replace or remove or not isinstance(old, dict) or get(old, "remove"):
            base[key] = {"replace": True} if marks and get(old, "remove") else {}
        if remove and not marks:
            del base[key]
        else:
            merge(base[key], value, place / key, origins, marks)


def _is_removed(name: str, weapon: Any) -> bool:
    return plain(name) == "replace" or get(weapon, "remove") is True


def _expand_likes(raw: Raw, place: Place) -> None:
    """Fill in weapons from those they are `like` or that they fire like, and drop the marks."""
    weapons = checked_table(get(raw, "weapons", {}), place / "weapons")
    done: dict[str, Raw] = {}

    def expand(name: str, chain: tuple[str, ...]) -> Raw:
        here = place / "weapons" / name
        if name in chain or len(chain) > MOST_DEPTH:
            raise here.error(f"{' is like '.join((*chain, name))}. Break the chain.")
        if name in done:
            return done[name]
        own = dict(checked_table(weapons[name], here))

        def model(key: str) -> Raw | None:
            if (found := find(key, own)) is None:
                return None
            other = structure(own.pop(found), str, here / key)
            return deepcopy(expand((here / key).choose(other, weapons, "weapon"), (*chain, name)))

        like, fires_like = model("like") or {}, model("fires_like")
        whole = {key: item for key, item in like.items() if plain(key) != "also-called"}
        if fires_like is not None:
            whole = {key: item for key, item in whole.items() if plain(key) not in _ATTACK_KEYS}
            whole |= {key: item for key, item in fires_like.items() if plain(key) in _ATTACK_KEYS}
        merge(whole, own, here, {}, marks=False)
        done[name] = whole
        return whole

    for name in [name for name, weapon in weapons.items() if _is_removed(name, weapon)]:
        del weapons[name]
    weapons.update({name: expand(name, ()) for name in weapons})
    marked = {key: raw.pop(key) for key in list(raw) if plain(key) != "weapons"}
    merge(raw, marked, place, {}, marks=False)
