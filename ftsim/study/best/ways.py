"""The ways of flying a side that `best` tries, which data/ways.toml lists."""

from collections.abc import Mapping, Sequence
from functools import cache
from statistics import fmean

from attrs import evolve, frozen

from ftsim.doctrine.loader.variants import Way
from ftsim.model.reading.files import DATA, read_toml
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import structure
from ftsim.model.scenario.roles import roles_in
from ftsim.model.scenario.setup import Force, Setup

WAYS = DATA / "ways.toml"
TUNED = ", tuned"
type Pick = tuple[Way, ...]
"""How a side is flown: one way, or a mix whose weights add up to 1."""


@frozen(kw_only=True)
class _Listed(Way):
    needs: tuple[str, ...] = ()
    """It is tried only for a side of which one of these is true."""
    unless: str = ""
    is_ordinary: bool = False


@frozen(kw_only=True)
class _Book:
    ways: tuple[_Listed, ...]
    tuned: frozendict[str, tuple[str, ...]]
    """The parameters of the first way's doctrine that --thorough searches, by what they need."""


@cache
def _book() -> _Book:
    return structure(read_toml(WAYS), _Book, Place(str(WAYS)))


def _facts(setup: Setup, force: Force) -> set[str]:
    """What `needs` can name: "always", the side's roles and goals, and the enemy's."""

    def own(force: Force) -> set[str]:
        goal, roles = force.side.goal, roles_in(force).values()
        moments = {getattr(gauge.rule, "at", "") for each in force.builds for gauge in each.gauges}
        facts = {
            "fighting-ships": any("runners" not in each for each in roles) or len(roles) > 1,
            "orders": "orders" in moments,
            "firing-orders": "firing" in moments,
            "fleet": len(roles) > 1,
            "points": goal.points or force.side.score,
            **{key: getattr(goal, key) for key in ("destroy", "protect", "hold_out")},
        }
        return {role for each in roles for role in each} | {*filter(facts.get, facts)}

    [enemy] = (other for other in setup.forces if other is not force)
    ours, theirs = own(force), own(enemy)
    rules = {
        "vector": setup.rules.movement.vector,
        "cover": setup.has_cover,
        "screening": setup.rules.fighters.screening and "carriers" in ours & theirs,
    }
    return {"always", *ours, *(f"enemy-{fact}" for fact in theirs), *filter(rules.get, rules)}


def _for_side(listed: _Listed, facts: set[str]) -> Way:
    roles = frozendict({role: each for role, each in listed.roles.items() if role in facts})
    return Way(
        about=listed.about, doctrine=listed.doctrine, parameters=listed.parameters, roles=roles
    )


def ways_for(setup: Setup, force: Force) -> list[Way]:
    """The first is plain `admiral`."""
    facts = _facts(setup, force)
    suited = (each for each in _book().ways if each.unless not in facts)
    listed = (each for each in suited if facts & {*(each.needs or ["always"])})
    ways: dict[Way, Way] = {}
    for way in (_for_side(each, facts) for each in (_book().ways[0], *listed)):
        ways.setdefault(evolve(way, about=""), way)
    return list(ways.values())


def ordinary_ways(setup: Setup, force: Force) -> list[Way]:
    """The same for every side, but for the roles that it lacks."""
    return [_for_side(each, _facts(setup, force)) for each in _book().ways if each.is_ordinary]


def worth_tuning(setup: Setup, force: Force) -> list[str]:
    facts, tuned = _facts(setup, force), _book().tuned
    return list(dict.fromkeys(name for need in tuned if need in facts for name in tuned[need]))


def agree(ways: Sequence[Way], defaults: Mapping[str, float]) -> bool:
    """Whether no two of these temperaments move a parameter in opposite directions."""
    moves = {(name, own > defaults[name]) for way in ways for name, own in way.parameters.items()}
    return len(moves) == len({name for name, _ in moves})


def blend(ways: Sequence[Way]) -> Way:
    """Temperaments of one doctrine at once. Where several set a parameter, it takes the middle."""
    names = dict.fromkeys(name for way in ways for name in way.parameters)
    values = {
        name: round(fmean(way.parameters[name] for way in ways if name in way.parameters), 4)
        for name in names
    }
    *rest, last = (way.about for way in ways)
    return evolve(
        ways[0],
        about=f"{', '.join(rest)} and {last}",
        parameters=frozendict(values),
        roles=frozendict({role: own for way in reversed(ways) for role, own in way.roles.items()}),
    )


def alone(way: Way) -> Pick:
    return (evolve(way, weight=1.0),)
