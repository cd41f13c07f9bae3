"""Where a part weighs more by the Fleet Book than in ftShipBuilder, which may overload a ship."""

import math
from collections.abc import Iterator

from ftsim.model.ships.shipyard import Build


def mass_notes(built: Build) -> Iterator[str]:
    masses = {item.name: item.mass for item in built.price.items}
    for part, (theirs, rule) in _builder_masses(built).items():
        if (ours := masses.get(part, 0)) > theirs:
            yield (
                f"the mass of its {part.replace('-', ' ')} is {ours:g} by the Fleet Book and "
                f"{theirs} in the ship builder, which {rule}."
            )
    if any(mount.label == "beam-2" and len(mount.arcs) < 3 for mount in built.mounts):
        yield (
            "a class-2 beam with under three arcs is mass 2 by the Fleet Book and 1 in the ship "
            "builder, which has a lighter two-arc mount."
        )


def _builder_masses(built: Build) -> dict[str, tuple[int, str]]:
    mass, thrust, screens = built.design.mass, built.design.thrust, built.design.screens
    return {
        "drive": (rounded(mass * 0.05 * thrust), "lets a drive weigh nothing"),
        "screens": (screens * max(3, rounded(mass * 0.05)), "rounds each level on its own"),
        "partial-streamlining": (rounded(mass * 0.05), "takes 5% of the ship's mass, not 10%"),
        "full-streamlining": (rounded(mass * 0.1), "takes 10% of the ship's mass, not 20%"),
    }


def rounded(mass: float) -> int:
    """Half up, as the builder rounds."""
    return math.floor(mass + 0.5)
