"""`tune`: find a doctrine's best parameters for a scenario, and measure the gain on fresh dice."""

from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w
from attrs import asdict, evolve, frozen

from ftsim.doctrine.loader.finding import USER_FOLDER, Found, check_found_by_name, known_doctrines
from ftsim.doctrine.loader.running import load
from ftsim.doctrine.loader.source import Source
from ftsim.doctrine.toolkit.parameters import Declared
from ftsim.engine.results.columns import Column, Integers, SideColumn, place_of
from ftsim.errors import InputError
from ftsim.model.reading.names import plain
from ftsim.model.reading.place import Place
from ftsim.model.reading.settings import key_text
from ftsim.model.scenario.changes import Change, Settings
from ftsim.model.scenario.written import BEST
from ftsim.output.figures import percent, points
from ftsim.output.files import Kind, Output, check_outputs
from ftsim.output.shell import command_line
from ftsim.play.gathering import rows_of
from ftsim.play.jobs import Job
from ftsim.play.match import Match, ready
from ftsim.play.workers import Workers
from ftsim.study.answers.answer import Answer
from ftsim.study.answers.notes import idle_changes, notes_on
from ftsim.study.best.merit import hulls_of
from ftsim.study.best.picker import Picker
from ftsim.study.question.cases import Case, only_case
from ftsim.study.question.spec import Doctrines, make_study
from ftsim.study.stats.intervals import Estimate, Halves, Z, mean_and_error, mean_score
from ftsim.study.stats.search import Values, search

_MOST_GENERATIONS, _MOST_BATTLES = 10_000, 1_000_000
_SEARCH_SEEDS = 1 << 40
"""The search flips this bit of the seed, so that it never rolls the dice of an ordinary run."""
_TIE_BREAK = 0.05
"""Harm done breaks ties, so that the search can climb where every candidate loses or wins."""
_VARIANT = Kind("a variant")
_FINAL_ROUNDS = 5
_FOR_BEST = "admiral"


@frozen(kw_only=True)
class Gain:
    """Win rates, in which a draw earns nothing. Each has its 95% interval."""

    before: Estimate
    after: Estimate
    gain: Estimate


@frozen(kw_only=True)
class Tuning(Answer):
    scenario: str
    rules: str
    side: str
    doctrine: str
    started_from: Values
    parameters: Values
    before: Estimate
    after: Estimate
    gain: Estimate
    against: dict[str, Gain]
    seed: int
    battles: int
    """Played against each opponent, before and after, to measure the gain."""
    search_seed: int
    search_battles: int
    path: str
    """The variant's file."""

    def table(self) -> list[dict[str, Any]]:
        return [
            {"parameter": name, "before": self.started_from[name], "after": value}
            for name, value in self.parameters.items()
        ]


