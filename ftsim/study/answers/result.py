"""The result of many battles of one match."""

import math
from collections.abc import Sequence
from typing import Any

from attrs import asdict, frozen

from ftsim.engine.results.columns import REASONS, Column, SideColumn, place_of
from ftsim.engine.terms import Reason
from ftsim.model.reading.names import counted
from ftsim.output.figures import percent
from ftsim.output.shell import command_line
from ftsim.study.answers.answer import Answer
from ftsim.study.answers.explanation import Explanation
from ftsim.study.answers.flying import (
    DEPENDS,
    MAY_DEPEND,
    WayFlown,
    each_in_words,
    how_flown,
    span_in_words,
    spread_cells,
    spread_clause,
    ways_flown,
    with_caveat,
)
from ftsim.study.answers.happenings import Happenings
from ftsim.study.answers.notes import notes_on
from ftsim.study.stats.intervals import z_among
from ftsim.study.stats.scorecard import DRAW, Flown, Scorecard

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
    flying: tuple[WayFlown, ...]
    flown: str
    """The same in words, if `best` flew it."""
    spread: tuple[float, float] | None
    """The least and most that it wins over the sound ways of flying, if `best` flew either side."""
    won_by: dict[str, int]
    ships_lost: float
    points_lost: float
    hull_lost: float
    escaped: float
    """These four are means a battle."""


@frozen(kw_only=True)
class OtherWay:
    """The match as it went when flown in an ordinary way, on the trial's dice."""

    about: str
    battles: int
    win_rates: dict[str, float]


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
    other_ways: tuple[OtherWay, ...]
    matchup: int | None = None
    """Its number among the stored rows."""
    explanation: Explanation | None = None
    happenings: dict[str, Happenings] | None = None
    """By side, with --why."""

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
        row = {"rules": self.rules, "side": name} | rates | shared | spread_cells(side.spread)
        for whose, own in (self.happenings or {}).items():
            row |= {"enemy_" * (whose != name) + key: each for key, each in asdict(own).items()}
        return row

    def table(self) -> list[dict[str, Any]]:
        return [self.row()]


def result_of(card: Scorecard, seed: int, matchup: int | None = None) -> Result:
    match, battles = card.match, card.battles
    sides = {name: _side(card, at) for at, name in enumerate(match.sides)}
    return Result(
        verdict=with_caveat(_verdict(card) + how_flown(match), [match]),
        notes=(*notes_on(match), *ailments(card)),
        scenario=match.request.name,
        title=match.setup.scenario.name,
        rules=match.setup.rules.name,
        doctrines=match.doctrine_names,
        seed=seed,
        battles=battles,
        sides=sides,
        draws=card.wins(DRAW),
        drawn_by=_endings(card, DRAW),
        mean_turns=card.mean(Column.TURNS),
        lengths={turns: int(count) for turns, count in enumerate(card.lengths) if count},
        unit_turns=int(card.totals[Column.UNIT_TURNS]),
        other_ways=tuple(
            OtherWay(
                about=other.about,
                battles=other.battles,
                win_rates={name: other.win_rate(at) for at, name in enumerate(match.sides)},
            )
            for other in card.others
        ),
        matchup=matchup,
    )


def _endings(card: Scorecard, winner: int) -> dict[str, int]:
    return {why: int(n) for why, n in zip(REASONS, card.endings[winner], strict=True) if n}


def _side(card: Scorecard, at: int) -> SideResult:
    force, rate = card.match.setup.forces[at], card.win_rate(at)
    return SideResult(
        doctrine=card.match.doctrine_names[force.name],
        ships=len(force.ships),
        points=force.points,
        wins=card.wins(at),
        win_rate=rate.value,
        low=rate.low,
        high=rate.high,
        flying=ways_flown(card.match, force),
        flown=each_in_words(card.match).get(force.name, ""),
        spread=card.spread(at),
        won_by=_endings(card, at),
        **{column.name.lower(): card.mean(place_of(column, at)) for column in SideColumn},
    )


def _verdict(card: Scorecard) -> str:
    ahead, behind = sorted((0, 1), key=card.wins, reverse=True)
    names, rate = card.match.sides, card.win_rate(ahead)
    drawn = card.wins(DRAW) / card.battles
    if drawn == 1:
        text = f"Neither side won any of {counted(card.battles, 'battle')}: all were drawn"
        ahead = max((0, 1), key=lambda side: sum(other.wins[side] for other in card.others))
        holds = not any(sum(other.wins) for other in card.others)
        return f"{text}{_spread(card, ahead, DEPENDS * (not holds))}."
    is_clear = _is_uneven((card.wins(ahead), card.wins(behind)), 1)
    doubt = _doubt(card, ahead, is_clear)
    return (
        f"Which side is favoured {doubt}: "
        * bool(doubt)
        + f"{names[ahead]} wins {percent(rate.value)} of {counted(card.battles, 'battle')} "
        f"({percent(rate.low)} to {percent(rate.high)}) and {names[behind]} "
        f"{percent(card.win_rate(behind).value)}"
        + f"; {percent(drawn)} are drawn" * bool(drawn)
        + f"{_spread(card, ahead)}."
        + " That is too close to say which side is favoured." * (not (doubt or is_clear))
    )


def _doubt(card: Scorecard, ahead: int, is_clear: bool) -> str:
    """Empty if the ordinary ways of flying bear out who is favoured, or that neither is."""
    if not is_clear:
        return DEPENDS * any(_is_uneven(other.wins, len(card.others)) for other in card.others)
    own = Flown("", card.battles, (card.wins(0), card.wins(1)))
    contrary = [other for other in card.others if other.wins[ahead] <= other.wins[1 - ahead]]
    changes = [other.change_from(own, side) for other in contrary for side in (0, 1)]
    return (DEPENDS if any(each.excludes(0) for each in changes) else MAY_DEPEND) * bool(contrary)


def _is_uneven(wins: Sequence[int], among: int) -> bool:
    return max(wins) - min(wins) > z_among(among) * math.sqrt(sum(wins))


def _spread(card: Scorecard, side: int, doubt: str = "") -> str:
    if not (spread := card.spread(side)):
        return ""
    return spread_clause(doubt, f"{card.match.sides[side]} wins {span_in_words(*spread)}")


def ailments(card: Scorecard) -> list[str]:
    notes = []
    if (timed_out := card.endings[DRAW, Reason.TIME_OUT] / card.battles) > _SICK:
        notes.append(
            f"{percent(timed_out)} of battles ran out of turns undecided. Raise turns, or start "
            "the fleets closer."
        )
    if (unfought := card.unfought / card.battles) > _SICK:
        notes.append(
            f"In {percent(unfought)} of battles no ship was ever fired on, as if the fleets never "
            "met. Check their places, courses, speeds and doctrines."
        )
    return notes


def notes_of(cards: Sequence[Scorecard]) -> tuple[str, ...]:
    """For a study of many matches: each note once, and how many of the matches are sick."""
    notes = notes_on(*(card.match for card in cards))
    if sick := [card for card in cards if ailments(card)]:
        example = command_line(sick[0].match.request.arguments())
        notes.append(
            f"{len(sick)} of {len(cards)} matchups are mostly undecided or unfought, such as "
            f"{example}. {ailments(sick[0])[0]}"
        )
    return tuple(notes)
