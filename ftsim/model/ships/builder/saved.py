"""A ship as ftShipBuilder saves it. The fields are spelt as the builder spells them."""

from typing import Annotated, Any, Literal, cast

from attrs import frozen

from ftsim.model.reading.files import Raw
from ftsim.model.reading.names import find, nearest, plain
from ftsim.model.reading.place import Place, place_field
from ftsim.model.reading.schema import Between, Name, checked_table, keys_of, structure
from ftsim.model.reading.settings import get
from ftsim.model.rules.rule_set import Mass
from ftsim.model.ships.design import MOST_THRUST

Arc = Literal["F", "FS", "AS", "A", "AP", "FP"]
"""Clockwise from the bow."""
Amount = Annotated[int, Between(0, 10_000)]

ROWS = 4
BAY_RATIOS = {"cargo": 1, "passenger": 1 / 4, "troop": 1 / 3, "boat": 1.5, "tender": 1.5}
_FLAGS = ("advanced", "area", "isRack", "heavy", "highIntensity", "catapult")
_LABELS = ("name", "id", "hangar", "magazine")
_DECORATION = (
    *("name", "class", "points", "cpv", "extras", "layout", "notes", "silhouette", "uuid"),
    *("hashseed", "x", "y", "glyph", "facingArc", "size"),
)


@frozen(kw_only=True)
class Item:
    name: str
    id: str = ""
    class_: Annotated[int, Between(1, 12)] | None = None
    leftArc: Arc | None = None
    numArcs: Annotated[int, Between(1, 6)] | None = None
    arc: Arc | None = None
    thrust: Annotated[int, Between(0, MOST_THRUST)] | None = None
    level: Annotated[int, Between(1, 2)] = 1
    capacity: Annotated[float, Between(0, 10_000)] | None = None
    ratio: Annotated[float, Between(0, 100)] | None = None
    type: Name = "cargo"
    magazine: str = ""
    modifier: Name = "none"
    range: Name = "undefined"
    mode: Name = "undefined"
    weapons: tuple[str, ...] = ()
    """The ids of those in a turret."""
    heavy: bool = False
    highIntensity: bool = False
    catapult: bool = False
    advanced: bool = False
    area: bool = False
    isRack: bool = False
    critRules: bool = False
    transferMass: Amount = 0
    place: Place = place_field()

    @property
    def kind(self) -> str:
        return plain(self.name)

    def needed(self, key: str) -> int:
        value: int | None = getattr(self, keys_of(Item)[key].name)
        if value is None:
            raise (self.place / key).error(f"is missing. Every {self.name} needs one.")
        return value

    @property
    def options(self) -> list[str]:
        """Those that are chosen, of the ones that only some kinds of item can have."""
        options = {
            **{key: getattr(self, key) for key in _FLAGS},
            "transferMass": self.transferMass > 0,
            self.modifier: self.modifier != "none",
            f"class {self.class_}": self.kind == "needle" and (self.class_ or 1) > 1,
            self.type: self.kind == "bay" and self.type not in BAY_RATIOS,
        }
        return [option for option, chosen in options.items() if chosen]


@frozen(kw_only=True)
class Group:
    type: str = "standard"
    mods: tuple[str, ...] = ()
    id: str = ""
    hangar: str = ""
    number: Annotated[int, Between(0, 8)] | None = None
    skill: Name = "standard"
    place: Place = place_field()


@frozen(kw_only=True)
class Hull:
    points: Mass
    rows: Annotated[int, Between(1, 20)] = ROWS
    stealth: Amount = 0
    streamlining: Literal["none", "partial", "full"] = "none"


@frozen(kw_only=True)
class Ship:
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
    return whole_text("" if value is None else structure(value, str, place / key))


def whole_text(text: str) -> str:
    """JSON can hold half an emoji, which cannot be printed or saved."""
    return text.encode(errors="replace").decode()


def read_open[T](raw: Any, kind: type[T], place: Place, notes: list[str]) -> T:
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
            notes.append(f'the key "{whole_text(key[:60])}" is not read.')
    return structure(kept, kind, place)
