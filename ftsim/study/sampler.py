"""Getting a study its battles: from the store if they are there, and else from the workers."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from attrs import evolve

from ftsim.study.answer import Answer
from ftsim.study.intervals import Z
from ftsim.study.jobs import Job
from ftsim.study.match import Match
from ftsim.study.record import Record
from ftsim.study.result import Result, result_of
from ftsim.study.saving import save_study
from ftsim.study.spec import DEFAULT_BATTLES, MOST_BATTLES, Options, Study
from ftsim.study.workers import Workers

if TYPE_CHECKING:
    from ftsim.study.store import Store

A = TypeVar("A", bound=Answer)
Margin = Callable[[Sequence[Record]], float]


class Sampler:
    def __init__(self, study: Study, workers: Workers, store: "Store | None") -> None:
        self.study, self.workers, self.store = study, workers, store
        self._records: dict[str, Record] = {}

    def each(self, matches: Sequence[Match]) -> list[Record]:
        """Play each match until its own win rates are known well enough."""
        groups = self.together([[match] for match in matches], lambda group: group[0].margin)
        return [group[0] for group in groups]

    def together(self, groups: Sequence[Sequence[Match]], margin: Margin) -> list[list[Record]]:
        """Play the same battles of every match in a group, until the group's margin is met.

        The count for each round comes from the rounds before it alone, so it does not depend on
        the workers, nor on what was stored.
        """
        records = [[self._record(match) for match in group] for group in groups]
        precision = self.study.precision
        # Enough that a result seen only a few times in a round is not mistaken for never.
        first = _rounded(2 * Z * Z / precision) if precision else self.study.n or DEFAULT_BATTLES
        wanted = {at: max(first, *(r.battles for r in group)) for at, group in enumerate(records)}
        while wanted:
            targets: dict[Record, int] = {}
            for at, count in wanted.items():
                targets |= {r: max(count, targets.get(r, 0)) for r in records[at]}
            self._extend(targets)
            shortfalls = {at: margin(records[at]) / precision for at in wanted} if precision else {}
            wanted = {
                at: min(MOST_BATTLES, _rounded(wanted[at] * 1.02 * shortfall**2))
                for at, shortfall in shortfalls.items()
                if shortfall > 1 and wanted[at] < MOST_BATTLES
            }
        return records

    def result(self, record: Record) -> Result:
        return result_of(
            record, self.study.seed, self.store.number(record.match) if self.store else None
        )

    def finish(self, answer: A) -> A:
        answer = evolve(answer, question=self.study.title)
        if self.store:
            answer = evolve(answer, folder=str(self.store.folder))
            self.store.conclude(answer)
        return answer

    def _record(self, match: Match) -> Record:
        if match.key not in self._records:
            self._records[match.key] = Record(match, self.study.command not in ("run", "sweep"))
        return self._records[match.key]

    def _extend(self, targets: Mapping[Record, int]) -> None:
        explain = self.study.command == "run" and not self.store
        if self.store:
            self.store.enter([record.match for record in targets])
        jobs: list[tuple[Record, Job]] = []
        for record, count in targets.items():
            record.make_room(count)
            missing = [range(record.battles, count)]
            if self.store:
                missing = self.store.load(record.match, missing[0], record.add)
            for battles in filter(None, missing):
                job = Job(
                    record.match, self.study.seed, battles.start, len(battles), explain=explain
                )
                jobs.append((record, job))
        for at, played in self.workers.play(job for _, job in jobs):
            record = jobs[at][0]
            record.add(played.rows)
            record.tallies.update(played.tallies)
            if self.store:
                self.store.add(record.match, played.rows)
        if self.store:
            self.store.flush()


def _rounded(battles: float) -> int:
    return 100 * math.ceil(battles / 100)


@contextmanager
def sampling(study: Study, matches: Sequence[Match], options: Options) -> Iterator[Sampler]:
    """`matches` are those known at the outset, by which stored rows are recognised."""
    if save := options.get("save"):
        save_study(study, Path(save), options.get("overwrite", False))
    with ExitStack() as stack:
        workers = Workers(
            options.get("jobs"), options.get("scheduler"), options.get("progress", True)
        )
        stack.enter_context(workers)
        store = None
        if options.get("out") or study.command == "tournament":
            from ftsim.study.store import opened  # polars is slow to import

            out, overwrite = options.get("out"), options.get("overwrite", False)
            store = stack.enter_context(opened(study, matches, out, overwrite))
        yield Sampler(study, workers, store)
