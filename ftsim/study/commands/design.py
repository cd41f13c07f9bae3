"""`design`: the legal designs that do best for their points, and the answers to them."""

import math
from collections.abc import Sequence
from itertools import combinations, product
from pathlib import Path
from random import Random
from string import ascii_lowercase
from typing import Any

import numpy as np
from attrs import define, evolve

from ftsim.errors import InputError
from ftsim.model.reading.schema import unstructure
from ftsim.output.files import Kind, Output
from ftsim.play.draft import Draft
from ftsim.study.answers.designs import (
    Designs,
    FoundDesign,
    described,
    design_file,
    in_common,
    verdict_on,
)
from ftsim.study.best.ways import Pick
from ftsim.study.designing import search
from ftsim.study.designing.breeding import Breeder
from ftsim.study.designing.drawing_office import Blueprint, DrawingOffice
from ftsim.study.engagements.brief import Brief
from ftsim.study.engagements.exchange import Exchange, play_round
from ftsim.study.engagements.fleets import Fleet
from ftsim.study.engagements.flying import caveat, flown_against, in_words
from ftsim.study.engagements.ground import Bout, Ground, opening_odds
from ftsim.study.engagements.table import meet
from ftsim.study.question.spec import Names, Options, Study, make_study, with_outputs
from ftsim.study.stats.beating import clear_wins, cycles_in, evenly
from ftsim.study.stats.intervals import mean_score

_DESIGN_FILE = Kind("a design file")
_GENERATIONS, _BATTLES = 30, 240
_WINNERS, _MOST_ANSWERS = 3, 3
_CLEAR = 0.56
"""The share of battles that an answer must win for the search to go on and answer it."""


def design(
    study: str | Path | None = None,
    *,
    mass: str | tuple[int, int] | None = None,
    without: Names = None,
    out: str | Path | None = None,
    store: str | Path | None = None,
    generations: int | None = None,
    engagements: str | Path | None = None,
    **options: Any,
) -> Designs:
    """Search the legal designs, and write the best to the design file `out`.

    `store` is a folder for the battles' rows. `n` is the battles of each pair in the final.
    """
    own = {"mass": mass, "without": without, "generations": generations, "engagements": engagements}
    playing: Any = options | {"out": store}
    return answer(make_study("design", study, options | own), playing, Path(out) if out else None)


@define
class _Question:
    ground: Ground
    office: DrawingOffice
    opponents: list[Fleet]
    breeder: Breeder
    blueprints: list[Blueprint]
    """The first generation."""

    @property
    def founders(self) -> list[Bout]:
        return [Bout(each, each, 1, 0, 0) for each in self.opponents]


def _question(study: Study) -> _Question:
    brief = Brief(study)
    opponents, hulls = brief.field("opponents"), brief.field("hulls")
    brief.check_changes()
    stock = [fleet.first_ship.design for fleet in (*hulls, *opponents)]
    masses = [fleet.first_ship.design.mass for fleet in (*brief.stock(), *hulls, *opponents)]
    least, most = study.mass or (min(masses), max(masses))
    if least > most:
        raise (study.place / "mass").error(f'must have the least first, as in "{most}:{least}".')
    office = DrawingOffice(brief.rules, (least, most), study.without)
    breeder = Breeder(office, Random(study.seed))
    blueprints = [plan for plan in breeder.founders(stock) if office.built(plan)]
    if not blueprints:
        raise InputError(
            f"No legal, armed design of mass {least} to {most} was found under {brief.rules.name}. "
            "Widen --mass, or allow more weapons."
        )
    return _Question(Ground(brief), office, opponents, breeder, blueprints)


def drafts_of(study: Study) -> list[Draft]:
    question = _question(study)
    return [*map(question.ground.draft, question.founders)]


