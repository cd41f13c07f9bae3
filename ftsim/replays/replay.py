"""`replay`: one battle, played again with its log on."""

import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from attrs import asdict, evolve, frozen

from ftsim.engine.results.columns import Column, in_words
from ftsim.engine.stepping import SteppedBattle
from ftsim.engine.terms import NOBODY
from ftsim.errors import DoctrineError, InputError
from ftsim.model.reading.place import Place
from ftsim.model.scenario.changes import Settings
from ftsim.model.scenario.loading import locate_scenario
from ftsim.output.files import Output, check_outputs
from ftsim.play.faults import blaming
from ftsim.play.jobs import Job, watched
from ftsim.play.match import Match, ready
from ftsim.play.workers import Workers
from ftsim.replays.frames import Facts
from ftsim.replays.narration import Narrator
from ftsim.study.answers.flying import how_flown
from ftsim.study.answers.notes import idle_changes, notes_on
from ftsim.study.best.picker import Picker
from ftsim.study.question.cases import only_case
from ftsim.study.question.spec import Doctrines, make_study
from ftsim.study.storage.manifest import files_of
from ftsim.study.storage.opening import stored_match

MOST_SEARCHED = 20_000
_LAST_BATTLE = 10**15


@frozen(kw_only=True, repr=False)
class Replay:
    scenario: str
    rules: str
    doctrines: dict[str, str]
    """By side."""
    seed: int
    battle: int
    winner: str | None
    reason: str | None
    """None if a doctrine's fault stopped the battle."""
    turns: int
    row: Facts
    """The battle's row in a run, or empty after a fault."""
    error: str | None
    notes: list[str]
    table: Facts | None
    terrain: list[Facts]
    """Each frame has their places."""
    is_vector: bool
    scores: dict[str, float] | None
    arcs: list[str]
    """Clockwise from dead ahead."""
    ships: list[Facts]
    flights: list[Facts]
    events: list[Facts]
    frames: list[Facts]
    """Every ship and flight as deployed, and then at the end of each turn."""

    def to_json(self) -> dict[str, Any]:
        """What --json prints."""
        return asdict(self, recurse=False)

    def __repr__(self) -> str:
        return f"<Replay of battle {self.battle} of {self.scenario!r}: winner {self.winner!r}>"


class StoppedError(DoctrineError):
    """A doctrine stopped the battle. `replay` holds it up to that moment."""

    def __init__(self, replay: Replay) -> None:
        super().__init__(replay)
        self.replay = replay

    def __str__(self) -> str:
        return str(self.replay.error)


def replay(
    scenario: str | Path,
    *,
    seed: int | None = None,
    battle: int = 0,
    rules: str | Path | None = None,
    doctrines: Doctrines = None,
    set: Settings = None,
    thorough: bool = False,
    winner: str | None = None,
    matchup: int | None = None,
    jobs: int | None = None,
    progress: bool = True,
    outputs: Sequence[Output] = (),
) -> Replay:
    """Battle number `battle` of a run, or with `winner` the first from there that this side wins.

    `scenario` may be a folder of stored rows, of which `matchup` picks one match. With `jobs=0`
    doctrines run in this process, for a debugger. `outputs` are files that the caller will write.
    """
    if not (hasattr(battle, "__index__") and 0 <= battle <= _LAST_BATTLE):
        raise InputError(f"--battle: must be a whole number from 0 to {_LAST_BATTLE:,}.")
    options: Any = {"seed": seed, "rules": rules, "doctrines": doctrines, "set": set}
    options["thorough"] = thorough or None
    match, seed, notes = _match_of(scenario, matchup, options)
    is_stored = match.request.matchup is not None
    paths = [output.path for output in outputs]
    named = files_of(Path(scenario), paths) if is_stored else [locate_scenario(scenario)]
    check_outputs(outputs, [*match.files, *named])
    with Workers(jobs, progress=progress) as workers:
        job = Job(Picker(workers).picked(match), seed, int(battle), 1, explain=False)
        if winner is not None:
            job = evolve(job, first=_first_won_by(winner, job, workers))
        return workers.call(partial(_record, notes=notes, debugging=jobs == 0), job)


