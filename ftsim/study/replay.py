"""One battle, played again with its log on."""

from contextlib import redirect_stdout
from typing import Any

from attrs import asdict, frozen

from ftsim.engine.clock import Arena, BattleFaultError
from ftsim.engine.deployment import COLUMNS, SIDE_COLUMNS
from ftsim.engine.terms import NOBODY, Reason
from ftsim.study.faults import explain
from ftsim.study.match import Match
from ftsim.study.recording import Record, Recorder, word_for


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
    row: Record
    """The battle's row in a run, or empty after a fault."""
    error: str | None
    notes: list[str]
    table: Record | None
    arcs: list[str]
    """Clockwise from dead ahead."""
    ships: list[Record]
    flights: list[Record]
    events: list[Record]
    frames: list[Record]
    """Every ship and flight as deployed, and then at the end of each turn."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self, recurse=False)

    def __repr__(self) -> str:
        return f"<Replay of battle {self.battle} of {self.scenario!r}: winner {self.winner!r}>"


def replay_match(match: Match, seed: int, battle: int) -> Replay:
    """A doctrine's fault is not raised: the replay ends there and holds the error."""
    arena = Arena(match.setup, match.commission, 1, logging=True)
    recorder = Recorder(arena)
    row: Record = {}
    error = None
    try:
        with redirect_stdout(recorder.printed):
            numbers = arena.play(seed, battle, 1, recorder.watch)[0].tolist()
        names = [*COLUMNS, *(f"{side}.{name}" for side in match.sides for name in SIDE_COLUMNS)]
        row = dict(zip(names, numbers, strict=True))
        row["winner"] = None if row["winner"] == NOBODY else match.sides[row["winner"]]
        row["reason"] = word_for(Reason(row["reason"]))
    except BattleFaultError as fault:
        error = str(explain(match, arena, fault.battle, seed))
    setup = match.setup
    table = setup.scenario.table
    return Replay(
        scenario=setup.scenario.name,
        rules=setup.rules.name,
        doctrines=match.doctrine_names,
        seed=seed,
        battle=battle,
        winner=row.get("winner"),
        reason=row.get("reason"),
        turns=arena.batch.battles[0].turn,
        row=row,
        error=error,
        notes=setup.notes,
        table=table and {"width": table.width, "height": table.height},
        arcs=list(setup.rules.arcs),
        ships=recorder.ships(),
        flights=recorder.flights(),
        events=recorder.events,
        frames=recorder.frames,
    )
