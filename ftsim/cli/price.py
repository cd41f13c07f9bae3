"""ftsim price."""

from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import ftsim
from ftsim.cli.delivery import deliver
from ftsim.cli.options import SHIP_DEFAULTS, ShipOptions, Store


def price(
    items: Annotated[
        list[str] | None, Parameter(help="Weapons or systems. By default, all of them.")
    ] = None,
    /,
    *,
    class_: Annotated[
        int | None, Parameter(name="--class", help="One class of a weapon. By default, each.")
    ] = None,
    overlay: Annotated[
        Path | None, Parameter(help="Write the fair prices to this rule file.")
    ] = None,
    out: Store = None,
    options: ShipOptions = SHIP_DEFAULTS,
) -> None:
    """Find the fair points of a weapon or system, against the rest at their listed prices."""
    deliver("price", partial(ftsim.price, items, class_=class_, overlay=overlay, out=out), options)
