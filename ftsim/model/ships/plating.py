"""A design's armour boxes, by layer and by arc."""

from collections.abc import Iterator
from itertools import accumulate, pairwise

from attrs import frozen

from ftsim.model.rules.arcs import arcs_named
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.ships.design import MOST_LAYERS, Design


@frozen
class Plate:
    layer: int
    """The innermost is 1."""
    arcs: tuple[str, ...]
    boxes: int
    regenerating: int


def plates_of(design: Design, rules: RuleSet) -> tuple[Plate, ...]:
    """Outermost first. There are none for one plain layer all round."""
    if isinstance(design.armour, int) and not (design.regenerating or rules.damage.armour_arcs):
        return ()
    _check(design, rules)
    plates = tuple(plate for plate in _plates(design, rules) if plate.boxes)
    is_plain = all(plate.arcs == rules.arcs and not plate.regenerating for plate in plates)
    return () if is_plain and len(plates) < 2 else plates


def _check(design: Design, rules: RuleSet) -> None:
    place, layers = design.place, design.layers
    if rules.damage.armour != "boxes":
        raise (place / ("regenerating" if design.regenerating else "armour")).error(
            f"{rules.edition} has armour levels, and no boxes. Give one number, as armour = 1."
        )
    if len(layers) > MOST_LAYERS:
        raise (place / "armour").error(f"may have at most {MOST_LAYERS} layers.")
    pairs = zip(design.regenerating, (*layers, *[0] * len(design.regenerating)), strict=False)
    if any(regenerating > boxes for regenerating, boxes in pairs):
        raise (place / "regenerating").error(
            "counts among each layer's boxes, so cannot be more than they are. Raise armour."
        )


def _plates(design: Design, rules: RuleSet) -> Iterator[Plate]:
    shares = rules.damage.armour_arcs or frozendict(all=1)
    if isinstance(design.armour, frozendict):
        shares = design.armour
    groups = [arcs_named((text,), rules, design.place / "armour" / text) for text in shares]
    if sum(map(len, groups)) > len({arc for arcs in groups for arc in arcs}):
        place = design.place / "armour" if shares is design.armour else rules.place / "damage"
        raise place.error("names an arc twice for armour. Keep one.")
    growing = (*design.regenerating, *[0] * MOST_LAYERS)
    for at, boxes in reversed([*enumerate(design.layers)]):
        split = _shared(boxes, [*shares.values()])
        for arcs, own, regenerating in zip(groups, split, _shared(growing[at], split), strict=True):
            yield Plate(at + 1, arcs, own, regenerating)


def _shared(boxes: int, shares: list[int]) -> list[int]:
    """Spare boxes go to the first listed."""
    ends = (-(-boxes * so_far // max(1, sum(shares))) for so_far in accumulate(shares, initial=0))
    return [end - start for start, end in pairwise(ends)]
