"""ftsim report."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import ftsim
from ftsim.cli.options import Json
from ftsim.display.terminal import print_json, print_text


def report(
    folder: Annotated[Path, Parameter(help="A folder of stored results.")],
    /,
    *,
    html: Annotated[
        Path | None, Parameter(help="Where to write the page. By default, in the folder.")
    ] = None,
    csv: Annotated[Path | None, Parameter(help="Write every battle's row to this file.")] = None,
    overwrite: Annotated[
        bool, Parameter(help="Replace a file that report did not write.", show_default=False)
    ] = False,
    json: Json = False,
) -> None:
    """Turn stored results into a web page that works offline, or a spreadsheet."""
    path = ftsim.report(folder, html=html, csv=csv, overwrite=overwrite)
    if json:
        print_json({"path": str(path)})
    else:
        print_text(f"Wrote {path}" + f" and {csv}" * bool(html and csv))
