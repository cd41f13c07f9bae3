"""`league`: designs, or whole fleets, ranked at equal points."""

import math
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from attrs import frozen

from ftsim.errors import InputError
from ftsim.model.reading.names import plain, some_of
from ftsim.output.figures import percent
from ftsim.play.draft import Draft
from ftsim.study.answers.answer import Answer
from ftsim.study.answers.notes import not_legal
from ftsim.study.answers.why import Why
from ftsim.study.engagements.brief import Brief
from ftsim.study.engagements.exchange import Exchange, play_round
from ftsim.study.engagements.fleets import Fleet
from ftsim.study.engagements.flying import caveat, flown_against, in_words
from ftsim.study.engagements.ground import Bout, Ground, equal_points
from ftsim.study.engagements.table import check_odds, meet
from ftsim.study.question.spec import Names, Options, Study, flattened, make_study
from ftsim.study.stats.beating import clear_wins, cycles_in, evenly
from ftsim.study.stats.intervals import Estimate, Z, mean_score, z_among

MOST_ENTRANTS = 60
_BATTLES, _FEWEST, _MOST = 60_000, 96, 2400
"""By default: at equal points in all, and the limits on that for one pair."""
_ROUNDS = 3
_MISFIT = 0.15
"""About how far a pair's even odds stray from any set of prices, in their logarithm."""
_FIELD = 8
"""The most opponents against which a way of flying is picked."""


@frozen(kw_only=True)
class Standing:
    rank: int
    points: int
    ships: int
    score: float
    """Against the rest at equal points, a draw being a half."""
    score_low: float
    score_high: float
    worth: float
    """The price at which it would be even with the middling entrant."""
    low: float
    high: float
    beats: tuple[str, ...]
    beaten_by: tuple[str, ...]
    flown: str
    why: Why


@frozen(kw_only=True)
class League(Answer):
    rules: str
    seed: int
    battles: int
    of_fleets: bool
    standings: dict[str, Standing]
    scores: dict[str, dict[str, Estimate]]
    cycles: tuple[tuple[str, ...], ...]

    def table(self) -> list[dict[str, Any]]:
        keys = ("rank", "points", "score", "score_low", "score_high", "worth", "low", "high")
        return [
            {"entrant": name, "rules": self.rules} | {key: getattr(place, key) for key in keys}
            for name, place in self.standings.items()
        ]


def league(
    *designs: Names,
    fleets: bool = False,
    engagements: str | Path | None = None,
    **options: Unpack[Options],
) -> League:
    """Rank stock designs, and those in design or ship-builder files. None means all the stock.

    With `fleets`, each file's fleets enter whole. `n` is the battles of each pair at equal points.
    """
    own = {"fleets": fleets, "engagements": engagements}
    return answer(make_study("league", flattened(designs), {**options, **own}), options)


def _entrants(brief: Brief) -> list[Fleet]:
    entrants = brief.entrants() if brief.study.designs else brief.stock()
    if len(entrants) == 1:
        taken = plain(entrants[0].name)
        entrants += [each for each in brief.field("opponents") if plain(each.name) != taken]
        brief.notes.append(f"{entrants[0].name} had no rival, so it met the standard opponents.")
    brief.check_changes()
    if not 2 <= len(entrants) <= MOST_ENTRANTS:
        raise InputError(
            f"A league takes from 2 to {MOST_ENTRANTS} entrants, and this has {len(entrants):,}. "
            "Name others, or give --fleets to enter each file's fleet whole."
        )
    for pair in combinations(entrants, 2):
        check_odds(*pair)
    builds = dict.fromkeys(built for each in entrants for built, _ in each.lines)
    brief.notes += dict.fromkeys(note for built in builds for note in built.notes)
    if illegal := [built.name for built in builds if not built.price.legal]:
        brief.notes.append(not_legal([brief.rules.name], illegal))
    brief.note_idle_changes(entrants)
    return entrants


def _founders(entrants: Sequence[Fleet]) -> list[Bout]:
    return [Bout(each, entrants[0], equal_points(each, entrants[0]), 0, 0) for each in entrants]


def drafts_of(study: Study) -> list[Draft]:
    ground = Ground(Brief(study))
    return [ground.draft(bout) for bout in _founders(_entrants(ground.brief))]