def replay_match(match: Match, seed: int, battle: int) -> Replay:
    with Workers(1, progress=False) as workers:
        return workers.call(
            partial(_record, notes=[], debugging=False), Job(match, seed, battle, 1)
        )


def _match_of(
    scenario: str | Path, matchup: int | None, options: Any
) -> tuple[Match, int, list[str]]:
    if matchup is not None or _is_a_folder(scenario):
        if any(options[key] is not None for key in ("seed", "rules", "set", "thorough")):
            raise InputError(
                f"{scenario}: stored rows keep their own seed, rules, settings and flying. "
                "Pick one with --matchup and --battle."
            )
        return stored_match(scenario, matchup, options["doctrines"])
    study = make_study("run", scenario, options)
    draft = only_case(study, "replay").draft()
    return ready(draft), study.seed, idle_changes([draft])


def _is_a_folder(name: str | Path) -> bool:
    """A scenario wins over a folder of its name."""
    try:
        locate_scenario(name)
    except InputError:
        if not os.path.isdir(name):  # noqa: PTH112 (unlike Path's, it takes any text)
            raise
        return True
    return False


def _first_won_by(winner: str, job: Job, workers: Workers) -> int:
    outcomes = {"draw": NOBODY} | {side: at for at, side in enumerate(job.match.sides)}
    name = Place("--winner").choose(winner, outcomes, "side")
    # A short look first, since the workers cannot be called back from a long one.
    for start, end in ((0, 100), (100, MOST_SEARCHED)):
        for _, played in workers.play([evolve(job, first=job.first + start, count=end - start)]):
            if len(found := played.rows[played.rows[:, Column.WINNER] == outcomes[name]]):
                return int(found[0, Column.BATTLE])
    what = "was drawn" if outcomes[name] == NOBODY else f"was won by {name}"
    raise InputError(
        f"--winner: none of the {MOST_SEARCHED:,} battles from number {job.first:,} {what}. "
        f"To look further, give --battle {job.first + MOST_SEARCHED}."
    )


def _record(job: Job, notes: list[str], debugging: bool) -> Replay:
    match = job.match
    stepped = SteppedBattle(match.setup, match.commission)
    narrator = Narrator(stepped)

    def play() -> None:
        with blaming(match, stepped.arena, job.seed):
            for phase in stepped.play(job.seed, job.first):
                narrator.watch(phase)

    row: Facts = {}
    error = None
    try:
        with redirect_stdout(sys.stderr if debugging else narrator.printed):
            play() if debugging or match.is_trusted else watched(job, stepped.arena, play)
        assert stepped.row is not None
        row = in_words(stepped.row, match.sides)
    except DoctrineError as fault:
        error = str(fault).partition("\nThe run is stopped")[0]
    setup, table = match.setup, match.setup.scenario.table
    made = Replay(
        scenario=setup.scenario.name,
        rules=setup.rules.name,
        doctrines=match.doctrine_names,
        seed=job.seed,
        battle=job.first,
        winner=row.get("winner"),
        reason=row.get("reason"),
        turns=stepped.state.turn,
        row=row,
        error=error,
        notes=[*notes, *notes_on(match), *filter(None, [how_flown(match).strip()])],
        table={"width": table.width, "height": table.height} if table else None,
        terrain=narrator.terrain(),
        is_vector=setup.rules.movement.vector is not None,
        scores=narrator.scores(),
        arcs=list(setup.rules.arcs),
        ships=narrator.ships(),
        flights=narrator.flights(),
        events=narrator.events,
        frames=narrator.frames(),
    )
    if error:
        raise StoppedError(made)
    return made
