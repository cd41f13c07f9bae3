"""ftsim sweep."""

import ftsim
from ftsim.cli.options import DEFAULTS, Scenarios, Side, StudyOptions, Variants, Vary
from ftsim.cli.output import deliver


def sweep(
    scenarios: Scenarios,
    /,
    *,
    vary: Vary = None,
    variants: Variants = None,
    side: Side = None,
    options: StudyOptions = DEFAULTS,
) -> None:
    """Chart the win rate over a range of one or two values."""
    given = options.for_api()
    deliver(
        "sweep",
        lambda: ftsim.sweep(scenarios, vary=vary, variants=variants, side=side, **given),
        options,
    )
