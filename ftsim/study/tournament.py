"""`tournament`: every doctrine against every other, in each scenario under each rule set."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import product
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from attrs import evolve, frozen

from ftsim.doctrine.finding import known_doctrines
from ftsim.model.names import find, plain
from ftsim.study.answer import Answer, percent
from ftsim.study.cases import Case, cases_of, check_size
from ftsim.study.match import Match
from ftsim.study.record import Record
from ftsim.study.result import Result, notes_of
from ftsim.study.sampler import sampling
from ftsim.study.spec import Names, Options, Study, make_study

if TYPE_CHECKING:
    from ftsim.study.matchups import Standings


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
    """By side, the mix of doctrines that leaves the enemy no better answer."""
    value: float
    """The first side's score when both fly their mix."""


@frozen(kw_only=True)
class Tournament(Answer):
    seed: int
    matchups: tuple[Result, ...]
    grids: tuple[Grid, ...]
    standings: tuple["Standings", ...]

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


def matches_of(study: Study) -> list[Match]:
    return [match for _, rows in _pairings(study) for row in rows for match in row]


def answer(study: Study, options: Options) -> Tournament:
    pairings = _pairings(study)
    matches = [match for _, rows in pairings for row in rows for match in row]
    with sampling(study, matches, options) as sampler:
        records = sampler.each(matches)
        places = iter(range(len(matches)))
        grids = [
            _grid(case, tuple(tuple(next(places) for _ in row) for row in rows), records)
            for case, rows in pairings
        ]
        results = tuple(map(sampler.result, records))
        standings = _standings(grids, records)
        verdict = _verdict(grids, standings, results)
        return sampler.finish(
            Tournament(
                verdict=verdict,
                notes=notes_of(records),
                seed=study.seed,
                matchups=results,
                grids=tuple(grids),
                standings=standings,
            )
        )


def _pairings(study: Study) -> list[tuple[Case, list[list[Match]]]]:
    cases = cases_of(study)
    written = [case.match(doctrines={}) for case in cases]
    every_side = list(dict.fromkeys(side for match in written for side in match.sides))
    entrants = []
    for case, match in zip(cases, written, strict=True):
        for side in filter(None, dict(case.doctrines)):
            (study.place / "doctrines").choose(side, every_side, "side")
        entrants.append([_entrants(case, side) for side in match.sides])
    check_size(study, sum(len(first) * len(second) for first, second in entrants))
    pairings = []
    for case, match, (firsts, seconds) in zip(cases, written, entrants, strict=True):
        flat = [
            case.match(
                doctrines={s: name for s, name in zip(match.sides, pair, strict=True) if name}
            )
            for pair in product(firsts, seconds)
        ]
        rows = [flat[at : at + len(seconds)] for at in range(0, len(flat), len(seconds))]
        _check_names_differ(study, [row[0] for row in rows], 0)
        _check_names_differ(study, rows[0], 1)
        pairings.append((evolve(case, name=case.name or match.setup.rules.name), rows))
    return pairings


def _entrants(case: Case, side: str) -> list[str]:
    """An empty name is the scenario's own doctrine."""
    names = [name for wanted, name in case.doctrines if not wanted or find(wanted, [side])]
    spelt = [n for name in names for n in (known_doctrines() if plain(name) == "all" else [name])]
    return list({plain(name): name for name in spelt}.values()) or [""]


def _doctrine(match: Match, side: int) -> str:
    return match.doctrine_names[match.sides[side]]


def _check_names_differ(study: Study, matches: list[Match], side: int) -> None:
    names = [_doctrine(match, side) for match in matches]
    if twice := [name for name in names if names.count(name) > 1]:
        raise (study.place / "doctrines").error(f'two are called "{twice[0]}". Rename one file.')


def _grid(case: Case, cells: tuple[tuple[int, ...], ...], records: list[Record]) -> Grid:
    from ftsim.study.matchups import nash_mix  # scipy and networkx are slow to import

    match = records[cells[0][0]].match
    rows = tuple(_doctrine(records[row[0]].match, 0) for row in cells)
    columns = tuple(_doctrine(records[at].match, 1) for at in cells[0])
    scores = np.array([[records[at].halves(0).mean() / 2 for at in row] for row in cells])
    (ours, value), (theirs, _) = nash_mix(scores), nash_mix(1 - scores.T)
    mixes = dict(zip(rows, ours, strict=True)), dict(zip(columns, theirs, strict=True))
    return Grid(
        scenario=match.request.name,
        case=case.name,
        sides=tuple(match.sides),
        rows=rows,
        columns=columns,
        cells=cells,
        nash=dict(zip(match.sides, mixes, strict=True)),
        value=value,
    )


def _standings(grids: list[Grid], records: list[Record]) -> tuple["Standings", ...]:
    from ftsim.study.matchups import standings_of

    by_case: dict[str, list[Grid]] = defaultdict(list)
    for grid in grids:
        by_case[grid.case].append(grid)
    standings = []
    for case, own in by_case.items():
        entrants = {frozenset(names) for grid in own for names in (grid.rows, grid.columns)}
        games = [
            (first, second, records[at].halves(0))
            for grid in own
            for first, row in zip(grid.rows, grid.cells, strict=True)
            for second, at in zip(grid.columns, row, strict=True)
        ]
        # A ranking of only some of the entrants would be taken for a ranking of them all.
        if len(entrants) == 1 and len(own[0].rows) > 1:
            standings.append(standings_of(case, games))
    return tuple(standings)


def _verdict(
    grids: list[Grid], standings: tuple["Standings", ...], results: tuple[Result, ...]
) -> str:
    if standings:
        return " ".join(map(_best, standings))
    if len(results) == 1:
        return results[0].verdict
    if len(grids) == 1:
        return _best_for_each_side(grids[0])
    several = len({grid.scenario for grid in grids}) > 1
    scores = "; ".join(
        f"{grid.sides[0]} scores {percent(grid.value)}"
        + f" in {grid.scenario}" * several
        + f" under {grid.case}"
        for grid in grids
    )
    return f"When both sides pick their best doctrines, {scores}."


def _best_for_each_side(grid: Grid) -> str:
    choices = [
        f"{side}'s safest choice is {mix_in_words(mix)}"
        for side, mix in grid.nash.items()
        if len(mix) > 1
    ]
    return f"{', and '.join(choices)}. {grid.sides[0]} then scores {percent(grid.value)}."


def mix_in_words(mix: Mapping[str, float]) -> str:
    used = sorted(filter(mix.get, mix), key=lambda name: -mix[name])
    if len(used) == 1:
        return used[0]
    return f"a mix ({', '.join(f'{name} in {mix[name]:.0%}' for name in used)} of its battles)"


def _best(standings: "Standings") -> str:
    best, *rest = standings.doctrines
    rivals = [other.doctrine for other in rest if other.doctrine not in best.beats]
    lead = f"does not clearly beat {', '.join(rivals)}" if rivals else "clearly beats every other"
    return (
        f"Under {standings.case}, {best.doctrine} scores highest, {percent(best.score.value)}, "
        f"and {lead}."
    )
