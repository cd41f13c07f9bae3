"""`compare`: the same battles played two or more ways, and what the change does."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from attrs import evolve, frozen

from ftsim.model.reading.files import as_seen_from
from ftsim.model.reading.names import counted
from ftsim.model.reading.settings import get
from ftsim.model.rules.stacking import (
    Layer,
    edition_of,
    layers_of,
    parts_of,
    rules_seen_from,
    shipped_rules,
)
from ftsim.model.scenario.changes import Change, Changes
from ftsim.model.scenario.effect import in_play, why_idle
from ftsim.model.scenario.loading import read_scenario
from ftsim.model.scenario.written import DEFAULT_RULES
from ftsim.output.figures import percent, points
from ftsim.play.draft import Draft
from ftsim.study.answers.answer import Answer
from ftsim.study.answers.flying import (
    MAY_DEPEND,
    doubt_about,
    spread_cells,
    spread_clause,
    with_caveat,
)
from ftsim.study.answers.losses import Losses, calls_for_losses, losses_of
from ftsim.study.answers.result import Result, notes_of
from ftsim.study.best.bench import scaled
from ftsim.study.question.cases import Case, cases_of, check_size, side_in
from ftsim.study.question.spec import (
    AS_WRITTEN,
    Names,
    Options,
    Study,
    Variant,
    Variants,
    make_study,
)
from ftsim.study.sampler import Sampler, sampling
from ftsim.study.stats.intervals import Estimate, Z, paired_difference, z_among
from ftsim.study.stats.scorecard import Scorecard

_SURVEYED = 1000
_MASS_IS_FREE = (
    " Ships fight as they are listed, whatever they weigh or cost: ftsim price measures what a "
    "mass or a price is worth."
)


@frozen(kw_only=True)
class Difference:
    """One case against its scenario's first."""

    scenario: str
    side: str
    case: str
    against: str
    result: Result
    difference: float
    """In the side's win rate."""
    low: float
    high: float
    is_clear: bool
    """Whether the difference stands, allowing for the number of changes compared."""
    spread: tuple[float, float] | None
    """The least and most difference over the sound ways of flying, under `best`."""
    holds: bool
    """Whether all those ways bear the finding out."""
    changed: float
    """The share of battles that had another winner."""
    pairing_gain: float | None
    """How many times as many battles the same interval would take without shared dice."""
    sentence: str
    losses: tuple[Losses, ...] = ()
    """By design, if any case has a rule that changes how ships are lost."""


@frozen(kw_only=True)
class Comparison(Answer):
    seed: int
    cases: tuple[Difference, ...]
    """Each scenario's first case is the one that the rest are measured from."""

    @property
    def differences(self) -> tuple[Difference, ...]:
        return tuple(case for case in self.cases if case.sentence)

    def table(self) -> list[dict[str, Any]]:
        return [
            {"scenario": case.scenario, "case": case.case}
            | case.result.row_for(case.side)
            | {
                "difference": case.difference,
                "difference_low": case.low,
                "difference_high": case.high,
            }
            | spread_cells(case.spread, "difference_")
            for case in self.cases
        ]


def compare(
    scenarios: Names,
    *,
    variants: Variants = None,
    side: str | None = None,
    each_rule: bool = False,
    why: bool = False,
    **options: Unpack[Options],
) -> Comparison:
    """Play each rule set or variant on the same dice, and measure each against the first."""
    own = {"variants": variants, "side": side, "each_rule": each_rule, "why": why}
    return answer(make_study("compare", scenarios, {**options, **own}), options)


def drafts_of(study: Study) -> list[Draft]:
    return [draft for group in _groups(study) for _, draft in group]


def answer(study: Study, options: Options) -> Comparison:
    groups = _groups(study)
    drafts = [[draft for _, draft in group] for group in groups]

    def margin(cards: Sequence[Scorecard]) -> float:
        side = side_in(study, cards[0].match)
        return max(difference_between(cards[0], other, side).margin for other in cards[1:])

    with sampling(study, [draft for group in drafts for draft in group], options) as sampler:
        played = sampler.together(drafts, margin)
        z, cases = z_among(sum(len(group) - 1 for group in groups)), []
        for group, cards in zip(groups, played, strict=True):
            ways = [
                _PlayedCase(*way, each, sampler.result(each))
                for way, each in zip(group, cards, strict=True)
            ]
            measured = [_measure(ways[0], way, side_in(study, ways[0].draft), z) for way in ways]
            if any(calls_for_losses(way.draft.setup) for way in ways):
                losses = (_losses(sampler, way.card) for way in ways)
                measured = [evolve(m, losses=own) for m, own in zip(measured, losses, strict=True)]
            cases += measured
        notes = notes_of([card for cards in played for card in cards])
        verdict = _verdict([case for case in cases if case.sentence], len(groups) > 1)
        verdict = with_caveat(verdict, (draft for group in drafts for draft in group))
        return sampler.finish(
            Comparison(verdict=verdict, notes=notes, seed=study.seed, cases=tuple(cases))
        )


