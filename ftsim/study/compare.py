"""`compare`: the same battles played two or more ways, and what the change does."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, Unpack

import numpy as np
from attrs import evolve, frozen

from ftsim.model.files import read_toml
from ftsim.model.loading import locate_scenario
from ftsim.model.rulebook import Layer, layers_of, shipped_rules
from ftsim.model.scenario import DEFAULT_RULES
from ftsim.model.settings import get
from ftsim.study.answer import Answer, percent
from ftsim.study.cases import Case, cases_of, check_size, rules_beside, side_in
from ftsim.study.intervals import Estimate, paired_difference
from ftsim.study.match import Match
from ftsim.study.record import Record
from ftsim.study.result import Result, notes_of
from ftsim.study.sampler import sampling
from ftsim.study.spec import Names, Options, Study, Variant, Variants, make_study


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
    changed: float
    """The share of battles that had another winner."""
    pairing_gain: float | None
    """How many times as many battles the same interval would take without shared dice."""
    sentence: str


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
            for case in self.cases
        ]


def compare(
    scenarios: Names,
    *,
    variants: Variants = None,
    side: str | None = None,
    each_rule: bool = False,
    **options: Unpack[Options],
) -> Comparison:
    """Play each rule set or variant on the same dice, and measure each against the first."""
    own = {"variants": variants, "side": side, "each_rule": each_rule}
    return answer(make_study("compare", scenarios, {**options, **own}), options)


def matches_of(study: Study) -> list[Match]:
    return [match for group in _groups(study) for _, match in group]


def answer(study: Study, options: Options) -> Comparison:
    groups = _groups(study)
    matches = [[match for _, match in group] for group in groups]

    def margin(records: Sequence[Record]) -> float:
        side = side_in(study, records[0].match)
        return max(difference_between(records[0], other, side).margin for other in records[1:])

    with sampling(study, [match for group in matches for match in group], options) as sampler:
        played = sampler.together(matches, margin)
        cases = [
            _measure(study, (group[0][0], records[0]), name, record, sampler.result(record), at)
            for group, records in zip(groups, played, strict=True)
            for at, ((name, _), record) in enumerate(zip(group, records, strict=True))
        ]
        notes = notes_of([record for records in played for record in records])
        verdict = _verdict([case for case in cases if case.sentence], len(groups) > 1)
        return sampler.finish(
            Comparison(verdict=verdict, notes=notes, seed=study.seed, cases=tuple(cases))
        )


def _groups(study: Study) -> list[list[tuple[str, Match]]]:
    """For each scenario, its cases by name."""
    as_written = Variant(name="as written", place=study.place)
    if not study.each_rule and len(study.rules) < 2 and len(study.variants) < 2:
        # One change is compared with its absence.
        if study.variants or study.set:
            changed = study.variants or (Variant(set=study.set, place=study.place),)
            study = evolve(
                study, variants=(as_written, *changed), set=study.set if study.variants else {}
            )
        elif study.rules:
            other = Variant(rules=study.rules[0], place=study.place)
            study = evolve(study, rules=(), variants=(as_written, other))
        else:
            raise study.place.error(
                "There is nothing to compare. Give --rules twice, a --set, or --each-rule."
            )
    elif len(study.rules) < 2 and _are_separate_changes(study.variants):
        study = evolve(study, variants=(as_written, *study.variants))
    groups = []
    for _, same in groupby(cases_of(study), lambda case: case.scenario):
        cases = list(same)
        cases = _each_rule(study, cases) if study.each_rule else cases
        check_size(study, len(cases) * len(study.scenarios))
        groups.append([(case.name, case.match()) for case in cases])
        side_in(study, groups[-1][0][1])
    return groups


def _are_separate_changes(variants: Sequence[Variant]) -> bool:
    """Changes to different keys have no baseline among them, as values of one key have."""
    is_plain = all(v.set and not (v.name or v.rules or v.doctrines) for v in variants)
    return is_plain and len({frozenset(variant.set) for variant in variants}) > 1


def _each_rule(study: Study, cases: list[Case]) -> list[Case]:
    """The last rule set whole, then without each group of its top overlay, then the rest."""
    if len(study.variants) > 1:
        raise (study.place / "each_rule").error("takes one variant at most. Remove the rest.")
    *others, last = cases
    whole = evolve(last, name=last.match().setup.rules.name)
    spec = last.rules or _own_rules(last.scenario)
    without = [
        evolve(whole, name=f"without {group}", rules=_leaving_out(spec, layer, group))
        for layer in [layer for layer in layers_of(spec) if layer.groups][-1:]
        for group in layer.groups
    ]
    if not without:
        raise (study.place / "each_rule").error(
            f"{whole.name} has no rule groups. Name an overlay that has, such as ft3-alt, or add "
            "a [groups] table to yours."
        )
    return [whole, *without, *others]


def _own_rules(scenario: str) -> str:
    path = locate_scenario(scenario)
    return rules_beside(get(read_toml(path), "rules", DEFAULT_RULES), path.parent)


def _leaving_out(spec: str, layer: Layer, group: str) -> str:
    """`spec` with the group left out of that file, which it may name or only extend."""
    shipped = {file: name for name, file in shipped_rules().items()}
    # A file that is already in the stack is not read again, so the parts can follow as they are.
    parts = [part.strip() for part in spec.split("+")]
    at = next(at for at, part in enumerate(parts) if layer in layers_of(part))
    own = parts[at] if layers_of(parts[at])[-1] == layer else shipped.get(layer.path, layer.path)
    return "+".join([*parts[:at], f"{own}~{group}", *parts[at + (own == parts[at]) :]])


def difference_between(base: Record, other: Record, side: int) -> Estimate:
    was, now = base.halves(side) == 2, other.halves(side) == 2
    gained, lost = np.count_nonzero(now & ~was), np.count_nonzero(was & ~now)
    return paired_difference(int(gained), int(lost), len(was))


def _measure(
    study: Study, first: tuple[str, Record], name: str, record: Record, result: Result, at: int
) -> Difference:
    against, base = first
    side = side_in(study, base.match)
    change = difference_between(base, record, side) if at else Estimate(0, 0, 0)
    was, now = base.win_rate(side).value, record.win_rate(side).value
    paired = (
        float(np.mean((base.halves(side) == 2) != (record.halves(side) == 2))) - change.value**2
    )
    changed = float(np.mean(base.halves(0) != record.halves(0)))
    who = f"{base.match.sides[side]}'s win rate"
    points = f"{change.low * 100:+.1f} to {change.high * 100:+.1f} points"
    lead = f"Going from {against} to {name}"
    if not changed:
        sentence = f"{lead} changed the winner of none of {record.battles:,} battles."
    elif change.excludes(0):
        sentence = (
            f"{lead} {'raises' if now > was else 'lowers'} {who} from {percent(was)} to "
            f"{percent(now)} (a change of {points})."
        )
    else:
        sentence = (
            f"{lead} makes no clear difference to {who}: {percent(was)} against {percent(now)} "
            f"(a change of {points})."
        )
    return Difference(
        scenario=result.scenario,
        side=base.match.sides[side],
        case=name,
        against=against,
        result=result,
        difference=change.value,
        low=change.low,
        high=change.high,
        changed=changed,
        pairing_gain=(was * (1 - was) + now * (1 - now)) / paired if paired > 1e-12 else None,
        sentence=sentence if at else "",
    )


def _verdict(differences: list[Difference], name_scenario: bool) -> str:
    largest = max(differences, key=lambda case: abs(case.difference))
    if len(differences) == 1:
        return largest.sentence
    clear = sum(not case.low <= 0 <= case.high for case in differences)
    where = f", in {largest.scenario}" * name_scenario
    return (
        f"{clear} of {len(differences)} changes make a clear difference. The largest{where}: "
        f"{largest.sentence}"
    )
