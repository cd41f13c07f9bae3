"""The result of many battles of one match."""

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from ftsim.engine.columns import REASONS, Column, SideColumn, place_of
from ftsim.engine.terms import Reason
from ftsim.model.names import counted
from ftsim.study.answer import Answer
from ftsim.study.explanation import Explanation
from ftsim.study.figures import percent
from ftsim.study.intervals import share
from ftsim.study.notes import notes_on
from ftsim.study.record import DRAW, Record
from ftsim.study.shell import command_line

_SICK = 0.5
"""The share of battles beyond which a fault in the scenario is pointed out."""


@frozen(kw_only=True)
class SideResult:
    doctrine: str
    ships: int
    points: int
    wins: int
    win_rate: float
    low: float
    high: float
    """`low` and `high` bound a 95% interval."""
    won_by: dict[str, int]
    ships_lost: float
    points_lost: float
    hull_lost: float
    escaped: float
    """These four are means a battle."""


@frozen(kw_only=True)
class Result(Answer):
    scenario: str
    title: str
    rules: str
    doctrines: dict[str, str]
    seed: int
    battles: int
    sides: dict[str, SideResult]
    draws: int
    drawn_by: dict[str, int]
    mean_turns: float
    lengths: dict[int, int]
    """The number of battles that lasted each number of turns."""
    unit_turns: int
    matchup: int | None = None
    """Its number among the stored rows."""
    explanation: Explanation | None = None

    def row(self) -> dict[str, Any]:
        row: dict[str, Any] = {"scenario": self.scenario, "rules": self.rules}
        for letter, (name, side) in zip("ab", self.sides.items(), strict=True):
            row[f"side_{letter}"] = name
            for key in ("doctrine", "win_rate", "low", "high"):
                row[f"{key}_{letter}"] = getattr(side, key)
        draws = self.draws / self.battles
        return row | {"draw_rate": draws, "mean_turns": self.mean_turns, "battles": self.battles}

    def row_for(self, name: str) -> dict[str, Any]:
        """From one side's point of view."""
        side = self.sides[name]
        rates = {"win_rate": side.win_rate, "low": side.low, "high": side.high}
        shared = {key: self.row()[key] for key in ("draw_rate", "mean_turns", "battles")}
        return {"rules": self.rules, "side": name} | rates | shared

    def table(self) -> list[dict[str, Any]]:
        return [self.row()]


def result_of(record: Record, seed: int, matchup: int | None = None) -> Result:
    match, battles = record.match, record.battles
    sides = {name: _side(record, at) for at, name in enumerate(match.sides)}
    return Result(
        verdict=_verdict(record),
        notes=(*notes_on(match), *ailments(record)),
        scenario=match.request.name,
        title=match.setup.scenario.name,
        rules=match.setup.rules.name,
        doctrines=match.doctrine_names,
        seed=seed,
        battles=battles,
        sides=sides,
        draws=record.wins(DRAW),
        drawn_by=_endings(record, DRAW),
        mean_turns=record.mean(Column.TURNS),
        lengths={turns: int(count) for turns, count in enumerate(record.lengths) if count},
        unit_turns=int(record.totals[Column.UNIT_TURNS]),
        matchup=matchup,
    )


def _endings(record: Record, winner: int) -> dict[str, int]:
    return {why: int(n) for why, n in zip(REASONS, record.endings[winner], strict=True) if n}


def _side(record: Record, at: int) -> SideResult:
    force, rate = record.match.setup.forces[at], record.win_rate(at)
    return SideResult(
        doctrine=record.match.doctrine_names[force.name],
        ships=len(force.ships),
        points=force.points,
        wins=record.wins(at),
        win_rate=rate.value,
        low=rate.low,
        high=rate.high,
        won_by=_endings(record, at),
        **{column.name.lower(): record.mean(place_of(column, at)) for column in SideColumn},
    )


def _verdict(record: Record) -> str:
    ahead, behind = sorted((0, 1), key=record.wins, reverse=True)
    names, rate = record.match.sides, record.win_rate(ahead)
    drawn = record.wins(DRAW) / record.battles
    if drawn == 1:
        return f"Neither side won any of {counted(record.battles, 'battle')}: all were drawn."
    decided = record.wins(ahead) + record.wins(behind)
    is_clear = share(record.wins(ahead) / decided, decided).excludes(0.5)
    return (
        f"{names[ahead]} wins {percent(rate.value)} of {counted(record.battles, 'battle')} "
        f"({percent(rate.low)} to {percent(rate.high)}) and {names[behind]} "
        f"{percent(record.win_rate(behind).value)}"
        + (f"; {percent(drawn)} are drawn." if drawn else ".")
        + ("" if is_clear else " That is too close to say which side is favoured.")
    )


def ailments(record: Record) -> list[str]:
    notes = []
    if (timed_out := record.endings[DRAW, Reason.TIME_OUT] / record.battles) > _SICK:
        notes.append(
            f"{percent(timed_out)} of battles ran out of turns undecided. Raise turns, or start "
            "the fleets closer."
        )
    if (unfought := record.unfought / record.battles) > _SICK:
        notes.append(
            f"In {percent(unfought)} of battles no ship was ever fired on, as if the fleets never "
            "met. Check their places, courses, speeds and doctrines."
        )
    return notes


def notes_of(records: Sequence[Record]) -> tuple[str, ...]:
    """For a study of many matches: each note once, and how many of the matches are sick."""
    notes = notes_on(*(record.match for record in records))
    if sick := [record for record in records if ailments(record)]:
        example = command_line(sick[0].match.request.arguments())
        notes.append(
            f"{len(sick)} of {len(records)} matchups are mostly undecided or unfought, such as "
            f"{example}. {ailments(sick[0])[0]}"
        )
    return tuple(notes)