def _losses(sampler: Sampler, card: Scorecard) -> tuple[Losses, ...]:
    count = min(card.battles, scaled(card.match, _SURVEYED))
    return losses_of(card.match.setup, sampler.survey(card.match, count).tallies, count)


def _groups(study: Study) -> list[list[tuple[str, Draft]]]:
    """For each scenario, its cases by name."""
    is_single = not study.each_rule and len(study.rules) < 2 and len(study.variants) < 2
    if (
        len(study.rules) < 2
        and not study.each_rule
        and study.variants
        and (is_single or _are_separate_changes(study.variants))
    ):
        as_written = Variant(name=AS_WRITTEN, place=study.place)
        study = evolve(study, variants=(as_written, *study.variants))
    groups = []
    for _, same in groupby(cases_of(study), lambda case: case.scenario):
        cases = list(same)
        if study.each_rule:
            cases = _each_rule(study, cases)
        elif len(cases) == 1:
            cases = _without_and_with(study, cases[0])
        check_size(study, len(cases) * len(study.scenarios))
        groups.append([(case.name, case.draft()) for case in cases])
        side_in(study, groups[-1][0][1])
    return groups


def _without_and_with(study: Study, case: Case) -> list[Case]:
    """One change is compared with its absence."""
    changed = case.changes.by("--set") or case.changes.by("--rules")
    if not changed:
        raise study.place.error(
            "There is nothing to compare. Give --rules twice, a --set, or --each-rule."
        )
    name = ", ".join(change.argument for change in changed) if study.set else study.rules[0]
    rest = Changes(tuple(change for change in case.changes if change not in changed))
    return [evolve(case, name=AS_WRITTEN, changes=rest), evolve(case, name=name)]


def _are_separate_changes(variants: Sequence[Variant]) -> bool:
    """Changes to different keys have no baseline among them, as values of one key have."""
    is_plain = all(v.set and not (v.name or v.rules or v.doctrines) for v in variants)
    return is_plain and len({frozenset(variant.set) for variant in variants}) > 1


def _each_rule(study: Study, cases: list[Case]) -> list[Case]:
    """The last rule set whole, then without each group of its top overlay, then the rest."""
    if len(study.variants) > 1:
        raise (study.place / "each_rule").error("takes one variant at most. Remove the rest.")
    *others, last = cases
    draft = last.draft()
    whole, spec = evolve(last, name=draft.setup.rules.name), _whole_stack(last, draft)
    shared = tuple(change for change in last.changes if change.address != ("", "rules"))
    without = [
        evolve(
            whole,
            name=f"without {group}",
            changes=Changes(shared).under(
                [Change("", _leaving_out(spec, layer, group), "--each-rule", "--rules")]
            ),
        )
        for layer in [layer for layer in layers_of(spec) if layer.groups][-1:]
        for group in layer.groups
    ]
    if not without:
        raise (study.place / "each_rule").error(
            f"{whole.name} has no rule groups. Name an overlay that has, such as ft3-alt, or add "
            "a [groups] table to yours."
        )
    return [whole, *without, *others]


def _whole_stack(case: Case, draft: Draft) -> str:
    """The case's rules, with the scenario's own beneath them if they are only overlays."""
    chosen = [str(change.value) for change in case.changes.by("--rules")]
    if chosen and edition_of(layers_of(chosen[0])):
        return chosen[0]
    path = Path(draft.setup.files[0])
    written = get(read_scenario(path), "rules", DEFAULT_RULES)
    own = next((c.value for c in case.changes if c.address == ("", "rules")), written)
    return "+".join([rules_seen_from(Path(), own, path.parent), *chosen])


def _leaving_out(spec: str, layer: Layer, group: str) -> str:
    """`spec` with the group left out of that file, which it may name or only extend."""
    # A file that is already in the stack is not read again, so the parts can follow as they are.
    parts = [file + tail for file, tail in parts_of(spec)]
    at = next(at for at, part in enumerate(parts) if layer in layers_of(part))
    is_named = layers_of(parts[at])[-1] == layer
    own = parts[at] if is_named else as_seen_from(Path(), layer.path, shipped_rules())
    return "+".join([*parts[:at], f"{own}~{group}", *parts[at + is_named :]])


def difference_between(base: Scorecard, other: Scorecard, side: int, z: float = Z) -> Estimate:
    was, now = base.won(side), other.won(side)
    gained, lost = np.count_nonzero(now > was), np.count_nonzero(was > now)
    return paired_difference(int(gained), int(lost), len(was), z)


@frozen(eq=False)
class _PlayedCase:
    name: str
    draft: Draft
    card: Scorecard
    result: Result


