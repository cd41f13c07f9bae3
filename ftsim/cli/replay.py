"""ftsim replay."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import ftsim
from ftsim.cli.options import Doctrines, Jobs, Json, Rules, Seed, Settings, Thorough
from ftsim.display.terminal import print_json, print_text, printable
from ftsim.output.files import Kind, Output
lazy from ftsim.display.account import as_text, heading, verdict
lazy from ftsim.display.tracks import tracks_svg
lazy from ftsim.display.viewer import viewer_html
lazy from ftsim.replays.replay import Replay, StoppedError

_REPLAY = Kind("a replay", rb"(?s)\A.{0,200}<!-- ftsim replay -->")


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
    thorough: Thorough = False,
    json: Json = False,
    html: Annotated[Path | None, Parameter(help="Write a viewer to open in a browser.")] = None,
    svg: Annotated[Path | None, Parameter(help="Write a picture of the tracks.")] = None,
    overwrite: Annotated[
        bool, Parameter(help="Replace a file that is not a replay.", show_default=False)
    ] = False,
    jobs: Jobs = None,
) -> None:
    """Show one battle turn by turn."""

    paths = {"--html": html, "--svg": svg}
    outputs = [Output(option, path, _REPLAY, overwrite) for option, path in paths.items() if path]
    try:
        played = ftsim.replay(
            scenario,
            seed=seed,
            battle=battle,
            rules=rules,
            doctrines=doctrines,
            set=set,
            thorough=thorough,
            winner=winner,
            matchup=matchup,
            jobs=jobs,
            outputs=outputs,
        )
    except StoppedError as stopped:
        _show(stopped.replay, json, outputs)
        raise
    _show(played, json, outputs)


def _show(played: Replay, json: bool, outputs: list[Output]) -> None:

    for output in outputs:
        output.write((viewer_html if output.option == "--html" else tracks_svg)(played).encode())
    if json:
        print_json(played.to_json())
        return
    if outputs:
        print_text(heading(played), "dim")
        print_text(verdict(played), "bold")
        print_text(f"Wrote {' and '.join(str(output.path) for output in outputs)}.")
    else:
        print(printable(as_text(played)), flush=True)
    for note in played.notes:
        print_text(f"Note: {note}", "yellow")
