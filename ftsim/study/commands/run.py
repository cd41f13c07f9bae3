"""`run`: play one match many times, and explain the result."""

from pathlib import Path
from typing import Unpack

from attrs import evolve

from ftsim.play.draft import Draft
from ftsim.play.jobs import Job
from ftsim.play.match import Match
from ftsim.study.answers import saved_flying
from ftsim.study.answers.explanation import explain, whys_of
from ftsim.study.answers.result import Result
from ftsim.study.answers.why import Why
from ftsim.study.best.bench import scaled
from ftsim.study.question.cases import only_case
from ftsim.study.question.spec import Options, Study, make_study, with_outputs
from ftsim.study.sampler import Sampler, sampling
from ftsim.study.stats.scorecard import Scorecard

_FEWEST_SURVEYED, _MOST_EXPLAINED = 120, 20_000


def run(
    scenario: str | Path, *, save_flying: str | Path | None = None, **options: Unpack[Options]
) -> Result:
    """Play a scenario `n` times, or until `precision` is met.

    `save_flying` is a folder, in which each side gets a variant that flies as it was flown.
    """
    folder = Path(save_flying) if save_flying else None
    return answer(make_study("run", scenario, options), options, folder)


def drafts_of(study: Study) -> list[Draft]:
    return [only_case(study, "run").draft()]


def answer(study: Study, options: Options, flying: Path | None = None) -> Result:
    drafts = drafts_of(study)
    if flying:
        options = with_outputs(options, saved_flying.flying_files(drafts[0], flying))
    with sampling(study, drafts, options) as sampler:
        if flying:
            picked = sampler.picker.picked(sampler.match(drafts[0]))
            saved_flying.save_flying(picked, flying, options.get("overwrite", False))
        [card] = sampler.each(drafts)
        match = card.match
        result = sampler.result(card)
        if sampler.store:
            # Stored rows hold no tallies, so the first battles are played again for theirs.
            count, card = min(card.battles, _MOST_EXPLAINED), Scorecard(match, False)
            for _, played in sampler.workers.play([Job(match, study.seed, 0, count)]):
                card.add(played.rows)
                card.tallies.update(played.tallies)
        explanation = explain(card, _surveyed(sampler, match, result.battles))
        notes = (*result.notes, *explanation.ailments)
        return sampler.finish(evolve(result, explanation=explanation, notes=notes))


def _surveyed(sampler: Sampler, match: Match, played: int) -> dict[str, Why]:
    count = min(played, _MOST_EXPLAINED, max(scaled(match, _FEWEST_SURVEYED), played // 20))
    return whys_of(sampler.survey(match, count))
