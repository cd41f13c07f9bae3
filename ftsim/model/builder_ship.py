"""One ship from ftShipBuilder, as a Fleet Book design."""

import math
from typing import Annotated, Any, Literal, TypeVar, cast

from attrs import Factory, define, evolve, frozen

from ftsim.model.design import MOST_SCREENS, MOST_SYSTEMS, MOST_THRUST, Design, Fitting
from ftsim.model.files import Raw
from ftsim.model.names import find, nearest, plain
from ftsim.model.place import Place, place_field
from ftsim.model.rules import Mass
from ftsim.model.schema import Between, Name, checked_table, keys_of, structure
from ftsim.model.settings import get

T = TypeVar("T")
Arc = Literal["F", "FS", "AS", "A", "AP", "FP"]
Amount = Annotated[int, Between(0, 10_000)]

_ARCS = ("F", "FS", "AS", "A", "AP", "FP")
_ROWS = 4
_LISTS = ("systems", "weapons", "ordnance")
_LABELS = ("name", "id", "hangar", "magazine")
_DECORATION = (
    *("name", "class", "points", "cpv", "extras", "layout", "notes", "silhouette", "uuid"),
    *("hashseed", "x", "y", "glyph"),
)
_PLAIN_SYSTEMS = {
    "firecontrol": "fire-control",
    "adfc": "adfc",
    "pds": "pds",
    "scattergun": "scattergun",
}
_GUNS = {
    "beam": "beam",
    "kgun": "k-gun",
    "torpedopulse": "pulse-torpedo",
    "submunition": "submunition",
    "needle": "needle-beam",
}
_PLAYED = (
    *(*_PLAIN_SYSTEMS, *_GUNS, "mkp", "salvo", "salvolauncher", "magazine", "missile", "bay"),
    *("drive", "ftl", "screen", "hangar"),
)
_FIGHTER_TYPES = ("standard", "interceptor", "attack", "torpedo")
_FIGHTER_MODS = {"heavy": "heavy", "fast": "fast", "longrange": "long-range"}
_BAY_RATIOS = {"cargo": 1, "passenger": 1 / 4, "troop": 1 / 3, "boat": 1.5, "tender": 1.5}


class UnsupportedError(Exception):
    """The ship is well formed, but has something that the Fleet Book rules lack."""


# The fields of these classes are spelt as the builder spells them.
@frozen(kw_only=True)
class _Item:
    name: str
    id: str = ""
    class_: Annotated[int, Between(1, 12)] | None = None
    leftArc: Arc | None = None
    numArcs: Annotated[int, Between(1, 6)] | None = None
    arc: Arc | None = None
    thrust: Annotated[int, Between(0, MOST_THRUST)] | None = None
    level: Annotated[int, Between(1, 2)] = 1
    capacity: Amount | None = None
    ratio: Annotated[float, Between(0, 100)] | None = None
    type: Name = "cargo"
    magazine: str = ""
    modifier: Name = "none"
    advanced: bool = False
    area: bool = False
    isRack: bool = False
    critRules: bool = False
    transferMass: Amount = 0
    place: Place = place_field()

    def needed(self, key: str) -> int:
        value: int | None = getattr(self, keys_of(_Item)[key].name)
        if value is None:
            raise (self.place / key).error(f"is missing. Every {self.name} needs one.")
        return value

    def arcs(self, usual: int | None = None) -> tuple[str, ...]:
        """Clockwise from the leftmost. `usual` is the number for an item that states none."""
        number = usual if usual and self.numArcs is None else self.needed("numArcs")
        if self.leftArc is None and number < len(_ARCS) and not usual:
            raise (self.place / "leftArc").error(f"is missing. Choose from: {', '.join(_ARCS)}.")
        first = _ARCS.index(self.leftArc or "FP")
        return tuple(plain(_ARCS[(first + step) % len(_ARCS)]) for step in range(number))

    @property
    def later_options(self) -> list[str]:
        """Its options that come from editions after the Fleet Books."""
        kind = plain(self.name)
        played = ("none", "er") if kind in ("salvo", "magazine") else ("none",)
        options = {
            "advanced": self.advanced and kind != "drive",
            "area": self.area,
            "isRack": self.isRack,
            "transferMass": self.transferMass > 0,
            self.modifier: self.modifier not in played,
            f"class {self.class_}": kind == "needle" and (self.class_ or 1) > 1,
            self.type: kind == "bay" and self.type not in _BAY_RATIOS,
        }
        return [f"{self.name} ({option})" for option, chosen in options.items() if chosen]


