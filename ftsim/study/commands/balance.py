"""`balance`: the value of a key at which a fight is even."""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, Unpack

from attrs import Factory, define, frozen

from ftsim.model.rules.bands import FINEST
from ftsim.model.scenario.changes import Change
from ftsim.play.draft import Draft
from ftsim.study.answers.answer import Answer
from ftsim.study.answers.evenness import Trial, even_spread, sentence_for
from ftsim.study.answers.flying import each_in_words, spread_cells, with_caveat
from ftsim.study.answers.result import notes_of
from ftsim.study.best.bench import Pair
from ftsim.study.question.axes import Axis, axes_of
from ftsim.study.question.cases import Case, cases_of, label_of, side_in
from ftsim.study.question.refill import prices_in, refill
from ftsim.study.question.spec import Names, Options, Study, Variants, Vary, make_study
from ftsim.study.sampler import Sampler, sampling
from ftsim.study.stats.intervals import Estimate, mean_score
from ftsim.study.stats.scorecard import DRAW, Scorecard

_FIRST_LOOKS = 5
_FEW_SHIPS = 4
_FINEST = 64
"""A range of fractions is searched down to this many steps."""


@frozen(kw_only=True)
class Even:
    case: str
    side: str
    value: float | None
    """None if no value in the range balances."""
    low: float | None
    high: float | None
    """The values that the battles cannot tell from even. None if that runs past the range."""
    spread: tuple[float | None, float | None] | None
    """Under `best`, the least and most such value over the sound ways of flying, or None if that
    lies beyond the range."""
    budgets: dict[str, float]
    trials: tuple[Trial, ...]
    sentence: str


@frozen(kw_only=True)
class Balance(Answer):
    seed: int
    key: str
    cases: tuple[Even, ...]

    @property
    def value(self) -> float | None:
        """The first case's."""
        return self.cases[0].value

    def table(self) -> list[dict[str, Any]]:
        return [
            {"case": even.case, "side": even.side, "key": self.key}
            | {"even_at": even.value, "even_low": even.low, "even_high": even.high}
            | {"value": trial.value, "score": trial.score.value}
            | {"low": trial.score.low, "high": trial.score.high}
            | {f"points_{x}": points for x, points in zip("ab", trial.points.values(), strict=True)}
            | {"battles": trial.battles}
            | spread_cells(even.spread, "even_")
            for even in self.cases
            for trial in even.trials
        ]


def balance(
    scenarios: Names,
    vary: Vary = None,
    *,
    budget: float | None = None,
    variants: Variants = None,
    side: str | None = None,
    **options: Unpack[Options],
) -> Balance:
    """Search the range in `vary` for the value at which both sides win equally often."""
    own = {"vary": vary, "budget": budget, "variants": variants, "side": side}
    return answer(make_study("balance", scenarios, {**options, **own}), options)


