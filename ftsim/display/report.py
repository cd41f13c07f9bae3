"""`report`: stored results as one page that needs nothing else, or as a spreadsheet."""

import re
from pathlib import Path

from ftsim.display.page import Json, Table, Text
from ftsim.display.pages import page_of
from ftsim.display.rendering import render
from ftsim.display.sketches import sketch_of
from ftsim.display.spreadsheet import ROWS, write_frames
from ftsim.display.watching import watchables
from ftsim.errors import InputError
from ftsim.model.reading.place import Place
from ftsim.output.files import Output, check_outputs
from ftsim.output.shell import command_line
from ftsim.study.question.spec import OF_SCENARIOS, OF_SHIPS
from ftsim.study.storage import manifest as layout
from ftsim.study.storage.opening import Stored, open_stored

_LETTERS_ACROSS = 86
"""In a table on A4 paper."""
_LONGEST_COMMAND = 6000
"""The Windows prompt takes 8,191 letters."""


def report(
    folder: str | Path,
    *,
    html: str | Path | None = None,
    csv: str | Path | None = None,
    overwrite: bool = False,
) -> Path:
    """Write the page, by default as report.html in the folder. With `csv`, write every row there.

    Gives the page's path, or the spreadsheet's if only that was asked for.
    """
    folder = Path(folder)
    stored = open_stored(folder)
    sheet = Output("--csv", Path(csv), ROWS, overwrite) if csv else None
    page = Output("--html", Path(html or folder / layout.REPORT), layout.PAGE, overwrite)
    outputs = [page] * bool(html or not csv) + ([sheet] if sheet else [])
    check_outputs(outputs, layout.files_of(folder, [output.path for output in outputs]))
    # The page is made first, so that nothing is written if it cannot be.
    text = _page(stored, page.path) if page in outputs else None
    if sheet:
        write_frames(stored.parts(), sheet)
    if text:
        page.write(text.encode())
    return outputs[0].path


def _page(stored: Stored, path: Path) -> str:
    answer = stored.answer()
    try:
        return _render(answer, stored, path)
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise InputError(
            f"{stored.folder / layout.ANSWER}: is damaged ({error!r}). Restore it from a copy."
        ) from None


def _render(answer: Json, stored: Stored, path: Path) -> str:
    command = Place(str(stored.folder / layout.ANSWER)).choose(
        answer["command"], (*OF_SCENARIOS, *OF_SHIPS), "command"
    )
    page, manifest = page_of(command, answer["answer"]), stored.manifest
    blocks = [
        part
        for block in page.blocks
        for part in (block.in_parts(_LETTERS_ACROSS) if isinstance(block, Table) else [block])
        if block is not page.chart and not (isinstance(block, Text) and not block.in_report)
    ]
    matchups, shared = watchables(stored, command in OF_SHIPS), answer.get("shared") or {}
    names = (manifest.inputs[each.scenario].get("name") for each in manifest.matchups)
    # A folder's whole path is of no use to anyone else, and is none of their business.
    folder = stored.folder.name if stored.folder.is_absolute() else str(stored.folder)
    again = shared.get("command_line", answer["command_line"])
    if shared.get("needs_code"):
        is_short = len(shared["code"]) <= _LONGEST_COMMAND
        again = command_line(["ftsim", "rerun", shared["code"] if is_short else path.name])
    lead, *more = page.verdict.splitlines() or [""]
    return render(
        "report/page.html",
        sketch_of=sketch_of,
        page=page,
        scenarios=list(dict.fromkeys(filter(None, names))) * (command in OF_SCENARIOS),
        rules=list(dict.fromkeys(each.rules for each in matchups)),
        sentences=re.split(r"(?<=[.?]) ", lead, maxsplit=1),
        more=more,
        notes=[b.text for b in blocks if isinstance(b, Text) and b.is_note],
        blocks=[b for b in blocks if not (isinstance(b, Text) and b.is_note)],
        command=command,
        study=answer["study"],
        again=again,
        shared=shared,
        store=command_line([layout.folder_option(command), folder]),
        watch=command_line(["ftsim", "replay", folder]),
        matchups=matchups,
        manifest=manifest,
    )
