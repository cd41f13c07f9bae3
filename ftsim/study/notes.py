"""What a reader of a result should know about the forces and who commands them."""

from collections.abc import Iterator

from ftsim.model.names import plain, some_of
from ftsim.study.match import Match

_MOST_RULES, _MOST_DESIGNS = 2, 6
"""Named in a note on several matches. Each match's own note names every design."""


def notes_on(*matches: Match) -> list[str]:
    """Each note once, however many of the matches it concerns."""
    notes = [note for match in matches for note in (*match.setup.notes, *_kept_doctrines(match))]
    return [*dict.fromkeys(notes), *_illegal_designs(matches), *_fixed_starts(matches)]


def _kept_doctrines(match: Match) -> Iterator[str]:
    replaced = {plain(side) for side, _ in match.request.doctrines}
    for force in match.setup.forces:
        own = {s.name or str(s.design): s.doctrine for s in force.side.ships if s.doctrine}
        if own and plain(force.name) in replaced:
            kept = ", ".join(f"{name} ({doctrine})" for name, doctrine in own.items())
            yield f"On side {force.name}, these keep the scenario's doctrine: {kept}."


def _illegal_designs(matches: tuple[Match, ...]) -> Iterator[str]:
    illegal = [
        (match.setup.rules.name, built.name)
        for match in matches
        for built in match.setup.builds
        if not built.price.legal
    ]
    if illegal:
        rules, designs = (list(dict.fromkeys(names)) for names in zip(*illegal, strict=True))
        most = _MOST_DESIGNS if len(matches) > 1 else len(designs)
        yield (
            f"Not legal under {some_of(rules, _MOST_RULES)}, and fought as they are: "
            f"{some_of(designs, most)}. ftsim check says why."
        )


def _fixed_starts(matches: tuple[Match, ...]) -> Iterator[str]:
    sides = [force.side for match in matches for force in match.setup.forces]
    if not any(squadron.scatter for side in sides for squadron in side.ships):
        yield (
            "Every battle starts from exactly the same places, so the result may hang on one range "
            "band. For a broader answer, give the ships scatter = 3."
        )
