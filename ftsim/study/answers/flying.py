"""How each side was flown, as values and in a player's words."""

from collections.abc import Iterable, Sequence
from typing import Any

from attrs import frozen

from ftsim.doctrine.loader.finding import Found, is_best
from ftsim.doctrine.loader.running import load
from ftsim.model.scenario.setup import Force
from ftsim.output.figures import percent
from ftsim.play.draft import Draft
from ftsim.play.match import Match
from ftsim.study.best.ways import TUNED
from ftsim.study.stats.intervals import Estimate

OTHER_WAYS = "over sound ways of flying"
"""How every verdict brings in its spread."""
DEPENDS, MAY_DEPEND = "depends on the flying", "may depend on the flying"


@frozen(kw_only=True)
class WayFlown:
    doctrine: str
    parameters: dict[str, float]
    """Those that differ from the doctrine's defaults."""
    weight: float
    """The share of battles."""
    about: str
    roles: dict[str, dict[str, Any]]
    """The doctrine and parameters of the ships with these roles, which have their own."""


def ways_flown(match: Match, force: Force) -> tuple[WayFlown, ...]:
    """By the side's own doctrine, or by `best` if that flew only some of its ships."""
    is_picked = force.name in match.picks
    ways = (match.picks[force.name] if is_picked else match.flying(force.side, None)).ways

    def setting(pilot: Found) -> dict[str, Any]:
        declared = load(pilot.source).parameters
        given = {key: value for each in pilot.variants for key, value in each.parameters.items()}
        values = given if is_picked else match.parameters(force.side, None, pilot)
        return {
            "doctrine": pilot.code_name,
            "parameters": {k: v for k, v in values.items() if v != declared[k].default},
        }

    return tuple(
        WayFlown(
            **setting(way.pilot),
            weight=round(way.weight / sum(each.weight for each in ways), 6),
            about=way.about,
            roles={role: setting(pilot) for role, pilot in way.roles.items()},
        )
        for way in ways
    )


def in_words(ways: Sequence[WayFlown]) -> str:
    shares: dict[str, float] = {}
    for way in ways:
        about = way.about or f"as {way.doctrine}"
        about = about.removesuffix(TUNED) if ways[1:] else about
        shares[about] = shares.get(about, 0) + way.weight
    if len(shares) == 1:
        return next(iter(shares))
    return ", or ".join(
        f"{about} (in {percent(share, 0)} of battles)" for about, share in shares.items()
    )


def each_in_words(match: Match) -> dict[str, str]:
    """By each side that `best` flew."""
    forces = [force for force in match.setup.forces if force.name in match.picks]
    return {force.name: in_words(ways_flown(match, force)) for force in forces}


def how_flown(match: Match) -> str:
    """As in " blue did best closing fast; red, hanging back." Empty if `best` flew neither."""
    if not match.picks:
        return ""
    (side, words), *rest = each_in_words(match).items()
    if rest and rest[0][1] == words:
        return f" Both sides did best {words}."
    return f" {side} did best {words}{''.join(f'; {name}, {own}' for name, own in rest)}."


def with_caveat(verdict: str, drafts: Iterable[Draft]) -> str:
    """An answer under named doctrines is about those, which may fly these ships badly."""
    named: dict[str, dict[str, None]] = {}
    has_own, is_by_side, picked = False, False, set[str]()
    for draft in drafts:
        is_by_side |= any(change.key for change in draft.request.changes.by("--doctrine"))
        for force, flyings in zip(draft.setup.forces, draft.flown.values(), strict=True):
            own = draft.doctrines[force.side.doctrine]
            picked |= {force.name} if all(map(is_best, flyings)) else set()
            for flying in (each for each in flyings if not is_best(each)):
                named.setdefault(force.name, {})[flying.name] = None
                has_own |= flying is not own
    if not named:
        return verdict
    sides = [
        f"{side} flown by {' or '.join([*names, *['best'] * (side in picked)])}"
        for side, names in named.items()
    ]
    is_short = len(named) <= 2 and all(len(names) <= 2 for names in named.values())
    more = " and no other --doctrine" * is_by_side
    more += ", and remove the doctrines of squadrons and events" * has_own
    return (
        f"{verdict}{'\n' if '\n' in verdict else ' '}That is for "
        f"{' and '.join(sides) if is_short else 'the doctrines named'}. For best play, give "
        f"--doctrine best{more}."
    )


def span_in_words(least: float, most: float) -> str:
    low, high = percent(least, 0), percent(most, 0)
    return low if low == high else f"from {low} to {high}"


def doubt_about(change: float, is_clear: bool, ways: Sequence[Estimate]) -> str:
    """Empty if what each ordinary way of flying makes of a change bears out the finding."""
    if not is_clear:
        return DEPENDS * any(way.excludes(0) for way in ways)
    contrary = [way for way in ways if way.value * change <= 0]
    is_plain = any(way.excludes(change) for way in contrary)
    return (DEPENDS if is_plain else MAY_DEPEND) * bool(contrary)


def spread_clause(doubt: str, told: str, subject: str = "that") -> str:
    """The end of a verdict, which says first if the spread throws doubt on it."""
    return f"{f', but {subject} {doubt}: ' if doubt else '; '}{OTHER_WAYS}, {told}"


def spread_cells(spread: Sequence[float | None] | None, of: str = "") -> dict[str, float | None]:
    """For a row of a table. They are blank unless `best` flew."""
    least, most = spread or (None, None)
    return {f"{of}spread_low": least, f"{of}spread_high": most}
