"""What became of each design's ships, and the fire that they never got to give."""

from collections import Counter, defaultdict

from attrs import frozen

from ftsim.engine.results.tallies import Tallies
from ftsim.engine.terms import LOST_FATES
from ftsim.model.scenario.setup import Setup

_FLED = ("left-the-table", "jumped", "withdrawn")


@frozen(kw_only=True)
class Losses:
    """From a survey. Counts are means a battle."""

    side: str
    design: str
    battles: int
    ships: float
    ends: dict[str, float]
    """Those that were lost in each way, that fled, or that ended "disarmed"."""
    lost_unfired: float
    shots_lost: float
    """Guns that had a target in the turn that their ship was lost before its go."""
    turns: float
    silent_turns: float
    """Fire phases in play: all, and those in which a ship could use none of its guns."""


def calls_for_losses(setup: Setup) -> bool:
    """Whether it has a rule whose point is how ships are lost."""
    rules = setup.rules
    has_options = rules.damage.core_systems or rules.damage.striking_colours
    return has_options or rules.fire.order != "alternate" or bool(setup.terrain) or setup.has_mines


def losses_of(setup: Setup, tallies: Tallies, battles: int) -> tuple[Losses, ...]:
    designs = {
        (force.name, at): ship.build.name
        for force in setup.forces
        for at, ship in enumerate(force.ships)
    }
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (kind, side, which, measure, detail), count in tallies.items():
        if kind == "ship":
            own = counts[side, designs[side, which]]
            own["fled" if detail in _FLED else detail if measure == "fates" else measure] += count
            own["ships"] += count * (measure == "fates" and detail != "left-out")
    return tuple(
        Losses(
            side=side,
            design=design,
            battles=battles,
            ends={end: own[end] / battles for end in (*LOST_FATES, "disarmed", "fled") if own[end]},
            **{
                key: own[key] / battles
                for key in ("ships", "lost_unfired", "shots_lost", "turns", "silent_turns")
            },
        )
        for side, design in dict.fromkeys((side, name) for (side, _), name in designs.items())
        for own in [counts[side, design]]
    )