@define
class _Search:
    study: Study
    case: Case
    axis: Axis
    ends: tuple[Draft, Draft]
    budgets: dict[str, float]
    trials: dict[float, Trial] = Factory(dict)
    cards: list[Scorecard] = Factory(list)
    picks: dict[float, Pair] = Factory(dict)

    @property
    def grain(self) -> float:
        """What every value tried is a multiple of, or 0."""
        is_range = any(
            c.address[-1] in ("range", "band") and c.is_rule for c in self.axis.changes(0)
        )
        return 1 if self.axis.is_whole else is_range / FINEST

    def trial(self, sampler: Sampler, value: float) -> Trial:
        if value not in self.trials:
            draft = refill(self.case.draft(self.axis.changes(value)), self.budgets)
            side, forces = side_in(self.study, self.ends[0]), draft.setup.forces

            def score(cards: Sequence[Scorecard]) -> Estimate:
                return mean_score([(cards[0].halves(side), 1.0)])

            self._share_picks(sampler, value, draft)
            [[card]] = sampler.together([[draft]], lambda cards: score(cards).margin)
            self.cards.append(card)
            self.trials[value] = Trial(
                value=value,
                score=score([card]),
                drawn=card.wins(DRAW) / card.battles,
                ships={force.name: force.size for force in forces if force.side.budget},
                points={force.name: force.points for force in forces},
                battles=card.battles,
                other_ways={way.about: way.score(side) for way in card.others},
                flying=each_in_words(card.match),
            )
        return self.trials[value]

    def _share_picks(self, sampler: Sampler, value: float, draft: Draft) -> None:
        """Between two values tried already, `best` chooses among what they picked."""
        if not draft.best_sides or draft.best_sides != self.ends[0].best_sides:
            return
        at = bisect(tried := sorted(self.picks), value)
        near = sorted(tried[max(0, at - 1) : at + 1], key=lambda each: abs(each - value))
        pairs = [self.picks[each] for each in near]
        if len(pairs) < 2:
            pairs.insert(0, sampler.picker.pair(sampler.match(draft)))
        self.picks[value] = sampler.pick_among(draft, pairs)

    def crossings(self, read: Callable[[Estimate], float]) -> list[tuple[Trial, Trial]]:
        """The neighbouring trials between which this reading of the score passes a half."""
        trials = [self.trials[value] for value in sorted(self.trials)]
        return [
            (a, b)
            for a, b in pairwise(trials)
            if (read(a.score) < 0.5) != (read(b.score) < 0.5)
            # Beside an undecided trial, there is a crossing only if a closer look finds one.
            if (all if self._are_neighbours(a, b) else any)(t.is_decided for t in (a, b))
        ]

    def _are_neighbours(self, a: Trial, b: Trial) -> bool:
        finest = (max(self.axis.values) - min(self.axis.values)) / _FINEST
        return b.value - a.value <= 1.001 * (1 if self.axis.is_whole else max(finest, self.grain))

    def narrow(
        self, sampler: Sampler, read: Callable[[Estimate], float], near: float | None = None
    ) -> float | None:
        """Halve the gap round a crossing as far as may be, then read between its two trials."""
        near = min(self.axis.values) if near is None else near
        while found := self.crossings(read):
            a, b = min(found, key=lambda pair: abs(sum(t.value for t in pair) / 2 - near))
            middle = self._between(a.value, b.value, 0.5)
            if self._are_neighbours(a, b) or middle in self.trials:
                share = (0.5 - read(a.score)) / (read(b.score) - read(a.score))
                return a.value + share * (b.value - a.value)
            self.trial(sampler, middle)
        return None

    def _between(self, low: float, high: float, share: float) -> float:
        value, grain = low + (high - low) * share, self.grain
        return round(round(value / grain) * grain if grain else value, 9)

    def solve(self, sampler: Sampler) -> Even:
        first, last = min(self.axis.values), max(self.axis.values)
        for look in range(_FIRST_LOOKS):
            self.trial(sampler, self._between(first, last, look / (_FIRST_LOOKS - 1)))
        value = self.narrow(sampler, lambda score: score.value)
        nearest = _most_even(self.trials.values())
        if value is None and nearest.is_decided and not nearest.score.excludes(0.5):
            value = nearest.value
        low = high = None
        if value is not None:
            edges = [
                self.narrow(sampler, read, value) for read in (lambda s: s.low, lambda s: s.high)
            ]
            low = min((edge for edge in edges if edge is not None and edge <= value), default=None)
            high = max((edge for edge in edges if edge is not None and edge >= value), default=None)
        draft = self.ends[0]
        side = draft.sides[side_in(self.study, draft)]
        trials = tuple(self.trials[value] for value in sorted(self.trials))
        sentence = sentence_for(
            self.axis,
            draft.sides,
            side,
            trials,
            self.crossings(lambda score: score.value),
            value,
            low,
            high,
        )
        return Even(
            case=label_of(self.study, self.case, draft),
            side=side,
            value=value,
            low=low,
            high=high,
            budgets=self.budgets,
            spread=even_spread(trials, value),
            trials=trials,
            sentence=sentence,
        )


