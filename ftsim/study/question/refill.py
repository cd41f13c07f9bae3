"""Refilling fleets to their points, exactly, when `balance` changes a price or a budget."""

from collections.abc import Mapping

from attrs import evolve

from ftsim.errors import InputError
from ftsim.model.reading.settings import key_text
from ftsim.model.scenario.changes import Change
from ftsim.model.scenario.setting_up import set_up
from ftsim.model.scenario.setup import Force
from ftsim.model.ships.shipyard import build
from ftsim.play.draft import Draft


def prices_in(draft: Draft, force: Force) -> list[int]:
    scenario, rules = draft.setup.scenario, draft.setup.rules
    names = [str(squadron.design) for squadron in force.side.ships]
    known = {ship.build.name: ship.build for ship in force.ships}
    builds = (
        known.get(n) or build(n, scenario.designs[n], rules, force.side.tech.rows) for n in names
    )
    return [max(1, built.price.points_with_fighters) for built in builds]


def refill(draft: Draft, budgets: Mapping[str, float]) -> Draft:
    """Give each side its budget. One whose lines have their own gets what they come to."""
    setup, request = draft.setup, draft.request
    given = {f.name: b for f in setup.forces if (b := _budget(draft, f, budgets.get(f.name)))}
    if not given:
        return draft
    sides = {n: evolve(s, budget=given.get(n, s.budget)) for n, s in setup.scenario.sides.items()}
    try:
        refilled = set_up(evolve(setup.scenario, sides=frozendict(sides)), setup.rules)
    except InputError as error:
        raise InputError(
            f"--budget: the fleets cannot be refilled at every value tried. Change it, or narrow "
            f"the range. {error}"
        ) from None
    # So that the command in an error replays these very fleets.
    spelt = [Change(key_text("sides", n, "budget"), b, "--budget") for n, b in given.items()]
    return evolve(
        draft,
        setup=evolve(setup, scenario=refilled.scenario, forces=refilled.forces),
        request=evolve(request, changes=request.changes.under(spelt)),
    )


def _budget(draft: Draft, force: Force, asked: float | None) -> float | None:
    lines = force.side.ships
    own = sum(line.budget or 0 for line in lines)
    if all(line.budget is not None for line in lines):
        return own
    if asked is None and own and force.side.budget is None:
        priced = zip(lines, prices_in(draft, force), strict=True)
        counts = ((1 if s.count is None else s.count) * p for s, p in priced if s.budget is None)
        return own + sum(counts)
    return asked and max(asked, own)