class _Contest:
    """The search against the opponents, and then for an answer to each champion in turn."""

    def __init__(self, question: _Question) -> None:
        self._question, self._ground = question, question.ground
        self.picks: dict[Fleet, Pick] = flown_against(
            self._ground, question.opponents, question.opponents
        )
        self.answers: dict[Fleet, Fleet] = {}
        """By each answer, what it answers."""
        self.unanswered: Fleet | None = None
        generations = self._ground.brief.study.generations or _GENERATIONS
        self._plans = list(question.blueprints)
        best = self._search("Searching", question.opponents, generations)
        plans = [*best[:_WINNERS], *best[search.LEADERS :]]
        self.winners = [self._entered(plan, "design", question.opponents) for plan in plans]
        champion = self.winners[0]
        for _ in range(_MOST_ANSWERS):
            plan, *_ = self._search("Seeking an answer", [champion], math.ceil(generations / 3))
            rival = self._entered(plan, "answer", [champion])
            if rival.key == champion.key or self._wins(rival, champion) < _CLEAR:
                self.unanswered = champion
                break
            if any(rival.key == each.key for each in self.designs):
                break
            self.answers[rival] = champion
            champion = rival

    @property
    def designs(self) -> list[Fleet]:
        return [*self.winners, *self.answers]

    def _search(self, doing: str, opponents: Sequence[Fleet], generations: int) -> list[Blueprint]:
        question, flown = self._question, {each: self.picks[each] for each in opponents}
        with self._ground.sampler.workers.meter.stage(doing, search.BATTLES * (generations + 4)):
            finder = search.Search(self._ground, question.office, question.breeder, flown)
            best = finder.run(self._plans, generations)
        self._plans = [*best, *self._plans]
        return best

    def _entered(self, plan: Blueprint, kind: str, opponents: Sequence[Fleet]) -> Fleet:
        built = self._question.office.built(plan)
        assert built is not None
        # Letters, since a number would be taken for a rank in the final.
        earlier = sum(each.name.startswith(f"{kind}-") for each in self.picks)
        name = f"{kind}-{ascii_lowercase[earlier]}"
        fleet = Fleet.of(name, [evolve(built, name=name)])
        self.picks |= flown_against(self._ground, [fleet], opponents)
        return fleet

    def _wins(self, ours: Fleet, theirs: Fleet) -> float:
        ground, picks = self._ground, (self.picks[ours], self.picks[theirs])
        ratio = opening_odds(ours, theirs)
        bouts = [Bout(ours, theirs, ratio, at, at, picks) for at in range(12)]

        def play() -> float:
            tallies = ground.spar(bouts, 24, ground.brief.study.seed ^ search.DICE)
            return sum(int(t.wins[0]) for t in tallies) / sum(t.battles for t in tallies)

        return float(ground.noted([bout.facts for bout in bouts], play))


def answer(study: Study, options: Options, path: Path | None = None) -> Designs:
    question = _question(study)
    ground, opponents, rules = question.ground, question.opponents, question.ground.brief.rules
    output = path and Output("--out", path, _DESIGN_FILE, options.get("overwrite", False))
    options = with_outputs(options, [output] if output else [])
    with ground.opened(question.founders, options) as sampler:
        contest = _Contest(question)
        pairs = [*product(contest.designs, opponents), *combinations(contest.designs, 2)]
        battles = study.n or _BATTLES
        with sampler.workers.meter.stage("The final", round(1.6 * battles * len(pairs))):
            met, exchange = meet(ground, pairs, contest.picks, battles)
            for _ in range(4):
                play_round(ground, [exchange], 2, math.ceil(battles / 16))
        scores = {
            each: mean_score(evenly([met[each.name, foe.name][0] for foe in opponents]))
            for each in contest.designs
        }
        worths = {each: _worth(exchange, each, opponents) for each in contest.designs}
        ranked = sorted(contest.designs, key=lambda f: (-scores[f].value, -worths[f] / f.points))
        names = [each.name for each in (*ranked, *opponents)]
        wins = clear_wins(names, met)
        designs = {
            each.name: FoundDesign(
                points=each.points,
                score=scores[each].value,
                low=scores[each].low,
                high=scores[each].high,
                worth=worths[each],
                answers=contest.answers[each].name if each in contest.answers else None,
                beats=tuple(name for name in names if wins.has_edge(each.name, name)),
                beaten_by=tuple(name for name in names if wins.has_edge(name, each.name)),
                about=described(each.first_ship),
                design=unstructure(each.first_ship.design),
                flown=in_words(ground, contest.picks[each]),
                why=ground.why(exchange.sample_for(each)),
            )
            for each in ranked
        }
        last = contest.unanswered and contest.unanswered.name
        beats_all = last and all(wins.has_edge(last, foe.name) for foe in opponents)
        dominant = last if last and beats_all and not designs[last].beaten_by else None
        cycles = cycles_in(wins, names)
        if output:
            spec = ground.brief.rules_from(output.path.parent)
            output.write(design_file(designs, rules.name, spec))
        winners, stock = ([f.first_ship for f in each] for each in (ranked[:_WINNERS], opponents))
        return sampler.finish(
            Designs(
                verdict=verdict_on(designs, dominant, cycles, names[len(ranked) :], rules.name)
                + caveat(ground),
                rules=rules.name,
                seed=study.seed,
                battles=ground.battles,
                designs=designs,
                in_common=in_common(winners, stock),
                dominant=dominant,
                cycles=cycles,
                scores={
                    a: {b: mean_score(evenly(met[a, b])) for b in names if b != a} for a in designs
                },
                path=str(path) if path else None,
            )
        )


def _worth(exchange: Exchange, fleet: Fleet, opponents: Sequence[Fleet]) -> float:
    """The median over the opponents, since it may beat one of them at any odds."""
    fights = zip(exchange.fights, exchange.fit().even, strict=True)
    each = [
        f.theirs.points / np.exp(e) for f, e in fights if f.ours is fleet and f.theirs in opponents
    ]
    return round(float(np.median(each)), 1)
