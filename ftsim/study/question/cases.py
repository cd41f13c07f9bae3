"""The matches that a study calls for: each scenario, under each rule set and variant."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from attrs import evolve, frozen

from ftsim.errors import InputError
from ftsim.model.reading.files import as_seen_from, locate
from ftsim.model.reading.names import find
from ftsim.model.reading.place import Place
from ftsim.model.rules.stacking import name_of, rules_seen_from
from ftsim.model.scenario.changes import Change, Changes, setting
from ftsim.model.scenario.loading import check_doctrine_name, load_setup, shipped_scenarios
from ftsim.model.scenario.setup import Setup
from ftsim.play.draft import Draft, Request, draft_of
from ftsim.study.question.spec import MOST_MATCHUPS, Study, Variant, split_doctrine


@frozen
class Case:
    scenario: str
    name: str
    """What tells it from the scenario's other cases. It may be empty."""
    changes: Changes
    entrants: tuple[Change, ...]
    """A tournament's doctrines, of which each matchup takes one for a side."""
    place: Place
    thorough: bool

    def draft(self, more: Iterable[Change] = ()) -> Draft:
        with self._naming_the_study():
            return draft_of(Request(self.scenario, self.changes + more, None, self.thorough))

    def setup(self) -> Setup:
        """Without looking for its doctrines, which may be about to be replaced."""
        with self._naming_the_study():
            return load_setup(self.scenario, self.changes)

    @contextmanager
    def _naming_the_study(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            is_named = str(error).startswith(self.place.file)
            raise error if is_named else self.place.error(str(error)) from None


def cases_of(study: Study) -> list[Case]:
    """By scenario, then rule set, then variant."""
    variants = study.variants or (Variant(place=study.place),)
    check_size(study, len(study.scenarios) * len(study.rules or [0]) * len(variants))
    if len(study.rules) > 1 and any(variant.rules for variant in variants):
        raise (study.place / "rules").error("the variants name their own. Keep one or none here.")
    ways = [way for rules in study.rules or (None,) for way in _cases_under(study, rules, variants)]
    cases = [evolve(way, scenario=_scenario(study, s)) for s in study.scenarios for way in ways]
    # compare keeps its cases apart by their order, and may measure a case against itself.
    names = Counter((Path(case.scenario).stem, case.name) for case in cases)
    if study.command != "compare" and max(names.values()) > 1:
        twice = ", ".join(filter(None, names.most_common(1)[0][0]))
        raise study.place.error(f'Two cases are called "{twice}". Remove or rename one.')
    return cases


def changes_in(study: Study) -> Changes:
    """For a study that names no scenario, and so has one case."""
    if study.rules[1:]:
        raise (study.place / "rules").error(
            f"{study.command} takes one rule set. Keep one, and ask again for the other."
        )
    [case] = _cases_under(study, next(iter(study.rules), None), (Variant(place=study.place),))
    return case.changes


def check_size(study: Study, matchups: int) -> None:
    if matchups > MOST_MATCHUPS:
        raise study.place.error(
            f"This study has {matchups:,} matchups and the limit is {MOST_MATCHUPS:,}. Split it."
        )


def origin_of(study: Study, key: str, entry: str | None = None) -> str:
    """The option, or the place in the study's file, that gave a key or one entry under it."""
    if study.file is None or (key in study.given and entry in (None, *study.given[key])):
        return "--doctrine" if key == "doctrines" else f"--{key}"
    return f"{study.file}: {key}"


def _cases_under(study: Study, rules: str | None, variants: tuple[Variant, ...]) -> Iterator[Case]:
    """A variant overrides what the variants share."""
    stated = [
        *(_rules(study, spec, origin_of(study, "rules")) for spec in filter(None, [rules])),
        *_doctrines(study, {t: origin_of(study, "doctrines", t) for t in study.doctrines}),
        *(setting(key, item, origin_of(study, "set", key)) for key, item in study.set.items()),
    ]
    shared, tops = _shared(study, stated), [_changes_in(study, variant) for variant in variants]
    _refuse_overridden(study, shared, tops)
    shown = name_of(str(stated[0].value)) if len(study.rules) > 1 else ""
    for variant, top in zip(variants, tops, strict=True):
        entrants = tuple(change for change in (*stated, *top) if _is_entrant(study, change))
        changes = shared.under(change for change in top if not _is_entrant(study, change))
        name = ", ".join(filter(None, [shown, _name_of(variant, top)]))
        yield Case("", name, changes, entrants, variant.place, study.thorough)


def _is_entrant(study: Study, change: Change) -> bool:
    return study.command == "tournament" and change.option == "--doctrine"


def _is_option(change: Change) -> bool:
    return change.origin.startswith("--")


def _shared(study: Study, stated: list[Change]) -> Changes:
    """Options override the study's file."""
    options = [*filter(_is_option, stated)]
    varied = [key for keys in study.given.get("vary", ()) for key in keys.split(",")]
    overriding = [*options, *(setting(key.strip(), None, "--vary") for key in varied)]
    written = (change for change in stated if not _is_option(change))
    kept = [change for change in written if not any(each.covers(change) for each in overriding)]
    return Changes(tuple(change for change in (*kept, *options) if not _is_entrant(study, change)))


def _refuse_overridden(study: Study, shared: Changes, tops: list[list[Change]]) -> None:
    """A change must count in some variant, and an option in all those that a file gives."""
    for change in shared:
        covering = [next((own for own in top if own.covers(change)), None) for top in tops]
        is_outranked = _is_option(change) and study.file and "variants" not in study.given
        if (any if is_outranked else all)(covering):
            raise change.clash_with(next(filter(None, covering)))


def _name_of(variant: Variant, changes: list[Change]) -> str:
    settings = [change.argument for change in changes if change.option == "--set"]
    return variant.name or ", ".join(filter(None, [variant.rules, *variant.doctrines, *settings]))


def _changes_in(study: Study, variant: Variant) -> list[Change]:
    is_written = study.file and "variants" not in study.given
    origin = str(variant.place) if is_written else study.variant_option
    return [
        *(_rules(study, spec, origin) for spec in filter(None, [variant.rules])),
        *_doctrines(study, dict.fromkeys(variant.doctrines, origin)),
        *(setting(key, value, origin) for key, value in variant.set.items()),
    ]


def folder_of(study: Study, origin: str) -> Path | None:
    """Where paths start, if a study file gave them."""
    return study.file.parent if study.file and not origin.startswith("--") else None


def _scenario(study: Study, name: str) -> str:
    if study.file is None:
        return name
    shipped = shipped_scenarios()
    try:
        path = locate(name, shipped, "scenario", study.file.parent, study.file)
    except InputError as error:
        raise (study.place / "scenarios").error(str(error)) from None
    return as_seen_from(Path(), path, shipped)


def _rules(study: Study, spec: str, origin: str) -> Change:
    try:
        spec = (
            rules_seen_from(Path(), spec, folder) if (folder := folder_of(study, origin)) else spec
        )
    except InputError as error:
        raise Place(origin).error(str(error)) from None
    return Change("", spec, origin, "--rules")


def _doctrines(study: Study, origins: dict[str, str]) -> list[Change]:
    changes: list[Change] = []
    for text, origin in origins.items():
        (side, name), place = split_doctrine(text), Place(origin)
        if re.fullmatch(r"[\w -]+(,[\w -]+)+", name):
            raise place.error(f'"{name}" names several. Give each by itself.')
        if study.command != "tournament" and find(side, (c.key for c in changes)) is not None:
            raise place.error(
                "names two for one side. Write SIDE=NAME once for each, or use ftsim tournament."
            )
        if folder := folder_of(study, origin):
            check_doctrine_name(name, place)
            name = os.path.normpath(folder / name) if name.lower().endswith(".toml") else name
        changes.append(Change(side, name, origin, "--doctrine"))
    return changes


def side_in(study: Study, draft: Draft) -> int:
    """The side whose fortunes the study reports: the one named, or else the first."""
    if study.side is None:
        return 0
    return draft.sides.index((study.place / "side").choose(study.side, draft.sides, "side"))


def label_of(study: Study, case: Case, draft: Draft) -> str:
    """What tells a case from all the study's others."""
    scenario = [draft.request.name] * (len(study.scenarios) > 1)
    rules = draft.request.name if find("rules", study.vary) else draft.setup.rules.name
    return ", ".join(filter(None, [*scenario, case.name])) or rules


def only_case(study: Study, command: str) -> Case:
    case, *others = cases_of(study)
    if others:
        raise InputError(
            f"{command} plays one scenario under one rule set. Name just one of each. Use compare "
            "or tournament for several."
        )
    return case