def answer(study: Study, options: Options) -> League:
    ground = Ground(Brief(study))
    entrants = _entrants(ground.brief)
    pairs, names = list(combinations(entrants, 2)), [each.name for each in entrants]
    battles = study.n or max(_FEWEST, min(_MOST, _BATTLES // len(pairs)))
    with ground.opened(_founders(entrants), options) as sampler:
        by_price = sorted(entrants, key=lambda each: (each.points, each.key))
        picks = flown_against(ground, entrants, by_price[:: math.ceil(len(entrants) / _FIELD)])
        with sampler.workers.meter.stage("Battles", round(1.8 * battles * len(pairs))):
            met, exchange = meet(ground, pairs, picks, battles)
            count = max(1, min(len(ground.family.drawn), battles // 120))
            for _ in range(_ROUNDS):
                play_round(ground, [exchange], count, math.ceil(battles / 4 / count))
            whys = {each: ground.why(exchange.sample_for(each)) for each in entrants}
        overall = {a: mean_score(evenly([met[a, b][0] for b in names if b != a])) for a in names}
        ranked = sorted(names, key=lambda name: -overall[name].value)
        wins, worths = clear_wins(names, met), _worths(entrants, exchange)
        standings = {
            each.name: Standing(
                rank=1 + sum(other.value > score.value for other in overall.values()),
                points=each.points,
                ships=each.ships,
                score=score.value,
                score_low=score.low,
                score_high=score.high,
                worth=worths[each].value,
                low=worths[each].low,
                high=worths[each].high,
                beats=tuple(other for other in ranked if wins.has_edge(each.name, other)),
                beaten_by=tuple(other for other in ranked if wins.has_edge(other, each.name)),
                flown=in_words(ground, picks[each]),
                why=whys[each],
            )
            for each in sorted(entrants, key=lambda each: ranked.index(each.name))
            for score in [overall[each.name]]
        }
        cycles = cycles_in(wins, ranked)
        return sampler.finish(
            League(
                verdict=_verdict(standings, cycles) + caveat(ground),
                rules=ground.brief.rules.name,
                seed=study.seed,
                battles=ground.battles,
                of_fleets=study.fleets,
                standings=standings,
                scores={
                    a: {b: mean_score(evenly(met[a, b])) for b in ranked if b != a} for a in ranked
                },
                cycles=cycles,
            )
        )


def _worths(entrants: Sequence[Fleet], exchange: Exchange) -> dict[Fleet, Estimate]:
    """The prices that come nearest to making every pair even, by least squares on their logarithms.

    They are scaled so that the middling entrant is worth what it costs. One too weak to hold its
    own at any odds tried is worth nothing.
    """
    fit, listed = exchange.fit(), np.log([each.points for each in entrants])
    signs = np.array([[(e is f.theirs) - (e is f.ours) for e in entrants] for f in exchange.fights])
    # A pair that no odds could even up says little about either, and must not sway the rest.
    is_evened = exchange.are_evened()
    doubts = np.where(is_evened, fit.errors, 1.0) ** 2
    weights = 1 / np.sqrt(doubts + _MISFIT**2)
    is_placed = (signs[is_evened] != 0).any(axis=0)
    placed = is_placed if is_placed.any() else ~is_placed
    solver = np.linalg.pinv(signs * weights[:, None]) * weights
    solver -= solver[placed].mean(axis=0)
    logs, errors = solver @ fit.even, np.sqrt(solver**2 @ doubts)
    logs -= np.median((logs - listed)[placed])
    arms = Z * np.hypot(errors, np.median(errors[placed]))
    worths, lows, highs = (np.exp(logs + side * arms).round(1) for side in (0, -1, 1))
    is_hopeless = ~is_placed & (logs < listed)
    worths[is_hopeless] = lows[is_hopeless] = 0
    found = zip(worths.tolist(), lows.tolist(), highs.tolist(), strict=True)
    return {each: Estimate(*own) for each, own in zip(entrants, found, strict=True)}


def _verdict(standings: dict[str, Standing], cycles: Sequence[Sequence[str]]) -> str:
    def is_level(one: Standing, other: Standing) -> bool:
        # Two entrants alone have one sample between them, so their errors add.
        arms = [(each.score_high - each.score_low) / 2 / Z for each in (one, other)]
        error = sum(arms) if len(standings) == 2 else math.hypot(*arms)
        return abs(one.score - other.score) <= z_among(len(standings) - 1) * error

    def told(end: str, called: str) -> str:
        place = standings[end]
        return (
            f"{called} scores {percent(place.score, 0)} against the rest, and is worth "
            f"{place.worth:,.0f} ({place.low:,.0f} to {place.high:,.0f}) where it costs "
            f"{place.points:,.0f}"
        )

    first, *_, last = standings
    best = [name for name, each in standings.items() if is_level(each, standings[first])]
    cycle = f" Some wins go round: {' beats '.join([*cycles[0], cycles[0][0]])}." if cycles else ""
    if last in best:
        return f"None of the {len(standings)} clearly does best overall at equal points.{cycle}"
    lead = f"{some_of(best, 3)} share the lead" if best[1:] else f"{first} does best"
    text = f"At equal points {lead}: {told(first, first if best[1:] else 'it')}."
    return f"{text} At the foot, {told(last, last)}.{cycle}"
