"""ftsim league."""

from functools import partial
from typing import Annotated

from cyclopts import Parameter

import ftsim
from ftsim.cli.delivery import deliver
from ftsim.cli.options import SHIP_DEFAULTS, ShipOptions, Store


def league(
    designs: Annotated[
        list[str] | None,
        Parameter(help="Stock names, design files or ship-builder files. By default, all stock."),
    ] = None,
    /,
    *,
    fleets: Annotated[
        bool, Parameter(help="Enter each file's fleet whole.", show_default=False)
    ] = False,
    out: Store = None,
    options: ShipOptions = SHIP_DEFAULTS,
) -> None:
    """Rank designs, or whole fleets, at equal points, and say what each is worth."""
    deliver("league", partial(ftsim.league, designs, fleets=fleets, out=out), options)
