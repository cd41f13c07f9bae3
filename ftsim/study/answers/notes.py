"""What a reader of a result should know about the forces, who commands them, and the changes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ftsim.errors import InputError
from ftsim.model.reading.files import stand_in_note
from ftsim.model.reading.names import plain, some_of
from ftsim.model.rules.gauges import Order
from ftsim.model.scenario.changes import Change
from ftsim.model.scenario.effect import in_play, why_idle
from ftsim.model.scenario.loading import load_setup
from ftsim.play.draft import Draft

_MOST_RULES, _MOST_DESIGNS = 2, 6
"""Named in a note on several matches. Each match's own note names every design."""


_PLAINEST = ("charge", "drift")


def notes_on(*drafts: Draft) -> list[str]:
    """Each note once, however many of the matches it concerns."""
    notes = [
        note
        for draft in drafts
        for note in (*draft.setup.notes, *_kept_doctrines(draft), *_orders_not_given(draft))
    ]
    notes = [*dict.fromkeys(notes), *stand_ins(drafts)]
    return [*notes, *_illegal_designs(drafts), *_fixed_starts(drafts), *_budgets(drafts)]


def stand_ins(drafts: Sequence[Draft]) -> list[str]:
    """A note for each of the user's files that is played in place of a shipped doctrine."""
    doctrines = {name: found for draft in drafts for name, found in draft.doctrines.items()}
    files = dict.fromkeys(file for found in doctrines.values() for file in found.stand_ins)
    return [stand_in_note(file, "doctrine") for file in files]


def idle_changes(drafts: Sequence[Draft]) -> list[str]:
    """A note for each change that touches nothing in any of the matches that have it."""
    uses: dict[str, list[tuple[Change, Draft]]] = defaultdict(list)
    for draft in drafts:
        for change in draft.request.changes if draft.request.matchup is None else ():
            uses[str(change)].append((change, draft))
    notes = []
    for text, each in uses.items():
        unseen = []
        for change, draft in each:
            if (is_unseen := _is_unseen(change, draft)) is None:
                break
            unseen += [why_idle(change, draft.setup)] * is_unseen
        else:
            notes += [f"{text} touches nothing in this battle: {why}." for why in unseen[:1]]
    return notes


def _is_unseen(change: Change, draft: Draft) -> bool | None:
    """None if it takes effect, and False if it only repeats what the files say."""
    request, setup = draft.request, draft.setup
    flown = (f.side.doctrine for f in setup.forces if any(not s.squadron.doctrine for s in f.ships))
    if change.option == "--doctrine" and change.value in flown:
        return None  # without reading the scenario again, which is slow for large fleets
    try:
        other = load_setup(request.scenario, request.changes.without(change))
    except InputError:
        return None
    if in_play(other) != in_play(setup):
        return None
    return other.rules != setup.rules or other.scenario != setup.scenario


def _orders_not_given(draft: Draft) -> Iterator[str]:
    for force in draft.setup.forces if draft.setup.has_orders else ():
        gauges = (gauge for build in force.builds for gauge in build.gauges)
        orders = {
            g.name: None for g in gauges if isinstance(g.rule, Order) and g.rule.at == "orders"
        }
        for flying in draft.flown[force.name] if orders else ():
            if flying.name in _PLAINEST and not flying.stand_ins:
                yield f"{flying.name} never orders {', '.join(orders)}. Other doctrines may."


def _kept_doctrines(draft: Draft) -> Iterator[str]:
    changes = [c for c in draft.request.changes if c.address[3:] == ("doctrine",)]
    replaced = {change.address[2] for change in changes if change.address[1] == "sides"}
    for force in draft.setup.forces:
        own = {s.name or str(s.design): s.doctrine for s in force.side.ships if s.doctrine}
        if own and replaced & {"", plain(force.name)}:
            kept = ", ".join(f"{name} ({doctrine})" for name, doctrine in own.items())
            yield f"On side {force.name}, these keep their own doctrine: {kept}."


def _illegal_designs(drafts: tuple[Draft, ...]) -> Iterator[str]:
    """Rule sets are named together only if the same designs are illegal under each."""
    illegal: dict[str, dict[str, None]] = defaultdict(dict)
    for draft in drafts:
        for built in draft.setup.builds:
            if not built.price.legal:
                illegal[draft.setup.rules.name][built.name] = None
    alike: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name, names in illegal.items():
        alike[tuple(names)].append(name)
    for designs, rules in alike.items():
        yield not_legal(rules, designs, _MOST_DESIGNS if len(drafts) > 1 else len(designs))


def not_legal(rules: Sequence[str], designs: Sequence[str], most: int = _MOST_DESIGNS) -> str:
    return (
        f"Not legal under {some_of(rules, _MOST_RULES)}, and fought as they are: "
        f"{some_of(designs, most)}. ftsim check says why."
    )


def _fixed_starts(drafts: tuple[Draft, ...]) -> Iterator[str]:
    sides = [force.side for draft in drafts for force in draft.setup.forces]
    is_scattered = any(line.scatter or line.jumps_in for side in sides for line in side.ships)
    if not (is_scattered or any(draft.setup.leaves_to_chance for draft in drafts)):
        yield (
            "Every battle of a matchup starts from the same places, so the result may hang on one "
            "range band. For a broader answer, give the ships scatter = 3."
        )


def _budgets(drafts: tuple[Draft, ...]) -> Iterator[str]:
    empty = {
        f"The budget of {force.name}'s line of {line.design} buys no ship, so it is left out.": None
        for draft in drafts
        for force in draft.setup.forces
        for line in force.side.ships
        if line.budget and all(ship.squadron is not line for ship in force.ships)
    }
    yield from empty
    for force in drafts[0].setup.forces if len(drafts) == 1 else ():
        if force.size != len(force.ships):
            yield (
                f"The budget of {force.name} buys {force.size:.2f} ships, so some of its "
                f"{len(force.ships)} are left out of some battles."
            )
