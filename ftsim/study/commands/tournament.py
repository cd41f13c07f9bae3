"""`tournament`: every doctrine against every other, in each scenario under each rule set."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, Unpack

from attrs import evolve, frozen

from ftsim.doctrine.loader.finding import known_doctrines
from ftsim.model.reading.names import find, plain
from ftsim.model.reading.place import Place
from ftsim.model.scenario.changes import Change
from ftsim.output.figures import percent
from ftsim.play.draft import Draft
from ftsim.study.answers.answer import Answer
from ftsim.study.answers.result import Result, notes_of
from ftsim.study.question.cases import Case, cases_of, check_size
from ftsim.study.question.spec import Names, Options, Study, make_study
from ftsim.study.sampler import sampling
from ftsim.study.stats.scorecard import Scorecard
lazy from ftsim.study.stats.standings import Standings, safest, standings_of


@frozen(kw_only=True)
class Grid:
    """One scenario under one rule set: the first side's doctrines against the second's."""

    scenario: str
    case: str
    sides: tuple[str, ...]
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    cells: tuple[tuple[int, ...], ...]
    """Places in Tournament.matchups."""
    nash: dict[str, dict[str, float]]
    """By side, the mix of doctrines that wins most against the enemy's best answer to it."""
    rivals: dict[str, tuple[str, ...]]
    """By side, the doctrines that the battles cannot tell from that mix. Empty if it is clear."""
    value: float
    """The first side's win rate when both fly their mix."""


@frozen(kw_only=True)
class Tournament(Answer):
    seed: int
    matchups: tuple[Result, ...]
    grids: tuple[Grid, ...]
    standings: "tuple[Standings, ...]"  # noqa: UP037 (or attrs would import scipy to read it)

    def table(self) -> list[dict[str, Any]]:
        return [
            {"matchup": self.matchups[at].matchup, "case": grid.case} | self.matchups[at].row()
            for grid in self.grids
            for row in grid.cells
            for at in row
        ]


def tournament(scenarios: Names, **options: Unpack[Options]) -> Tournament:
    """Play `n` battles of every matchup, and store a row for each."""
    return answer(make_study("tournament", scenarios, options), options)


def drafts_of(study: Study) -> list[Draft]:
    return [match for _, rows in _pairings(study) for row in rows for match in row]


def answer(study: Study, options: Options) -> Tournament:
    pairings = _pairings(study)
    matches = [match for _, rows in pairings for row in rows for match in row]
    with sampling(study, matches, options) as sampler:
        cards = sampler.each(matches)
        places = iter(range(len(matches)))
        grids = [
            _grid(case, tuple(tuple(next(places) for _ in row) for row in rows), cards)
            for case, rows in pairings
        ]
        results = tuple(map(sampler.result, cards))
        standings = _standings(grids, cards)
        verdict = _verdict(grids, standings, results)
        return sampler.finish(
            Tournament(
                verdict=verdict,
                notes=notes_of(cards),
                seed=study.seed,
                matchups=results,
                grids=tuple(grids),
                standings=standings,
            )
        )


def _pairings(study: Study) -> list[tuple[Case, list[list[Draft]]]]:
    cases = cases_of(study)
    setups = [case.setup() for case in cases]
    every_side = list(dict.fromkeys(side for setup in setups for side in setup.scenario.sides))
    entrants = []
    for case, setup in zip(cases, setups, strict=True):
        for entrant in (entrant for entrant in case.entrants if entrant.key):
            Place(entrant.origin).choose(entrant.key, every_side, "side")
        entrants.append([_entrants(case, side) for side in setup.scenario.sides])
    check_size(study, sum(len(first) * len(second) for first, second in entrants))
    pairings = []
    for case, setup, (firsts, seconds) in zip(cases, setups, entrants, strict=True):
        flat = [case.draft(filter(None, pair)) for pair in product(firsts, seconds)]
        rows = [flat[at : at + len(seconds)] for at in range(0, len(flat), len(seconds))]
        _check_names_differ(study, [row[0] for row in rows], 0)
        _check_names_differ(study, rows[0], 1)
        pairings.append((evolve(case, name=case.name or setup.rules.name), rows))
    return pairings


def _entrants(case: Case, side: str) -> list[Change | None]:
    """None is the scenario's own doctrine."""
    entrants: dict[str, Change | None] = {
        name if {*name} & {*"./\\"} else plain(name): evolve(entrant, key=side, value=name)
        for entrant in case.entrants
        if not entrant.key or find(entrant.key, [side])
        for name in (_all() if plain(entrant.value) == "all" else [entrant.value])
    }
    return list(entrants.values()) or [None]


def _all() -> list[str]:
    """`best` is no one doctrine, and enters only by name."""
    return [name for name, where in known_doctrines().items() if where]