def _most_even(trials: Iterable[Trial]) -> Trial:
    return min(trials, key=lambda trial: (not trial.is_decided, abs(trial.score.value - 0.5)))


def searches_of(study: Study) -> list[_Search]:
    cases = cases_of(study)
    [axis] = axes_of(study, cases[0], 1)
    if not all(type(value) in (int, float) for value in axis.values) or len(set(axis.values)) < 2:
        raise axis.place.error("needs a range of numbers, as in 4:24.")
    searches = []
    for case in cases:
        low, high = (case.draft(axis.changes(pick(axis.values))) for pick in (min, max))
        side_in(study, low)
        searches.append(_Search(study, case, axis, (low, high), _budgets(study, low, high)))
    return searches


def _budgets(study: Study, low: Draft, high: Draft) -> dict[str, float]:
    """A rule that changes prices tells through the size of the fleets that they buy."""
    if study.budget:
        for change in (c for c in low.request.changes if c.address[3:] == ("budget",)):
            raise change.clash_with(Change(change.key, study.budget, "--budget"))
        return dict.fromkeys(low.sides, study.budget)
    pairs = list(zip(low.setup.forces, high.setup.forces, strict=True))
    repriced = [a for a, b in pairs if prices_in(low, a) != prices_in(high, b)]
    sides = [force.side for force in low.setup.forces]
    has_budgets = any(s.budget or any(line.budget is not None for line in s.ships) for s in sides)
    in_rules = any(change.is_varied and change.is_rule for change in low.request.changes)
    if has_budgets or not repriced or not in_rules:
        return {}
    steady = [force for force in low.setup.forces if force not in repriced]
    budget = max(force.points for force in steady or high.setup.forces)
    return {force.name: budget for force in repriced}


def _coarseness(cases: Sequence[Even]) -> tuple[str, ...]:
    evens = [_most_even(case.trials) for case in cases if case.value is not None]
    fewest = min((ships for trial in evens for ships in trial.ships.values()), default=_FEW_SHIPS)
    remedy = "a larger --budget" if any(case.budgets for case in cases) else "larger fleets"
    note = (
        f"An even fight has only {fewest:.1f} ships on a side, so the answer is coarser than its "
        f"interval. Give both sides {remedy}."
    )
    return (note,) if fewest < _FEW_SHIPS else ()


def _unused(study: Study, axis: Axis, refilled: Sequence[Draft]) -> Iterator[str]:
    if axis.has_steps:
        yield "balance searches from the least value to the most, and takes no step or list."
    forces = (force for draft in refilled for force in draft.setup.forces if study.budget)
    for name in dict.fromkeys(force.name for force in forces if force.side.budget != study.budget):
        yield f"--budget gives way to the budgets of {name}'s own lines."


def drafts_of(study: Study) -> list[Draft]:
    return [draft for search in searches_of(study) for draft in search.ends]


def answer(study: Study, options: Options) -> Balance:
    searches = searches_of(study)
    founders = [refill(end, search.budgets) for search in searches for end in search.ends]
    asked = [end for search in searches for end in search.ends]
    with sampling(study, founders, options, asked) as sampler:
        cases = tuple(search.solve(sampler) for search in searches)
        verdict = "\n".join(f"{even.case}: " * (len(cases) > 1) + even.sentence for even in cases)
        verdict = with_caveat(verdict, asked)
        notes = notes_of([card for search in searches for card in search.cards])
        notes += (*_coarseness(cases), *_unused(study, searches[0].axis, founders))
        key = searches[0].axis.label
        return sampler.finish(
            Balance(verdict=verdict, notes=notes, seed=study.seed, key=key, cases=cases)
        )