def tune(
    scenario: str | Path,
    *,
    side: str | None = None,
    doctrines: Doctrines = None,
    against: str | Path | Iterable[str | Path] | None = None,
    rules: str | Path | None = None,
    set: Settings = None,
    only: str | Iterable[str] | None = None,
    generations: int = 20,
    n: int = 200,
    fresh: int = 4000,
    seed: int | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
) -> Tuning:
    """Tune the doctrine of `side`, and save it as a variant in `out` or ai/DOCTRINE-tuned.toml.

    Each candidate plays `n` battles against each opponent. The gain is measured on `fresh` more.
    """
    _check_count("--generations", generations, _MOST_GENERATIONS)
    _check_count("-n", n, _MOST_BATTLES)
    _check_count("--fresh", fresh, _MOST_BATTLES)
    given = {"rules": rules, "doctrines": doctrines, "set": set, "seed": seed}
    study = make_study("run", scenario, given)
    case = only_case(study, "tune")
    sides = list(case.setup().scenario.sides)
    side = Place("--side").choose(side or sides[0], sides, "side")
    ours = sides.index(side)
    case, remarks = _with_a_doctrine_to_tune(case, side)
    opponents = _opponents(case, sides[1 - ours], _listed(against))
    usual = next(iter(opponents.values()))
    own = usual.setup.forces[ours].side
    if not own.fighters and all(squadron.doctrine for squadron in own.ships):
        raise InputError(
            f"--side: every squadron of {side} names a doctrine of its own, so the side's flies "
            "nothing. Remove one of those from the scenario, and give it with --doctrine."
        )
    for squadron in (s for s in own.ships if s.parameters and not s.doctrine):
        raise (squadron.place / "parameters").error(
            "would override the tuned ones here, but not where the variant is used. Move them to "
            "the side, or give the squadron a doctrine of its own."
        )
    if not isinstance(found := usual.doctrines[own.doctrine], Found):
        raise InputError(
            f'"{found.name}" is a mix, and only one doctrine can be tuned. Name it with '
            f"--doctrine {command_line([f'{side}=admiral'])}."
        )
    start = usual.parameters(own, None, found)
    free = _free_parameters(found, _listed(only))
    check_found_by_name(found)
    varied = found.code_name
    output = Output("--out", _path_for(out, found.name, varied), _VARIANT, overwrite)
    read = [file for match in opponents.values() for file in match.files]
    check_outputs([output], [*read, *filter(None, [study.file])])
    notes = (*remarks, *idle_changes([*opponents.values()]), *notes_on(*opponents.values()))

    with Workers(jobs, scheduler, progress) as workers:
        bench = _Bench([*map(Picker(workers).picked, opponents.values())], ours, workers)
        search_seed, rounds = study.seed ^ _SEARCH_SEEDS, count(0, n)

        def judge(candidates: Sequence[Values], length: int = 1) -> list[float]:
            # New dice each generation, so that nothing can be fitted to one run of luck.
            return bench.scores(candidates, search_seed, next(rounds), n * length)

        finalists = [start, *search(free, start, judge, generations, study.seed)]
        best = finalists[int(np.argmax(judge(finalists, _FINAL_ROUNDS)))]
        searched = bench.battles
        before, after = bench.wins([start, best], study.seed, fresh)

    gain = _gain(before, after)
    title, rule_set = usual.setup.scenario.name, usual.setup.rules.name
    if any(match.best_sides for match in opponents.values()):
        notes += (f"best picked its answer to the untuned {found.name}, and kept to it.",)
    against_whom = " and ".join(opponents)
    about = f"{varied} tuned for {side} in {title}, under {rule_set}, against {against_whom}"
    output.write(tomli_w.dumps({"about": about, "doctrine": varied, "parameters": best}).encode())
    return Tuning(
        verdict=_verdict(found.name, gain, fresh * len(opponents), best != start),
        notes=notes,
        scenario=usual.request.name,
        rules=rule_set,
        side=side,
        doctrine=found.name,
        started_from=start,
        parameters=best,
        **asdict(gain, recurse=False),
        against={
            name: _gain([b], [a]) for name, b, a in zip(opponents, before, after, strict=True)
        },
        seed=study.seed,
        battles=fresh,
        search_seed=search_seed,
        search_battles=searched,
        path=str(output.path),
    )


def _with_a_doctrine_to_tune(case: Case, side: str) -> tuple[Case, list[str]]:
    if plain(case.setup().scenario.sides[side].doctrine) != BEST or known_doctrines()[BEST]:
        return case, []
    changes = case.changes.under([Change(side, _FOR_BEST, "--doctrine", "--doctrine")])
    return evolve(case, changes=changes), [f"best has no parameters, so {_FOR_BEST} was tuned."]


def _opponents(case: Case, enemy: str, names: list[str]) -> dict[str, Match]:
    """The match against each, by its name."""
    loaded: dict[Source, Source] = {}
    drafts = {n: case.draft([Change(enemy, n, "--against", "--doctrine")]) for n in names}
    if not drafts:
        draft = case.draft()
        drafts = {draft.doctrine_names[enemy]: draft}
    return {name: ready(draft, loaded) for name, draft in drafts.items()}