@frozen(kw_only=True)
class _Group:
    type: str = "standard"
    mods: tuple[str, ...] = ()
    id: str = ""
    hangar: str = ""
    number: Annotated[int, Between(0, 6)] = 6
    skill: Name = "standard"
    place: Place = place_field()


@frozen(kw_only=True)
class _Hull:
    points: Mass
    rows: Annotated[int, Between(1, 20)] = _ROWS
    stealth: Amount = 0
    streamlining: Literal["none", "partial", "full"] = "none"


@frozen(kw_only=True)
class _Ship:
    mass: Mass
    hull: Any
    armour: tuple[tuple[Amount, Amount] | Amount, ...] = ()
    systems: tuple[Any, ...] = ()
    weapons: tuple[Any, ...] = ()
    ordnance: tuple[Any, ...] = ()
    fighters: tuple[Any, ...] = ()
    gunboatSquadrons: tuple[Any, ...] = ()
    civilian: bool = False
    flawed: bool = False
    orientation: Name = "alpha"


def text_of(table: Raw, key: str, place: Place) -> str:
    value = get(table, key)
    text = "" if value is None else structure(value, str, place / key)
    return text.encode(errors="replace").decode()  # JSON can hold half an emoji


@define
class _Translation:
    """What has come of a ship so far."""

    fittings: list[Fitting] = Factory(list)
    unsupported: list[str] = Factory(list)
    notes: list[str] = Factory(list)

    def read(self, raw: Any, kind: type[T], place: Place) -> T:
        """The builder's schema is open, so only a key that looks like a slip is an error."""
        known, kept = keys_of(cast(type, kind)), {}
        for key, value in checked_table(raw, place).items():
            if value is None:
                continue
            if key in known or find(key, known):
                is_number = isinstance(value, str) and value.isdecimal() and len(value) < 10
                kept[key] = int(value) if is_number and plain(key) not in _LABELS else value
            elif not find(key, _DECORATION):
                if close := nearest(key, known, 0.8):
                    raise (place / key).error(f'no key "{key}". Did you mean "{close}"?')
                self.notes.append(f'the key "{key[:60]}" is not read.')
        return structure(kept, kind, place)

    def items(self, ship: _Ship, place: Place) -> list[_Item]:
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
            if plain(name) not in _PLAYED:
                self.unsupported.append(name)
            else:
                items.append(self.read(raw, _Item, here))
        return items

    def fit(self, item: _Item, magazines: list[_Item]) -> None:
        kind = plain(item.name)
        extended = "er-" * (item.modifier == "er")
        self.unsupported += item.later_options

        def add(type: str, **details: Any) -> None:
            self.fittings.append(Fitting(type=type, place=item.place, **details))

        if kind in _PLAIN_SYSTEMS:
            add(_PLAIN_SYSTEMS[kind])
        elif kind in _GUNS:
            class_ = item.needed("class") if kind in ("beam", "kgun") else None
            arcs = None if (kind, class_) == ("beam", 1) else item.arcs()
            add(_GUNS[kind], class_=class_, arcs=arcs)
        elif kind == "mkp":
            add("mkp", arcs=(plain(item.arc or item.leftArc or "F"),))
        elif kind == "salvo":
            add(f"{extended}salvo-rack", arcs=item.arcs(3))
        elif kind == "salvolauncher":
            store = self._magazine_for(item, magazines)
            extended = "er-" * bool(magazines and magazines[store].modifier == "er")
            add(f"{extended}salvo-launcher", arcs=item.arcs(3), feed=str(store))
        elif kind == "magazine":
            store = next(at for at, other in enumerate(magazines) if other is item)
            add(f"{extended}magazine", size=item.needed("capacity"), feed=str(store))
        elif kind == "missile":
            add("missile")
            self.notes.append("its heavy missiles fly and strike as More Thrust's do.")
        elif kind == "bay":
            ratio = _BAY_RATIOS.get(item.type, 0) if item.ratio is None else item.ratio
            mass = math.ceil(round(item.needed("capacity") * ratio, 3))
            add("small-craft-bay" if item.type in ("boat", "tender") else "hold", size=mass)

    def _magazine_for(self, launcher: _Item, magazines: list[_Item]) -> int:
        ids = [magazine.id for magazine in magazines]
        if launcher.magazine and launcher.magazine in ids:
            return ids.index(launcher.magazine)
        remedy = "draws on the first" if magazines else "cannot fire"
        self.notes.append(f"a salvo launcher is linked to no magazine, so it {remedy}.")
        return 0

    def stow(self, groups: list[_Group], hangars: list[_Item]) -> None:
        """Groups that name no hangar take the ones left empty."""
        aboard: dict[int, _Group] = {}
        ids = [hangar.id for hangar in hangars]
        for group in sorted(groups, key=lambda group: group.hangar not in ids):
            empty = [at for at in range(len(hangars)) if at not in aboard]
            if not empty:
                self.unsupported.append("a fighter group without a hangar")
                break
            aboard[next((at for at in empty if ids[at] == group.hangar), empty[0])] = group
        for at, hangar in enumerate(hangars):
            empty_hangar = Fitting(type="hangar", size=0, place=hangar.place)
            held = aboard.get(at)
            self.fittings.append(
                evolve(empty_hangar, size=held.number, fighters=self._fighter_type(held))
                if held
                else empty_hangar
            )
            if hangar.critRules:
                self.notes.append("its hangars take no critical hits.")

    def _fighter_type(self, group: _Group) -> str:
        others = [group.type] * (plain(group.type) not in _FIGHTER_TYPES)
        others += [mod for mod in group.mods if plain(mod) not in _FIGHTER_MODS]
        others += [group.skill] * (group.skill != "standard")
        self.unsupported += [f"fighters ({other})" for other in others]
        mods = dict.fromkeys(_FIGHTER_MODS.get(plain(mod), mod) for mod in group.mods)
        return "+".join((plain(group.type), *mods))

    def plate(self, ship: _Ship, hull: _Hull, place: Place) -> int:
        """Take in the hull and the armour, and give the number of armour boxes."""
        layers = [layer if isinstance(layer, tuple) else (layer, 0) for layer in ship.armour]
        later = {
            "layered armour": sum(map(any, layers)) > 1,
            "regenerating armour": any(regenerating for _, regenerating in layers),
            "a stealth hull": hull.stealth > 0,
            "a flawed design": ship.flawed,
            "gunboats": bool(ship.gunboatSquadrons),
            f"{ship.orientation} orientation": ship.orientation != "alpha",
        }
        self.unsupported += [name for name, present in later.items() if present]
        if hull.streamlining != "none":
            self.fittings.append(Fitting(type=f"{hull.streamlining}-streamlining", place=place))
        if hull.rows != _ROWS:
            self.notes.append(f"its hull has {hull.rows} rows, and is priced as one of four.")
        return sum(boxes for boxes, _ in layers)


