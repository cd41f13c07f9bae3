"""`run`: play one match many times, and explain the result."""

from pathlib import Path
from typing import Unpack

from attrs import evolve

from ftsim.play.draft import Draft
from ftsim.play.jobs import Job
from ftsim.study.answers.explanation import explain
from ftsim.study.answers.result import Result
from ftsim.study.question.cases import only_case
from ftsim.study.question.spec import Options, Study, make_study
from ftsim.study.sampler import sampling
from ftsim.study.stats.scorecard import Scorecard

_EXPLAINED_WHEN_STORED = 20_000


def run(scenario: str | Path, **options: Unpack[Options]) -> Result:
    """Play a scenario `n` times, or until `precision` is met."""
    return answer(make_study("run", scenario, options), options)


def drafts_of(study: Study) -> list[Draft]:
    return [only_case(study, "run").draft()]


def answer(study: Study, options: Options) -> Result:
    drafts = drafts_of(study)
    with sampling(study, drafts, options) as sampler:
        [card] = sampler.each(drafts)
        match = card.match
        result = sampler.result(card)
        if sampler.store:
            # Stored rows hold no tallies, so the first battles are played again for theirs.
            count, card = min(card.battles, _EXPLAINED_WHEN_STORED), Scorecard(match, False)
            for _, played in sampler.workers.play([Job(match, study.seed, 0, count)]):
                card.add(played.rows)
                card.tallies.update(played.tallies)
        explanation = explain(card)
        notes = (*result.notes, *explanation.ailments)
        return sampler.finish(evolve(result, explanation=explanation, notes=notes))