class _Bench:
    """Plays candidates for one side against every opponent, all on the same dice."""

    def __init__(self, matches: list[Match], side: int, workers: Workers) -> None:
        self._matches, self._side, self._workers = matches, side, workers
        self._hulls = hulls_of(matches[0].setup)
        self.battles = 0

    def wins(self, candidates: Sequence[Values], seed: int, battles: int) -> list[list[Halves]]:
        """By candidate, then by opponent."""
        played = self._rows(candidates, seed, 0, battles)
        return [[self._won(rows) for rows in each] for each in played]

    def scores(
        self, candidates: Sequence[Values], seed: int, first: int, battles: int
    ) -> list[float]:
        played = self._rows(candidates, seed, first, battles)
        return [self._score(np.concatenate(each)) for each in played]

    def _won(self, rows: Integers) -> Halves:
        return np.where(rows[:, Column.WINNER] == self._side, 2, 0).astype(np.int8)

    def _score(self, rows: Integers) -> float:
        """Keeping its own hull counts only for a side that wins by living. Others would hide."""
        hulls = [place_of(SideColumn.HULL_LOST, side) for side in (0, 1)]
        lost = rows[:, hulls].mean(axis=0) / self._hulls
        goal = self._matches[0].setup.forces[self._side].side.goal
        wins_by_living = bool(goal.exit or goal.hold_out or goal.protect)
        lead = lost[1 - self._side] - wins_by_living * lost[self._side]
        return float(self._won(rows).mean() / 2 + _TIE_BREAK * lead)

    def _rows(
        self, candidates: Sequence[Values], seed: int, first: int, battles: int
    ) -> list[list[Integers]]:
        jobs = [
            Job(self._with(match, values), seed, first, battles, explain=False)
            for values in candidates
            for match in self._matches
        ]
        self.battles += battles * len(jobs)
        rows, each = rows_of(self._workers, jobs), len(self._matches)
        return [rows[at : at + each] for at in range(0, len(rows), each)]

    def _with(self, match: Match, values: Values) -> Match:
        """The same ships and code. Nothing is read or compiled again."""
        setup, request, name = match.setup, match.request, match.sides[self._side]
        side = evolve(setup.scenario.sides[name], parameters=frozendict(values))
        scenario = evolve(setup.scenario, sides=setup.scenario.sides | {name: side})
        forces = (evolve(f, side=side) if f.name == name else f for f in setup.forces)
        # So that the command in an error replays this very candidate.
        changes = request.changes.under([Change(key_text("sides", name, "parameters"), values)])
        return evolve(
            match,
            setup=evolve(setup, scenario=scenario, forces=tuple(forces)),
            request=evolve(request, changes=changes),
        )


def _gain(before: list[Halves], after: list[Halves]) -> Gain:
    weight = 1 / len(before)
    old, new = ([(halves, weight) for halves in each] for each in (before, after))
    gain, error = mean_and_error([*new, *((halves, -weight) for halves in before)])
    interval = Estimate(gain, max(-1.0, gain - Z * error), min(1.0, gain + Z * error))
    return Gain(before=mean_score(old), after=mean_score(new), gain=interval)


def _verdict(name: str, result: Gain, battles: int, has_changed: bool) -> str:
    before, gain = percent(result.before.value), result.gain
    if not has_changed:
        return f"The search found nothing better than {name} as it is, which wins {before}."
    doubt = "" if gain.low > 0 else " That is no clear gain: try a larger -n or more --generations."
    return (
        f"Tuning takes {name}'s win rate from {before} to {percent(result.after.value)} on "
        f"{battles:,} fresh battles: {points(gain.value)} points ({points(gain.low)} to "
        f"{points(gain.high)}).{doubt}"
    )


def _listed(names: str | Path | Iterable[str | Path] | None) -> list[str]:
    return [str(name) for name in ([names] if isinstance(names, str | Path) else names or ())]


def _check_count(option: str, number: int, most: int) -> None:
    if not (isinstance(number, int) and 1 <= number <= most):
        raise InputError(f"{option}: must be a whole number from 1 to {most:,}.")


def _free_parameters(found: Found, only: list[str]) -> dict[str, Declared]:
    declared = {key: p for key, p in load(found.source).parameters.items() if p.low < p.high}
    if not declared:
        raise InputError(
            f'Doctrine "{found.name}" has no parameters to tune. Choose another with --doctrine '
            "SIDE=NAME. `ftsim list doctrines` shows their parameters."
        )
    names = [Place("--only").choose(n, declared, "parameter", f" of {found.name}") for n in only]
    return {key: p for key, p in declared.items() if key in names or not names}


def _path_for(out: str | Path | None, name: str, varied: str) -> Path:
    path = Path(out or USER_FOLDER / f"{name}-tuned.toml")
    if path.suffix.lower() != ".toml":
        raise InputError(f"--out: {path} must end in .toml, as in {USER_FOLDER / 'mine.toml'}.")
    if plain(path.stem) == plain(varied):
        raise InputError(
            f'--out: "{varied}" is the doctrine itself. Give the variant another name.'
        )
    return path