def _measure(first: _PlayedCase, way: _PlayedCase, side: int, z: float) -> Difference:
    base, card = first.card, way.card
    change = Estimate(0, 0, 0) if way is first else difference_between(base, card, side)
    was, now = base.win_rate(side).value, card.win_rate(side).value
    paired = float(np.mean(base.won(side) != card.won(side))) - change.value**2
    spread = _spread(base, card, side, z)
    return Difference(
        scenario=way.draft.request.name,
        side=first.draft.sides[side],
        case=way.name,
        against=first.name,
        result=way.result,
        difference=change.value,
        low=change.low,
        high=change.high,
        is_clear=difference_between(base, card, side, z).excludes(0),
        spread=(spread.least, spread.most) if spread else None,
        holds=not (spread and spread.doubt),
        changed=float(np.mean(base.halves(0) != card.halves(0))),
        pairing_gain=(was * (1 - was) + now * (1 - now)) / paired if paired > 1e-12 else None,
        sentence="" if way is first else _sentence(first, way, side, z),
    )


def _sentence(first: _PlayedCase, way: _PlayedCase, side: int, z: float) -> str:
    base, card = first.card, way.card
    lead = f"Going from {first.name} to {way.name}"
    if in_play(first.draft.setup) == in_play(way.draft.setup):
        return f"{lead} touches nothing in this battle: {_why_alike(first.draft, way.draft)}."
    if np.array_equal(base.halves(0), card.halves(0)):
        none = f"changed the winner of none of {counted(card.battles, 'battle')}"
        told = f"{lead} {none}{_in_words(_spread(base, card, side, z))}."
        return told + _MASS_IS_FREE * _are_repriced(first.draft, way.draft)

    def said(side: int) -> tuple[bool, str]:
        was, now = (percent(each.win_rate(side).value) for each in (base, card))
        who, change = first.draft.sides[side], difference_between(base, card, side)
        span = f"(a change of {points(change.low)} to {points(change.high)} points)"
        if difference_between(base, card, side, z).excludes(0):
            moves = "raises" if change.value > 0 else "lowers"
            return True, f"{moves} {who}'s win rate from {was} to {now} {span}"
        among = ", allowing for the number of changes compared" * change.excludes(0)
        return False, (
            f"makes no clear difference to {who}'s win rate{among}: {was} against {now} {span}"
        )

    (is_clear, ours), (is_clear_for_them, theirs) = said(side), said(1 - side)
    is_theirs = is_clear_for_them and not is_clear
    spread = _spread(base, card, side ^ is_theirs, z)
    return f"{lead} {ours}{f', but {theirs}' * is_theirs}{_in_words(spread)}."


@frozen
class _Spread:
    least: float
    most: float
    doubt: str
    """Empty if the finding stands however the ships are flown."""


def _spread(base: Scorecard, card: Scorecard, side: int, z: float) -> _Spread | None:
    """Each ordinary way of flying plays both cases, and so has a difference of its own."""
    if not (base.others and base.match.picks.keys() == card.match.picks.keys()):
        return None
    found = difference_between(base, card, side, z)
    ways = [
        after.change_from(before, side)
        for before, after in zip(base.others, card.others, strict=True)
    ]
    doubt = doubt_about(found.value, found.excludes(0), ways)
    changes = [found.value, *(way.value for way in ways)]
    return _Spread(min(changes), max(changes), doubt)


def _in_words(spread: _Spread | None) -> str:
    if spread is None:
        return ""
    told = f"the change is {points(spread.least)} to {points(spread.most)} points"
    return spread_clause(spread.doubt, told)


def _are_repriced(base: Draft, other: Draft) -> bool:
    designs, prices = (
        [[getattr(built, key) for built in draft.setup.builds] for draft in (base, other)]
        for key in ("design", "price")
    )
    return designs[0] == designs[1] and prices[0] != prices[1]


def _why_alike(base: Draft, other: Draft) -> str:
    if (base.setup.scenario, base.setup.rules) == (other.setup.scenario, other.setup.rules):
        return "the two say the same"
    changes = [change for change in other.request.changes if change not in base.request.changes]
    reasons = (why_idle(change, other.setup) for change in changes or base.request.changes)
    return ", and ".join(dict.fromkeys(reasons))


def _verdict(differences: list[Difference], name_scenario: bool) -> str:
    largest = max(differences, key=lambda case: (case.is_clear, abs(case.difference), case.changed))
    if len(differences) == 1:
        return largest.sentence
    clear, where = sum(case.is_clear for case in differences), f", in {largest.scenario}"
    names = dict.fromkeys(case.side for case in differences)
    sides = " or ".join(f"{side}'s" for side in names) if len(names) <= 2 else "the first side's"
    doubted = sum(not case.holds for case in differences)
    doubt = f", but for {doubted} of the {len(differences)} the finding {MAY_DEPEND}"
    count = (
        f"{clear or 'None'} of {len(differences)} changes make{'s' * (clear < 2)} a clear "
        f"difference to {sides} win rate{doubt * bool(doubted)}."
    )
    if clear:
        return f"{count} The largest clear one measured{where * name_scenario}: {largest.sentence}"
    if not largest.changed:
        return f"{count} {largest.sentence}"
    return (
        f"{count} The largest measured{where * name_scenario} is {points(largest.difference)} "
        f"points ({points(largest.low)} to {points(largest.high)}), from {largest.against} to "
        f"{largest.case}."
    )
