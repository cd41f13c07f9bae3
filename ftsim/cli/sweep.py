"""ftsim sweep."""

from functools import partial

import ftsim
from ftsim.cli.delivery import deliver
from ftsim.cli.options import DEFAULTS, Scenarios, Side, StudyOptions, Variants, Vary, Why


def sweep(
    scenarios: Scenarios,
    /,
    *,
    vary: Vary = None,
    variants: Variants = None,
    side: Side = None,
    why: Why = False,
    options: StudyOptions = DEFAULTS,
) -> None:
    """Chart the win rate over a range of one or two values."""
    deliver(
        "sweep",
        partial(ftsim.sweep, scenarios, vary, variants=variants, side=side, why=why),
        options,
    )
