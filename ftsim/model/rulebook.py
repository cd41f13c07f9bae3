"""Stacking rule files into one rule set: `extends`, `+`, sections, `like` and settings."""

from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from attrs import frozen

from ftsim.errors import InputError
from ftsim.model.files import DATA, Raw, files_in, locate, read_toml
from ftsim.model.names import find, plain
from ftsim.model.place import KeyPath, Origins, Place, plain_path
from ftsim.model.rule_checks import check_rules
from ftsim.model.rules import RuleSet
from ftsim.model.schema import checked_table, keys_of, structure
from ftsim.model.settings import MOST_DEPTH, Setting, apply, get, parse_path
from ftsim.model.weapons import Attack

MOST_FILES = 50
_NOT_RULES = ("extends", "groups", "under", "when")


@frozen
class Layer:
    """One rule file."""

    path: Path
    raw: Raw
    whole: bool = True
    """False once a rule group has been left out."""

    @property
    def place(self) -> Place:
        return Place(self.path.name if self.path.is_relative_to(DATA) else str(self.path))

    @property
    def groups(self) -> dict[str, tuple[str, ...]]:
        """The file's rule groups, each with the keys that make it up."""
        raw = get(self.raw, "groups", {})
        return structure(raw, dict[str, tuple[str, ...]], self.place / "groups")


def shipped_rules() -> dict[str, Path]:
    return files_in(DATA / "rules")


def load_rules(
    spec: str, settings: Sequence[Setting] = (), base: Sequence[Layer] = (), beside: Path = Path()
) -> RuleSet:
    """The rule set that `spec` names. If that is only overlays, they go on top of `base`."""
    layers = layers_of(spec, beside)
    name = "+".join(Path(part).name.removesuffix(".toml") for part in _parts(spec))
    if edition_of(layers) is None:
        if not base:
            raise InputError(
                f'"{spec}" only changes another rule set. Write ft2+{spec}, or give its file a '
                'line such as extends = "ft2".'
            )
        layers, name = [*base, *layers], f"{base[-1].path.stem}+{name}"
    # Sections depend on switches, which a later file or a setting may change.
    switches = get(_stack(layers, settings, {})[0], "switches", {})
    raw, origins, section_switches = _stack(layers, settings, switches)
    place = Place(layers[-1].place.file, origins=origins)
    _expand_likes(raw, place)
    raw[find("name", raw) or "name"] = name
    rules = structure(raw, RuleSet, place)
    # A group that is left out may leave its switches unread.
    spare = set() if all(layer.whole for layer in layers) else set(rules.switches)
    check_rules(rules, section_switches | spare)
    return rules


def _parts(spec: str) -> list[str]:
    return [part.strip() for part in spec.split("+")]


def layers_of(spec: str, beside: Path = Path()) -> list[Layer]:
    """The files behind `spec`, bottom first. `ft3-alt~flak` is ft3-alt without that group."""
    layers: list[Layer] = []
    _gather(spec, beside, layers, ())
    return layers


def _gather(spec: str, beside: Path, layers: list[Layer], chain: tuple[Path, ...]) -> None:
    for part in _parts(spec):
        # A tilde in a folder's name is part of the path.
        left_out = Path(part).name.split("~")[1:]
        name = part.removesuffix("".join(f"~{group}" for group in left_out))
        try:
            path = locate(name, shipped_rules(), "rule set", beside)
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
            continue
        layer = Layer(path, read_toml(path))
        if (parent := get(layer.raw, "extends")) is not None:
            parent = structure(parent, str, layer.place / "extends")
            _gather(parent, path.parent, layers, (*chain, path))
        for group in left_out:
            _leave_out(layer, group)
        if left_out:
            layer = Layer(path, layer.raw, whole=False)
        layers.append(layer)


def _leave_out(layer: Layer, group: str) -> None:
    groups = layer.groups
    place = layer.place / "groups"
    for key in groups[place.choose(group, groups, "rule group")]:
        _delete(layer.raw, parse_path(key))


def _delete(table: Any, path: KeyPath) -> None:
    """A * in the path stands for every key."""
    for key in list(table) if isinstance(table, dict) else ():
        if path[0] == "*" or plain(key) == plain(str(path[0])):
            if len(path) > 1:
                _delete(table[key], path[1:])
            else:
                del table[key]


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
    editions = {edition, *(path.name for path in (DATA / "designs").iterdir())}

    def add(section: Any, place: Place) -> None:
        if len(place.path) > MOST_DEPTH:
            raise place.error("is nested too deeply.")
        table = checked_table(section, place)
        rules = {key: item for key, item in table.items() if plain(key) not in _NOT_RULES}
        merge(raw, rules, Place(place.file), origins)
        for name, inner in checked_table(get(table, "under", {}), place / "under").items():
            if (place / "under" / name).choose(name, sorted(editions), "edition") == edition:
                add(inner, place / "under" / name)
        for name, inner in checked_table(get(table, "when", {}), place / "when").items():
            known = checked_table(get(raw, "switches", {}), place / "switches")
            section_switches.add(plain((place / "when" / name).choose(name, known, "switch")))
            if get(switches, name):
                add(inner, place / "when" / name)

    for layer in layers:
        add(layer.raw, layer.place)
    for setting in settings:
        apply(setting, raw, origins)
    return raw, origins, section_switches


def merge(base: Raw, changes: Raw, place: Place, origins: Origins, marks: bool = True) -> None:
    """Write `changes` into `base`, table by table.

    `replace = true` starts a table afresh and `remove = true` deletes it. With `marks`, they stay
    in the result, so that they also hold against what a weapon inherits through `like`.
    """
    if len(place.path) > MOST_DEPTH:
        raise place.error("is nested too deeply.")
    for written, value in checked_table(changes, place).items():
        key = find(written, base) or written
        origins[plain_path((*place.path, key))] = place.file
        if not isinstance(value, dict):
            if marks or plain(key) not in ("replace", "remove"):
                base[key] = deepcopy(value)
            continue
        replace, remove = (
            structure(get(value, mark, False), bool, place / key / mark)
            for mark in ("replace", "remove")
        )
        old = base.get(key)
        if replace or remove or not isinstance(old, dict) or get(old, "remove"):
            base[key] = {"replace": True} if marks and get(old, "remove") else {}
        if remove and not marks:
            del base[key]
        else:
            merge(base[key], value, place / key, origins, marks)


def _expand_likes(raw: Raw, place: Place) -> None:
    """Fill in weapons from those they are `like` or that they fire like, and drop the marks."""
    weapons = checked_table(get(raw, "weapons", {}), place / "weapons")
    attack_keys = {plain(key) for key in keys_of(Attack)}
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
        merge(whole, own, here, {}, marks=False)
        if fires_like is not None:
            whole = {key: item for key, item in whole.items() if plain(key) not in attack_keys}
            whole |= {key: item for key, item in fires_like.items() if plain(key) in attack_keys}
        done[name] = whole
        return whole

    for name in [name for name, weapon in weapons.items() if get(weapon, "remove")]:
        del weapons[name]
    weapons.update({name: expand(name, ()) for name in weapons})
    marked = dict(raw)
    raw.clear()
    merge(raw, marked, place, {}, marks=False)
