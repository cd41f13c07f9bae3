"""ftsim balance."""

from functools import partial
from typing import Annotated

from cyclopts import Parameter

import ftsim
from ftsim.cli.delivery import deliver
from ftsim.cli.options import DEFAULTS, Scenarios, Side, StudyOptions, Variants, Vary


def balance(
    scenarios: Scenarios,
    /,
    *,
    vary: Vary = None,
    budget: Annotated[
        float | None, Parameter(help="Scale both fleets to this many points.")
    ] = None,
    variants: Variants = None,
    side: Side = None,
    options: StudyOptions = DEFAULTS,
) -> None:
    """Find the value of a key at which the fight is even.

    If the key is a price, the fleets are refilled to a budget at each price tried.
    """
    ask = partial(ftsim.balance, scenarios, vary, budget=budget, variants=variants, side=side)
    deliver("balance", ask, options)
