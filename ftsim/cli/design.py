"""ftsim design."""

from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import ftsim
from ftsim.cli.delivery import deliver
from ftsim.cli.options import SHIP_DEFAULTS, ShipOptions, Store


def design(
    study: Annotated[str | None, Parameter(help="A study file, if any.")] = None,
    /,
    *,
    mass: Annotated[
        str | None, Parameter(help="LEAST:MOST. By default, the span of the stock warships.")
    ] = None,
    without: Annotated[
        list[str] | None,
        Parameter(
            help="A weapon, system or tag to do without, or screens, armour, advanced-drive."
        ),
    ] = None,
    generations: Annotated[int | None, Parameter(help="How long to search: 30 by default.")] = None,
    out: Annotated[Path | None, Parameter(help="Write the designs to this file.")] = None,
    store: Store = None,
    options: ShipOptions = SHIP_DEFAULTS,
) -> None:
    """Search the legal designs for those that do best for their points, and for answers to them."""
    asked = partial(ftsim.design, study, mass=mass, without=without, generations=generations)
    deliver("design", partial(asked, out=out, store=store), options)