def design_of(raw: Raw, place: Place) -> Design:
    done = _Translation()
    ship = done.read(raw, _Ship, place)
    hull = done.read(ship.hull, _Hull, place / "hull")
    items = done.items(ship, place)
    groups = [done.read(g, _Group, place / "fighters" / at) for at, g in enumerate(ship.fighters)]
    drives, ftls, screens, magazines, hangars = (
        [item for item in items if plain(item.name) == kind]
        for kind in ("drive", "ftl", "screen", "magazine", "hangar")
    )
    done.unsupported += [f"a second {spare.name}" for spare in (*drives[1:], *ftls[1:])]
    if sum(screen.level for screen in screens) > MOST_SCREENS:
        raise (place / "systems").error(f"may hold at most {MOST_SCREENS} levels of screen.")
    for item in items:
        done.fit(item, magazines)
    done.stow(groups, hangars)
    armour = done.plate(ship, hull, place / "hull")
    if done.unsupported:
        raise UnsupportedError(f"ftsim does not play {', '.join(dict.fromkeys(done.unsupported))}.")
    return Design(
        about=text_of(raw, "class", place),
        notes=tuple(dict.fromkeys(done.notes)),
        mass=ship.mass,
        thrust=drives[0].needed("thrust") if drives else 0,
        advanced_drive=any(drive.advanced for drive in drives),
        screens=sum(screen.level for screen in screens),
        armour=armour,
        hull=hull.points,
        rows=None if hull.rows == _ROWS else hull.rows,
        kind="merchant" if ship.civilian else "warship",
        ftl=bool(ftls),
        systems=tuple(done.fittings),
        place=place,
    )
