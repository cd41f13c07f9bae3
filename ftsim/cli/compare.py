"""ftsim compare."""

from functools import partial
from typing import Annotated

from cyclopts import Parameter

import ftsim
from ftsim.cli.delivery import deliver
from ftsim.cli.options import DEFAULTS, Scenarios, Side, StudyOptions, Variants, Why


def compare(
    scenarios: Scenarios,
    /,
    *,
    each_rule: Annotated[
        bool, Parameter(help="Leave out each rule group in turn.", show_default=False)
    ] = False,
    variants: Variants = None,
    side: Side = None,
    why: Why = False,
    options: StudyOptions = DEFAULTS,
) -> None:
    """Measure what a change does, by playing each way on the same dice.

    Give --rules twice or more, or a --set to try with and without, or several --variant.
    """
    ask = partial(
        ftsim.compare, scenarios, each_rule=each_rule, variants=variants, side=side, why=why
    )
    deliver("compare", ask, options)
