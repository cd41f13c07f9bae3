"""The arcs of a weapon from ftShipBuilder, as the Fleet Book allows them."""

from typing import get_args

from ftsim.model.ships.builder.saved import Arc, Item

_ARCS: tuple[str, ...] = get_args(Arc)
_ALL = len(_ARCS)
_ONE_ARC = {"submunition": "submunition pack", "needle": "needle beam"}
"""The builder gives these several arcs for the mass that buys one in the Fleet Book."""


def arcs_of(item: Item, notes: list[str]) -> tuple[str, ...]:
    """Clockwise from the leftmost. Adds a note if they are not those in the file."""
    if item.kind == "mkp":
        return (item.arc or item.leftArc or "F",)
    if item.kind in ("beam", "kgun") and item.needed("class") == 1:
        return _ARCS
    stated = stated_arcs(item)
    kept: tuple[str, ...]
    if item.kind in _ONE_ARC:
        kept, rule = (_middle(stated),), f"a Fleet Book {_ONE_ARC[item.kind]} covers one arc"
    else:
        most, rule = _most(item, len(stated))
        kept = stated[:most]
    if kept != stated:
        notes.append(f"{rule}, so {'/'.join(stated)} is played as {'/'.join(kept)}.")
    return kept


def stated_arcs(item: Item) -> tuple[str, ...]:
    if item.kind in ("salvo", "salvolauncher", "missile", "amt", "rocketpod"):
        # The builder never reads a launcher's numArcs.
        left, number = item.leftArc or "FP", 3
    else:
        left, number = item.leftArc or "F", item.needed("numArcs")
        if item.leftArc is None and number < _ALL:
            raise (item.place / "leftArc").error(f"is missing. Choose from: {', '.join(_ARCS)}.")
    return tuple(_ARCS[(_ARCS.index(left) + step) % _ALL] for step in range(number))


def _most(item: Item, stated: int) -> tuple[int, str]:
    """How many arcs the builder keeps of those in the file, and by what rule."""
    match item.kind, item.class_:
        case "beam", 2 if stated < _ALL:
            return 3, "the ship builder gives a class-2 beam three arcs unless it has all six"
        case "kgun", 2:
            return 2, "a class-2 K-gun covers two arcs at most"
        case "kgun", _:
            return 1, "a K-gun of class 3 or more covers one arc"
        case "torpedopulse", _:
            return 3, "a pulse torpedo covers three arcs at most"
    return _ALL, ""


def _middle(arcs: tuple[str, ...]) -> str:
    """Of two in the middle, the one nearer the bow. All round has no middle."""
    middle = arcs if len(arcs) == _ALL else (arcs[(len(arcs) - 1) // 2], arcs[len(arcs) // 2])
    return min(middle, key=lambda arc: min(_ARCS.index(arc), _ALL - _ARCS.index(arc)))
