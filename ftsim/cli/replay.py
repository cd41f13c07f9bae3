"""ftsim replay."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import ftsim
from ftsim.cli.options import Doctrines, Jobs, Json, Rules, Seed, Settings
from ftsim.display.terminal import print_json, print_text, printable
from ftsim.errors import InputError

if TYPE_CHECKING:
    from ftsim.study.replay import Replay

_MARK = b"<!-- ftsim replay -->"


def replay(
    scenario: Annotated[
        str, Parameter(help="A shipped name, a scenario file or a folder of stored rows.")
    ],
    /,
    *,
    battle: Annotated[int, Parameter(help="The battle's number in a run, from 0.")] = 0,
    seed: Seed = None,
    winner: Annotated[
        str | None, Parameter(help="Go on to the first battle that this side wins, or a draw.")
    ] = None,
    matchup: Annotated[int | None, Parameter(help="Of stored rows, the matchup's number.")] = None,
    rules: Rules = None,
    doctrines: Doctrines = None,
    set: Settings = None,
    json: Json = False,
    html: Annotated[Path | None, Parameter(help="Write a viewer to open in a browser.")] = None,
    svg: Annotated[Path | None, Parameter(help="Write a picture of the tracks.")] = None,
    overwrite: Annotated[
        bool, Parameter(help="Replace a file that is not a replay.", show_default=False)
    ] = False,
    jobs: Jobs = None,
) -> None:
    """Show one battle turn by turn."""
    from ftsim.study.replay import StoppedError

    for path in (html, svg):
        if path and not overwrite:
            _check_is_spare(path)
    try:
        played = ftsim.replay(
            scenario,
            seed=seed,
            battle=battle,
            rules=rules,
            doctrines=doctrines,
            set=set,
            winner=winner,
            matchup=matchup,
            jobs=jobs,
        )
    except StoppedError as stopped:
        _show(stopped.replay, json, html, svg)
        raise
    _show(played, json, html, svg)


def _check_is_spare(path: Path) -> None:
    """An earlier replay can be made again, so it may be replaced. Nothing else may."""
    try:
        with path.open("rb") as file:
            start = file.read(200)
    except OSError:
        return  # writing it will say what is wrong, if anything is
    if start and _MARK not in start:
        raise InputError(f"{path}: exists, and is not a replay. Rename it, or add --overwrite.")


def _show(played: "Replay", json: bool, html: Path | None, svg: Path | None) -> None:
    from ftsim.display.account import as_text, heading, verdict

    if html or svg:
        from ftsim.display.tracks import tracks_svg
        from ftsim.display.viewer import viewer_html
        from ftsim.study.saving import write_whole

        for path, draw in ((html, viewer_html), (svg, tracks_svg)):
            if path:
                write_whole(path, draw(played).encode())
    if json:
        print_json(played.to_json())
        return
    if html or svg:
        print_text(heading(played), "dim")
        print_text(verdict(played), "bold")
        print_text(f"Wrote {' and '.join(str(path) for path in (html, svg) if path)}.")
    else:
        print(printable(as_text(played)), flush=True)
    for note in played.notes:
        print_text(f"Note: {note}", "yellow")
