"""One ship from ftShipBuilder, as a Fleet Book design. continuum.py builds on this."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Any

from attrs import Factory, define, evolve

from ftsim.errors import InputError
from ftsim.model.reading.files import Raw
from ftsim.model.reading.names import plain
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import checked_table, structure
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.ships.builder.arcs import arcs_of
from ftsim.model.ships.builder.mass import mass_notes
from ftsim.model.ships.builder.saved import (
    BAY_RATIOS,
    ROWS,
    Amount,
    Group,
    Hull,
    Item,
    Ship,
    read_open,
    text_of,
)
from ftsim.model.ships.design import MOST_SCREENS, MOST_SYSTEMS, Design, Fitting
from ftsim.model.ships.shipyard import Build, build

_LISTS = ("systems", "weapons", "ordnance")
_PLAIN_SYSTEMS = {
    "firecontrol": "fire-control",
    "adfc": "adfc",
    "pds": "pds",
    "scattergun": "scattergun",
    "minesweeper": "minesweeper",
    "shroud": "vapour-shroud",
}
_GUNS = {
    "beam": "beam",
    "kgun": "k-gun",
    "torpedopulse": "pulse-torpedo",
    "submunition": "submunition",
    "needle": "needle-beam",
    "mkp": "mkp",
    "pulser": "pulser",
    "pbl": "plasma-bolt-launcher",
}
_PLAYED = (
    *(*_PLAIN_SYSTEMS, *_GUNS, "salvo", "salvolauncher", "magazine", "missile", "bay"),
    *("drive", "ftl", "screen", "hangar", "minelayer"),
)
_OPTIONS = {"drive": ("advanced",), "salvo": ("er",), "magazine": ("er",)}
_KRAVAK_GUNS = ("kgun", "mkp", "scattergun")
_FIGHTER_TYPES = ("standard", "interceptor", "attack", "torpedo")
_FIGHTER_MODS = {"heavy": "heavy", "fast": "fast", "longrange": "long-range"}
_SALVOS, _MINES, _BAY_CAPACITY = 2, 2, 1
"""What the builder takes a magazine, a minelayer and a bay to hold, unless told."""
_STOCK_ORDER = (
    *("beam", "k-gun", "pulse-torpedo", "mkp", "needle-beam", "submunition"),
    *("pulser", "plasma-bolt-launcher"),
    *("salvo-launcher", "salvo-rack", "missile", "pds", "scattergun", "adfc", "magazine"),
    *("hangar", "minelayer", "minesweeper", "fire-control", "hold", "small-craft-bay"),
    *("partial-streamlining", "full-streamlining"),
)


class UnplayedError(InputError):
    """Names what a ship has that a rule set does not play."""


@define
class Translation:
    """What has come of a ship so far."""

    fittings: list[Fitting] = Factory(list)
    unsupported: list[str] = Factory(list)
    notes: list[str] = Factory(list)

    def plays(self, kind: str) -> bool:
        return kind in _PLAYED

    def options_of(self, kind: str) -> tuple[str, ...]:
        return _OPTIONS.get(kind, ())

    def add(self, item: Item, type: str, **details: Any) -> None:
        self.fittings.append(Fitting(type=type, place=item.place, **details))

    def notes_on(self, built: Build) -> Iterable[str]:
        return mass_notes(built)

    def items(self, ship: Ship, place: Place) -> list[Item]:
        listed = [
            (raw, place / key / at) for key in _LISTS for at, raw in enumerate(getattr(ship, key))
        ]
        if len(listed) + len(ship.fighters) > MOST_SYSTEMS:
            raise place.error(f"a design may have at most {MOST_SYSTEMS} systems.")
        items = []
        for raw, here in listed:
            name = text_of(checked_table(raw, here), "name", here)
            if not name:
                raise (here / "name").error('is missing. Add one, such as "beam".')
            if not self.plays(plain(name)):
                self.unsupported.append(name)
            else:
                items.append(read_open(raw, Item, here, self.notes))
        return items

    def fit(self, item: Item, others: list[Item]) -> None:
        kind, add = item.kind, partial(self.add, item)
        extended = "er-" * (item.modifier == "er")
        magazines = [other for other in others if other.kind == "magazine"]
        if kind in _PLAIN_SYSTEMS:
            add(_PLAIN_SYSTEMS[kind])
        elif kind in _GUNS:
            class_ = item.needed("class") if kind in ("beam", "kgun", "pbl") else None
            setting = item.range if kind == "pulser" and item.range != "undefined" else None
            add(_GUNS[kind], class_=class_, arcs=self._arcs(item), setting=setting)
        elif kind == "salvo":
            add(f"{extended}salvo-rack", arcs=self._arcs(item))
        elif kind == "salvolauncher":
            store = self._magazine_for(item, magazines)
            extended = "er-" * bool(magazines and magazines[store].modifier == "er")
            add(f"{extended}salvo-launcher", arcs=self._arcs(item), feed=_feed(store))
        elif kind == "magazine":
            store = next(at for at, other in enumerate(magazines) if other is item)
            stated = _SALVOS if item.capacity is None else item.capacity
            salvos = _amount(stated, item.place / "capacity")
            add(f"{extended}magazine", size=salvos, feed=_feed(store))
        elif kind == "minelayer":
            stated = _MINES if item.capacity is None else item.capacity
            add("minelayer", size=_amount(stated, item.place / "capacity"))
        elif kind == "missile":
            add("missile")
            self.notes.append("its heavy missiles fly and strike as More Thrust's do.")
        elif kind == "bay":
            ratio = BAY_RATIOS.get(item.type, 0) if item.ratio is None else item.ratio
            capacity = _BAY_CAPACITY if item.capacity is None else item.capacity
            mass = _amount(math.ceil(capacity * ratio), item.place / "capacity")
            add("small-craft-bay" if item.type in ("boat", "tender") else "hold", size=mass)

    def _arcs(self, item: Item) -> tuple[str, ...]:
        arcs = arcs_of(item, self.notes)
        return ("all",) if len(arcs) == 6 else tuple(map(plain, arcs))

    def _magazine_for(self, launcher: Item, magazines: list[Item]) -> int:
        ids = [magazine.id for magazine in magazines]
        if launcher.magazine and launcher.magazine in ids:
            return ids.index(launcher.magazine)
        remedy = "draws on the first" if magazines else "cannot fire"
        self.notes.append(f"a salvo launcher is linked to no magazine, so it {remedy}.")
        return 0

    def stow(self, groups: list[Group], hangars: list[Item], kravak: bool) -> None:
        """Groups that name no hangar take the ones left empty."""
        aboard: dict[int, Group] = {}
        ids = [hangar.id for hangar in hangars]
        for group in sorted(groups, key=lambda group: group.hangar not in ids):
            empty = [at for at in range(len(hangars)) if at not in aboard]
            if not empty:
                self.unsupported.append("a fighter group without a hangar")
                break
            aboard[next((at for at in empty if ids[at] == group.hangar), empty[0])] = group
        for at, hangar in enumerate(hangars):
            empty_hangar = Fitting(
                type="fighter-rack" if hangar.isRack else "hangar", size=0, place=hangar.place
            )
            held = aboard.get(at)
            self.fittings.append(
                evolve(empty_hangar, size=held.number, fighters=self.fighter_type(held, kravak))
                if held
                else empty_hangar
            )
            if hangar.critRules:
                self.notes.append("its hangars take no critical hits.")

    def fighter_type(self, group: Group, kravak: bool) -> str:
        base = plain(group.type)
        others = [group.type] * (base not in _FIGHTER_TYPES)
        others += [mod for mod in group.mods if plain(mod) not in _FIGHTER_MODS]
        others += [group.skill] * (group.skill != "standard")
        self.unsupported += [f"fighters ({other})" for other in others]
        if kravak and base == "standard":
            base = "kravak"
        elif kravak:
            self.notes.append(f"the Kra'Vak have no {base} fighters, so it carries human ones.")
        mods = [name for mod, name in _FIGHTER_MODS.items() if mod in map(plain, group.mods)]
        return "+".join((base, *mods))

    def take_hull(self, ship: Ship, hull: Hull, regenerates: bool, place: Place) -> None:
        later = {
            "regenerating armour": regenerates,
            "a stealth hull": hull.stealth > 0,
            "a flawed design": ship.flawed,
        }
        self.unsupported += [name for name, present in later.items() if present]
        if hull.rows != ROWS:
            self.notes.append(f"its hull has {hull.rows} rows, and is priced as one of four.")

    @property
    def systems(self) -> tuple[Fitting, ...]:
        """As a stock design lists them, since the order keys the dice and sets that of repair."""
        counted = [evolve(alike, count=n) for alike, n in Counter(self.fittings).items()]
        return tuple(sorted(counted, key=_stock_order))


def _stock_order(fitting: Fitting) -> tuple[int, int]:
    name = fitting.type.removeprefix("er-")
    return _STOCK_ORDER.index(name) if name in _STOCK_ORDER else 0, -(fitting.class_ or 0)


def _feed(magazine: int) -> str:
    return str(magazine + 1) if magazine else ""


def _amount(number: float, place: Place) -> int:
    return structure(number, Amount, place)


def design_of(raw: Raw, place: Place, rules: RuleSet, done: Translation) -> Design:
    """A design that builds under `rules`, or else an error that says why there is none."""
    design = _translated(raw, place, done)
    built = build("", design, rules)
    notes = (*design.notes, *done.notes_on(built), *_blind_guns(built))
    return evolve(design, notes=tuple(dict.fromkeys(notes)))


def _blind_guns(built: Build) -> list[str]:
    blind = [] if built.fires_aft else [m.label for m in built.mounts if m.arcs == ("aft",)]
    return [f"a {label} covers only the aft arc, into which it cannot fire." for label in blind]


def _translated(raw: Raw, place: Place, done: Translation) -> Design:
    ship = read_open(raw, Ship, place, done.notes)
    hull = read_open(ship.hull, Hull, place / "hull", done.notes)
    items = done.items(ship, place)
    groups = [
        read_open(group, Group, place / "fighters" / at, done.notes)
        for at, group in enumerate(ship.fighters)
    ]
    drives, ftls, screens, hangars = (
        [item for item in items if item.kind == kind]
        for kind in ("drive", "ftl", "screen", "hangar")
    )
    done.unsupported += [f"a second {spare.name}" for spare in (*drives[1:], *ftls[1:])]
    if sum(screen.level for screen in screens) > MOST_SCREENS:
        raise (place / "systems").error(f"may hold at most {MOST_SCREENS} levels of screen.")
    for item in items:
        others = (each for each in item.options if each not in done.options_of(item.kind))
        done.unsupported += [f"{item.name} ({option})" for option in others]
        done.fit(item, items)
    advanced = any(drive.advanced for drive in drives)
    done.stow(groups, hangars, advanced and any(item.kind in _KRAVAK_GUNS for item in items))
    layers = [layer if isinstance(layer, tuple) else (layer, 0) for layer in ship.armour]
    while layers and not any(layers[-1]):
        layers.pop()
    regenerating = tuple(boxes for _, boxes in layers)
    done.take_hull(ship, hull, any(regenerating), place / "hull")
    if hull.streamlining != "none":
        done.fittings.append(Fitting(type=f"{hull.streamlining}-streamlining", place=place))
    done.unsupported += ["gunboats"] * bool(ship.gunboatSquadrons)
    done.unsupported += [f"{ship.orientation} orientation"] * (ship.orientation != "alpha")
    if done.unsupported:
        raise UnplayedError(", ".join(dict.fromkeys(done.unsupported)))
    thrust = drives[0].needed("thrust") if drives else 0
    return Design(
        about=text_of(raw, "class", place),
        notes=tuple(done.notes),
        mass=ship.mass,
        thrust=thrust,
        advanced_drive=advanced,
        screens=sum(screen.level for screen in screens if not screen.options),
        armour=tuple(map(sum, layers)) if layers[1:] else sum(map(sum, layers)),
        regenerating=regenerating * any(regenerating),
        hull=hull.points,
        rows=None if hull.rows == ROWS else hull.rows,
        kind="merchant" if ship.civilian else "warship" if thrust or ftls else "station",
        ftl=bool(ftls),
        systems=done.systems,
        place=place,
    )
