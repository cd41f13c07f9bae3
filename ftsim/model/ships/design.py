"""A ship design, as a file states it. What it comes to under a rule set is in shipyard.py."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from attrs import frozen

from ftsim.model.reading.place import Place, place_field
from ftsim.model.reading.schema import Between, Name
from ftsim.model.rules.rule_set import Mass

MOST_SYSTEMS = 500
MOST_THRUST = 30
MOST_SCREENS = 10
MOST_DESIGNS = 1000
MOST_LAYERS = 5
UNPLAYED_KEYS = (
    *("planet", "planets", "orbit", "orbits", "gravity", "ram", "ramming", "sensors"),
    *("boarding", "marines", "cloak", "cloaked"),
)
_Boxes = Annotated[int, Between(0, 10_000)]


@frozen(kw_only=True)
class Fitting:
    """One line of a design's systems."""

    type: Name
    arcs: tuple[Name, ...] | None = None
    count: Annotated[int, Between(0, MOST_SYSTEMS)] = 1
    class_: Annotated[int, Between(1, 12)] | None = None
    size: Annotated[int, Between(0, 10_000)] | None = None
    """A magazine's salvos, a hold's mass, or the fighters in a bay."""
    fighters: Name | None = None
    setting: Name | None = None
    feed: str = ""
    """A launcher draws on the magazines that have the same feed."""
    turret: str = ""
    """A weapon is in the turret that has the same label."""
    place: Place = place_field()

    @staticmethod
    def from_word(word: str, place: Place) -> dict[str, Any]:
        return {"type": word}


@frozen(kw_only=True)
class Design:
    UNPLAYED_KEYS: ClassVar = UNPLAYED_KEYS

    about: str = ""
    notes: tuple[str, ...] = ()
    """Cautions that go with any result that the design takes part in."""
    mass: Mass
    thrust: Annotated[int, Between(0, MOST_THRUST)] = 0
    advanced_drive: bool = False
    screens: Annotated[int, Between(0, MOST_SCREENS)] = 0
    armour: tuple[_Boxes, ...] | frozendict[Name, _Boxes] | _Boxes = 0
    """Levels or boxes. Boxes may be listed by layer, innermost first, or by arc."""
    regenerating: tuple[_Boxes, ...] = ()
    """How many of each layer's boxes grow back."""
    hull: Mass | None = None
    rows: Annotated[int, Between(1, 20)] | None = None
    kind: Literal["warship", "merchant", "station"] = "warship"
    ftl: bool | None = None
    systems: tuple[Fitting, ...] = ()
    place: Place = place_field()

    @property
    def layers(self) -> tuple[int, ...]:
        """Of armour, innermost first."""
        if isinstance(self.armour, frozendict):
            return (sum(self.armour.values()),)
        return self.armour if isinstance(self.armour, tuple) else (self.armour,)

    @property
    def has_ftl(self) -> bool:
        return self.kind != "station" if self.ftl is None else self.ftl


def check_count(designs: Mapping[str, Design], place: Place) -> None:
    if len(designs) > MOST_DESIGNS:
        raise (place / "designs").error(f"are {len(designs):,}. The limit is {MOST_DESIGNS:,}.")


@frozen
class DesignFile:
    """What a file of designs holds, in whichever format it was written."""

    designs: frozendict[str, Design]
    refused: frozendict[str, str]
    """Designs that ftsim cannot play, each with the reason."""
    fleets: frozendict[str, tuple[str, ...]]
    """Each fleet's ships, a design named once for each."""
    rules: str | None
    """The rule set that the designs were made for, if the file says."""
