"""The matches that a study calls for: each scenario, under each rule set and variant."""

import os
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import frozen

from ftsim.errors import InputError
from ftsim.model.loading import check_doctrine_name, shipped_scenarios
from ftsim.model.names import find
from ftsim.model.place import Place
from ftsim.model.rulebook import shipped_rules
from ftsim.study.match import Match, as_toml, prepare
from ftsim.study.spec import MOST_MATCHUPS, Study, Variant, split_doctrine


@frozen
class Case:
    scenario: str
    name: str
    """What tells it from the scenario's other cases. It may be empty."""
    rules: str | None
    doctrines: tuple[tuple[str, str], ...]
    """Each with its side, which is empty if none was named."""
    changes: Mapping[str, Any]
    place: Place

    def match(
        self, changes: Mapping[str, Any] | None = None, doctrines: Mapping[str, str] | None = None
    ) -> Match:
        try:
            chosen = self._one_a_side() if doctrines is None else doctrines
            return prepare(self.scenario, self.rules, chosen, {**self.changes, **(changes or {})})
        except InputError as error:
            if not self.place.file:
                # Only a sweep or a search has changes of its own.
                is_varied = any(str(error).startswith(f"--set: {key}") for key in changes or ())
                raise InputError(str(error).replace("--set", "--vary", is_varied)) from None
            # The study file is what the user wrote, so it is named first.
            text = re.sub(r"^--(set|doctrine)\b", r"\1", str(error))
            raise self.place.error(text) from None

    def _one_a_side(self) -> dict[str, str]:
        named = {side: name for side, name in self.doctrines if side}
        if everywhere := [name for side, name in self.doctrines if not side]:
            sides = prepare(self.scenario, self.rules, named, self.changes).sides
            return {side: everywhere[-1] for side in sides if not find(side, named)} | named
        return named


def cases_of(study: Study) -> list[Case]:
    """By scenario, then rule set, then variant."""
    variants = study.variants or (Variant(place=study.place),)
    check_size(study, len(study.scenarios) * len(study.rules or [0]) * len(variants))
    if len(study.rules) > 1 and any(variant.rules for variant in variants):
        raise (study.place / "rules").error("the variants name their own. Keep one or none here.")
    cases = [
        _case(study, scenario, rules, variant)
        for scenario in study.scenarios
        for rules in study.rules or (None,)
        for variant in variants
    ]
    # compare keeps its cases apart by their order, and may measure a case against itself.
    names = Counter((Path(case.scenario).stem, case.name) for case in cases)
    if study.command != "compare" and max(names.values()) > 1:
        twice = ", ".join(filter(None, names.most_common(1)[0][0]))
        raise study.place.error(f'Two cases are called "{twice}". Remove or rename one.')
    return cases


def check_size(study: Study, matchups: int) -> None:
    if matchups > MOST_MATCHUPS:
        raise study.place.error(
            f"This study has {matchups:,} matchups and the limit is {MOST_MATCHUPS:,}. Split it."
        )


def _case(study: Study, scenario: str, rules: str | None, variant: Variant) -> Case:
    settings = ", ".join(f"{key}={as_toml(value)}" for key, value in variant.set.items())
    own = variant.name or ", ".join(filter(None, [variant.rules, *variant.doctrines, settings]))
    shown = "+".join(Path(part).name.removesuffix(".toml") for part in (rules or "").split("+"))
    name = ", ".join(filter(None, [shown if len(study.rules) > 1 else "", own]))
    doctrines = [
        *_doctrines(study, "doctrines", study.doctrines, study.place),
        *_doctrines(study, "variants", variant.doctrines, variant.place),
    ]
    if study.command != "tournament":
        _check_one_each(study.doctrines, study.place)
        _check_one_each(variant.doctrines, variant.place)
    if spec := variant.rules or rules:
        spec = rules_beside(spec, _folder(study, "variants" if variant.rules else "rules"))
    path = _beside(_folder(study, "scenarios"), scenario, shipped_scenarios())
    return Case(path, name, spec, tuple(doctrines), study.set | variant.set, variant.place)


def _check_one_each(doctrines: tuple[str, ...], place: Place) -> None:
    sides = [split_doctrine(text)[0] for text in doctrines]
    if any(find(side, sides[:at]) is not None for at, side in enumerate(sides)):
        raise (place / "doctrines").error(
            "names two for one side. Write SIDE=NAME once for each, or use ftsim tournament."
        )


def _folder(study: Study, key: str) -> Path | None:
    """Where the key's paths start, if a study file gave it."""
    return study.file.parent if study.file and (key,) not in study.place.origins else None


def _doctrines(
    study: Study, key: str, texts: tuple[str, ...], place: Place
) -> list[tuple[str, str]]:
    pairs, folder = [], _folder(study, key)
    for text in texts:
        side, name = split_doctrine(text)
        if re.fullmatch(r"[\w -]+(,[\w -]+)+", name):
            raise (place / "doctrines").error(f'"{name}" names several. Give each by itself.')
        if folder:
            check_doctrine_name(name, place / "doctrines")
        pairs.append((side, _beside(folder, name, {}) if name.lower().endswith(".toml") else name))
    return pairs


def _beside(folder: Path | None, name: str, shipped: Mapping[str, Path]) -> str:
    return name if folder is None or find(name, shipped) else os.path.normpath(folder / name)


def rules_beside(spec: str, folder: Path | None) -> str:
    """`spec` with each of its files as a path from here."""
    parts = (part.strip().partition("~") for part in spec.split("+"))
    return "+".join(_beside(folder, a, shipped_rules()) + b + c for a, b, c in parts)


def side_in(study: Study, match: Match) -> int:
    """The side whose fortunes the study reports: the one named, or else the first."""
    if study.side is None:
        return 0
    return match.sides.index((study.place / "side").choose(study.side, match.sides, "side"))


def label_of(study: Study, case: Case, match: Match) -> str:
    """What tells a case from all the study's others."""
    scenario = [match.request.name] * (len(study.scenarios) > 1)
    rules = match.request.name if find("rules", study.vary) else match.setup.rules.name
    return ", ".join(filter(None, [*scenario, case.name])) or rules
