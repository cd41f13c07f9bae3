"""A variant, as a file states it: a doctrine with other parameters, or a mix of doctrines."""

from pathlib import Path
from typing import Annotated

from attrs import frozen

from ftsim.model.reading.files import read_toml
from ftsim.model.reading.place import Place, place_field
from ftsim.model.reading.schema import Between, Name, structure
from ftsim.model.scenario.loading import check_doctrine_name
from ftsim.model.scenario.roles import ROLES
from ftsim.model.scenario.written import Parameters

MOST_WAYS = 20


@frozen(kw_only=True)
class Setting:
    """A doctrine, and the parameters in which it differs from its defaults."""

    doctrine: str
    parameters: Parameters = frozendict()
    place: Place = place_field()


@frozen(kw_only=True)
class Way(Setting):
    """One way to fly a side for a whole battle."""

    about: str = ""
    weight: Annotated[float, Between(1e-6, 1e6)] = 1.0
    roles: frozendict[Name, Setting] = frozendict()
    """For the ships that have these roles, in place of its own doctrine."""


@frozen(kw_only=True)
class Variant:
    about: str = ""
    built_in: bool = False
    """Whether its doctrines are ftsim's own, even if the user has files of their names."""
    doctrine: str = ""
    parameters: Parameters = frozendict()
    roles: frozendict[Name, Setting] = frozendict()
    mix: tuple[Way, ...] = ()
    place: Place = place_field()

    @property
    def ways(self) -> tuple[Way, ...]:
        own = Way(
            doctrine=self.doctrine, parameters=self.parameters, roles=self.roles, place=self.place
        )
        return self.mix or (own,)


def read_variant(path: Path) -> Variant:
    variant = structure(read_toml(path), Variant, place := Place(str(path)))
    if not (variant.mix or variant.doctrine):
        raise (place / "doctrine").error('is missing. Add doctrine = "..." or a [[mix]].')
    for key in ("doctrine", "parameters", "roles") if variant.mix else ():
        if getattr(variant, key):
            raise (place / key).error("stands beside a mix. Move it into each [[mix]].")
    if len(variant.mix) > MOST_WAYS:
        raise (place / "mix").error(f"has over {MOST_WAYS} entries. Remove some.")
    for way in variant.ways:
        for role in way.roles:
            (way.place / "roles" / role).choose(role, ROLES, "role")
        for setting in (way, *way.roles.values()):
            check_doctrine_name(setting.doctrine, setting.place / "doctrine")
    return variant
