"""Matching names the way that people type them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache

_SPELLINGS = {"armor": "armour", "defense": "defence"}
_MOST_LISTED = 32


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """The form in which names are compared: "Heavy_Armor " is "heavy-armour"."""
    folded = unicodedata.normalize("NFKC", name).casefold().strip()
    folded = re.sub(r"[\s_\u2010-\u2015-]+", "-", re.sub("['\u2019]", "", folded))
    for other, ours in _SPELLINGS.items():
        folded = folded.replace(other, ours)
    return folded


def find(name: str, choices: Iterable[str]) -> str | None:
    """The choice that `name` means, as the choice spells it."""
    wanted = plain(name)
    return next((choice for choice in choices if plain(choice) == wanted), None)


def nearest(name: str, choices: Iterable[str], likeness: float = 0.6) -> str | None:
    spelt = {plain(choice): choice for choice in choices}
    close = get_close_matches(plain(name[:100]), spelt, n=1, cutoff=likeness)
    return spelt[close[0]] if close else None


def suggest(name: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else lists the choices."""
    known = list(choices)
    if close := nearest(name, known):
        return f'Did you mean "{close}"?'
    if not known:
        return "There are none to choose from."
    return f"Choose from: {some_of(known, _MOST_LISTED)}."


def some_of(names: Sequence[str], most: int) -> str:
    """As in "scout, frigate and 3 more"."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def counted(number: float, noun: str) -> str:
    return f"{number:,.15g} {noun}{'s' * (number != 1)}"
