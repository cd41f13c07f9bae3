"""Getting a study its battles: from the store if they are there, and else from the workers."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from attrs import evolve

from ftsim.doctrine.loader.source import Source
from ftsim.model.scenario.loading import scenario_stand_ins
from ftsim.output.files import check_outputs
from ftsim.play.draft import Draft
from ftsim.play.jobs import Job, Played
from ftsim.play.match import Match, ready
from ftsim.play.workers import Workers
from ftsim.study.answers.answer import Answer
from ftsim.study.answers.explanation import explain, whys_of
from ftsim.study.answers.happenings import happenings_of
from ftsim.study.answers.notes import idle_changes
from ftsim.study.answers.result import Result, result_of
from ftsim.study.best.bench import Pair, scaled
from ftsim.study.best.picker import Picker
from ftsim.study.question.spec import DEFAULT_BATTLES, MOST_BATTLES, Options, Study
from ftsim.study.stats.intervals import Z
from ftsim.study.stats.scorecard import Scorecard
from ftsim.study.storage.manifest import files_of
lazy from ftsim.study.question.saving import save_study
lazy from ftsim.study.question.sharing import shared
lazy from ftsim.study.storage.writing import Store, opened

type Margin = Callable[[Sequence[Scorecard]], float]
_SPREAD_BATTLES = {"run": 320, "sweep": 320, "balance": 320, "compare": 1000}
"""For each ordinary way of flying. A difference between two win rates needs more."""
_WHY_BATTLES = 500


class Sampler:
    def __init__(self, study: Study, workers: Workers) -> None:
        self.study, self.workers = study, workers
        self.store: Store | None = None
        self.notes: list[str] = []
        """On the question, to go before the answer's own."""
        self._sources: dict[Source, Source] = {}
        self._matches: dict[Draft, Match] = {}
        self._cards: dict[str, Scorecard] = {}
        self._stored: dict[str, Match] = {}
        self.picker = Picker(workers)
        self._picked: dict[Draft, Match] = {}

    def match(self, draft: Draft) -> Match:
        """A study runs each doctrine's file once, so that an edit midway changes nothing."""
        if draft not in self._matches:
            self._matches[draft] = ready(draft, self._sources)
        return self._matches[draft]

    def pick_among(self, draft: Draft, pairs: Sequence[Pair]) -> Pair:
        """Have `best` fly a match in the best of the ways that it and its neighbours have found."""
        match = self.match(draft)
        pair = self.picker.pair_among(match, pairs)
        self._picked[draft] = self.picker.library.flown(match, pair)
        return pair

    def each(self, matches: Sequence[Draft]) -> list[Scorecard]:
        """Play each match until its own win rates are known well enough."""
        groups = self.together([[match] for match in matches], lambda group: group[0].margin)
        return [group[0] for group in groups]

    def together(self, groups: Sequence[Sequence[Draft]], margin: Margin) -> list[list[Scorecard]]:
        """Play the same battles of every match in a group, until the group's margin is met.

        The count for each round comes from the rounds before it alone, so it does not depend on
        the workers, nor on what was stored.
        """
        cards = [[self._card(draft) for draft in group] for group in groups]
        precision = self.study.precision
        # Enough that a result seen only a few times in a round is not mistaken for never.
        first = _rounded(2 * Z * Z / precision) if precision else self.study.n or DEFAULT_BATTLES
        wanted = {at: max(first, *(r.battles for r in group)) for at, group in enumerate(cards)}
        while wanted:
            targets: dict[Scorecard, int] = {}
            for at, count in wanted.items():
                targets |= {r: max(count, targets.get(r, 0)) for r in cards[at]}
            self._extend(targets)
            shortfalls = {at: margin(cards[at]) / precision for at in wanted} if precision else {}
            wanted = {
                at: min(MOST_BATTLES, _rounded(wanted[at] * 1.02 * shortfall**2))
                for at, shortfall in shortfalls.items()
                if shortfall > 1 and wanted[at] < MOST_BATTLES
            }
        return cards

    def survey(self, match: Match, battles: int) -> Scorecard:
        """The first of a match's battles, played again with a closer look."""
        card = Scorecard(match, False)
        for _, each in self.workers.play([Job(match, self.study.seed, 0, battles, survey=True)]):
            card.add(each.rows)
            card.tallies.update(each.tallies)
        # The last digits of a sum of fractions depend on how the workers shared the battles.
        for key, total in card.tallies.items():
            card.tallies[key] = round(total, 6)
        return card

    def result(self, card: Scorecard) -> Result:
        match = card.match
        result = result_of(card, self.study.seed, self.store.number(match) if self.store else None)
        if not self.study.why:
            return result
        seen = self.survey(match, min(card.battles, scaled(match, _WHY_BATTLES)))
        explanation = explain(seen, whys_of(seen))
        return evolve(result, happenings={s: happenings_of(explanation, s) for s in match.sides})

    def finish[A: Answer](self, answer: A) -> A:
        answer = evolve(answer, question=self.study.title, notes=(*self.notes, *answer.notes))
        if self.store:
            # A gap may lie beyond the battles that this answer needed.
            matches = self._stored.values()
            gaps = [(match, gap) for match in matches for gap in self.store.gaps(match)]
            jobs = [Job(m, self.study.seed, gap.start, len(gap), explain=False) for m, gap in gaps]
            for at, played in self.workers.play(jobs):
                self.store.add(jobs[at].match, played.rows)
            answer = evolve(answer, folder=str(self.store.folder))
            self.store.conclude(answer)
            answer = evolve(answer, notes=(*answer.notes, *self.store.notes))
        return answer

    def _card(self, draft: Draft) -> Scorecard:
        asked, command = self.match(draft), self.study.command
        match = self._picked.get(draft) or self.picker.picked(asked)
        if match.key not in self._cards:
            battles = _SPREAD_BATTLES.get(command)
            others = self.picker.spread(asked, battles) if battles else ()
            self._cards[match.key] = Scorecard(match, command not in ("run", "sweep"), others)
        return self._cards[match.key]

    def _extend(self, targets: Mapping[Scorecard, int]) -> None:
        keeps_tallies, cards = self.study.command == "run" and not self.store, list(targets)
        wanted = [(card.match, range(card.battles, count)) for card, count in targets.items()]
        for at, played in self.battles(wanted, keeps_tallies):
            cards[at].add(played.rows)
            cards[at].tallies.update(played.tallies)

    def battles(
        self, wanted: Sequence[tuple[Match, range]], explain: bool = False
    ) -> Iterator[tuple[int, Played]]:
        """These battles of these matches, a piece at a time, each with its place in `wanted`."""
        store, jobs = self.store, list[tuple[int, Job]]()
        if store:
            self._stored |= {match.key: match for match, _ in wanted}
            store.enter([match for match, _ in wanted], self.picker.records)
        for at, (match, battles) in enumerate(wanted):
            if store:
                yield from ((at, Played(rows, Counter(), 0)) for rows in store.load(match, battles))
            for gap in filter(None, store.missing(match, battles) if store else [battles]):
                jobs.append((at, Job(match, self.study.seed, gap.start, len(gap), explain=explain)))
        for number, played in self.workers.play(job for _, job in jobs):
            at, job = jobs[number]
            if store:
                store.add(job.match, played.rows)
            yield at, played
        if store:
            store.flush()


