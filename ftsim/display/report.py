"""`report`: stored results as one page that needs nothing else, or as a spreadsheet."""

from pathlib import Path

from ftsim.display.charts import inline_svg
from ftsim.display.page import Json, Text
from ftsim.display.pages import page_of
from ftsim.display.rendering import render
from ftsim.display.spreadsheet import write_frames
from ftsim.errors import InputError
from ftsim.model.place import Place
from ftsim.study import manifest as layout
from ftsim.study.outputs import write_whole
from ftsim.study.stored import parts, stored_answer

_COMMANDS = ("run", "tournament", "compare", "sweep", "balance")


def report(
    folder: str | Path, *, html: str | Path | None = None, csv: str | Path | None = None
) -> Path:
    """Write the page, by default as report.html in the folder. With `csv`, write every row there.

    Gives the page's path, or the spreadsheet's if only that was asked for.
    """
    folder = Path(folder)
    if csv:
        write_frames(parts(folder), Path(csv))
        if not html:
            return Path(csv)
    path = Path(html or folder / layout.REPORT)
    stored = stored_answer(folder)
    try:
        text = _render(stored, folder)
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise InputError(
            f"{folder / layout.ANSWER}: is damaged ({error!r}). Repeat the command that stored it."
        ) from None
    write_whole(path, text.encode())
    return path


def _render(stored: Json, folder: Path) -> str:
    command = Place(str(folder / layout.ANSWER)).choose(stored["command"], _COMMANDS, "command")
    page = page_of(command, stored["answer"])
    texts = [block for block in page.blocks if isinstance(block, Text)]
    return render(
        "report.html",
        svg=lambda chart: inline_svg(chart.draw()),
        page=page,
        notes=[text.text for text in texts if text.is_note],
        blocks=[
            b for b in page.blocks if not isinstance(b, Text) or (b.in_report and not b.is_note)
        ],
        command=command,
        command_line=stored["command_line"],
        study=stored["study"],
        folder=stored["answer"]["folder"],
        manifest=layout.read_manifest(folder),
    )
