"""Arcs as players write them."""

import re

from ftsim.model.reading.place import Place
from ftsim.model.rules.rule_set import RuleSet


def arcs_named(texts: tuple[str, ...], rules: RuleSet, place: Place) -> tuple[str, ...]:
    """By name or initials, and perhaps several in one text: "FP/F/FS"."""
    if not texts:
        raise place.error('names no arc. Give at least one, as in ["fore"].')
    if texts in (("all",), ("all-round",)):
        return rules.arcs
    written = [arc.strip("-") for text in texts for arc in re.split("[,/]", text)]
    initials = {"".join(word[:1] for word in arc.split("-")): arc for arc in rules.arcs}
    named = {
        place.choose(initials.get(arc, arc), rules.arcs, "arc", f" under {rules.name}")
        for arc in written
    }
    return tuple(arc for arc in rules.arcs if arc in named)