def _doctrine(match: Draft, side: int) -> str:
    return match.doctrine_names[match.sides[side]]


def _check_names_differ(study: Study, matches: list[Draft], side: int) -> None:
    names = [_doctrine(match, side) for match in matches]
    if twice := [name for name in names if names.count(name) > 1]:
        raise (study.place / "doctrines").error(f'two are called "{twice[0]}". Rename one file.')


def _grid(case: Case, cells: tuple[tuple[int, ...], ...], cards: list[Scorecard]) -> Grid:

    match = cards[cells[0][0]].match
    rows = tuple(_doctrine(cards[row[0]].match, 0) for row in cells)
    columns = tuple(_doctrine(cards[at].match, 1) for at in cells[0])
    ours, our_rivals = safest(rows, [[cards[at].won(0) for at in row] for row in cells])
    theirs, their_rivals = safest(
        columns, [[cards[at].won(1) for at in column] for column in zip(*cells, strict=True)]
    )
    return Grid(
        scenario=match.request.name,
        case=case.name,
        sides=tuple(match.sides),
        rows=rows,
        columns=columns,
        cells=cells,
        nash=dict(zip(match.sides, (ours, theirs), strict=True)),
        rivals=dict(zip(match.sides, (our_rivals, their_rivals), strict=True)),
        value=sum(
            ours[first] * theirs[second] * cards[at].win_rate(0).value
            for first, row in zip(rows, cells, strict=True)
            for second, at in zip(columns, row, strict=True)
        ),
    )


def _standings(grids: list[Grid], cards: list[Scorecard]) -> tuple[Standings, ...]:

    by_case: dict[str, list[Grid]] = defaultdict(list)
    for grid in grids:
        by_case[grid.case].append(grid)
    standings = []
    for case, own in by_case.items():
        entrants = {frozenset(names) for grid in own for names in (grid.rows, grid.columns)}
        games = [
            (first, second, cards[at].halves(0))
            for grid in own
            for first, row in zip(grid.rows, grid.cells, strict=True)
            for second, at in zip(grid.columns, row, strict=True)
        ]
        # A ranking of only some of the entrants would be taken for a ranking of them all.
        if len(entrants) == 1 and len(own[0].rows) > 1:
            standings.append(standings_of(case, games))
    return tuple(standings)


def _verdict(
    grids: list[Grid], standings: tuple[Standings, ...], results: tuple[Result, ...]
) -> str:
    if standings:
        return " ".join(map(_best, standings))
    if len(results) == 1:
        return results[0].verdict
    if len(grids) == 1:
        return _best_for_each_side(grids[0])
    several = len({grid.scenario for grid in grids}) > 1
    rates = "; ".join(
        f"{grid.sides[0]} wins {percent(grid.value)}"
        + f" in {grid.scenario}" * several
        + f" under {grid.case}"
        for grid in grids
    )
    if len(results) == len(grids):
        return f"{rates}."
    return f"When each side flies whichever of its entrants did best in these battles, {rates}."


def _best_for_each_side(grid: Grid) -> str:
    choices = [
        choice_in_words(side, mix, grid.rivals[side])
        for side, mix in grid.nash.items()
        if len(mix) > 1
    ]
    return (
        f"{'. '.join(choices)}. With each side flying what did best in these battles, "
        f"{grid.sides[0]} wins {percent(grid.value)}."
    )


def choice_in_words(side: str, mix: Mapping[str, float], rivals: Sequence[str]) -> str:
    if rivals:
        return f"{side} has no clearly safest choice among {', '.join(rivals)}"
    used = sorted(filter(mix.get, mix), key=lambda name: -mix[name])
    shares = ", ".join(f"{name} in {percent(mix[name], 0)}" for name in used)
    return (
        f"{side}'s safest choice is {f'a mix ({shares} of its battles)' if used[1:] else used[0]}"
    )


def _best(standings: Standings) -> str:
    best, *rest = standings.doctrines
    if not best.wins.value:
        return f"Under {standings.case}, no doctrine won a battle against another."
    if level := [other.doctrine for other in rest if other.rank == 1]:
        return (
            f"Under {standings.case}, {', '.join([best.doctrine, *level[:-1]])} and {level[-1]} "
            f"tie for most wins, with {percent(best.wins.value)} of their battles against the "
            "others."
        )
    rivals = [other.doctrine for other in rest if other.doctrine not in best.beats]
    lead = f"does not clearly beat {', '.join(rivals)}" if rivals else "clearly beats every other"
    return (
        f"Under {standings.case}, {best.doctrine} wins most, {percent(best.wins.value)} of its "
        f"battles against the others, and {lead}."
    )