def _rounded(battles: float) -> int:
    return 100 * math.ceil(battles / 100)


@contextmanager
def sampling(
    study: Study, drafts: Sequence[Draft], options: Options, asked: Sequence[Draft] = ()
) -> Iterator[Sampler]:
    """`drafts` are those known at the outset, by which stored rows are recognised.

    `asked` are the same as the user asked for them, if they were then refilled.
    """
    out, overwrite = options.get("out"), options.get("overwrite", False)
    workers = Workers(options.get("jobs"), options.get("scheduler"), options.get("progress", True))
    sampler = Sampler(study, workers)
    matches = [sampler.match(draft) for draft in drafts]
    sampler.notes += scenario_stand_ins(study.file) if study.file else []
    sampler.notes += idle_changes(asked or drafts)
    if study.thorough and not any(match.best_sides for match in matches):
        sampler.notes.append("--thorough touches nothing here, since best flies neither side.")
    inputs: list[str | Path] = [file for match in matches for file in match.files]
    outputs = options.get("outputs", ())
    inputs += filter(None, [study.file])
    inputs += files_of(Path(out), [output.path for output in outputs]) if out else ()
    if save := options.get("save"):
        save_study(study, Path(save), overwrite, outputs, inputs)
    check_outputs(outputs, inputs)
    is_stored = out or study.command == "tournament"
    question = shared(study, [f for match in matches for f in match.files]) if is_stored else {}
    with ExitStack() as stack:
        stack.enter_context(workers)
        if is_stored:
            sampler.store = stack.enter_context(opened(study, matches, out, overwrite, question))
            sampler.picker.records.update(sampler.store.trials)
        yield sampler
