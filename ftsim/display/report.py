"""`report`: stored results as one page that needs nothing else, or as a spreadsheet."""

from pathlib import Path

from ftsim.display.charts import inline_svg
from ftsim.display.page import Json, Text
from ftsim.display.pages import page_of
from ftsim.display.rendering import render
from ftsim.display.spreadsheet import ROWS, write_frames
from ftsim.errors import InputError
from ftsim.model.reading.place import Place
from ftsim.output.files import Output, check_outputs
from ftsim.output.shell import command_line
from ftsim.study.question.spec import OF_SCENARIOS, OF_SHIPS
from ftsim.study.storage import manifest as layout
from ftsim.study.storage.opening import open_stored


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
    text = _page(stored.answer(), folder, stored.manifest) if page in outputs else None
    if sheet:
        write_frames(stored.parts(), sheet)
    if text:
        page.write(text.encode())
    return outputs[0].path


def _page(stored: Json, folder: Path, manifest: layout.Manifest) -> str:
    try:
        return _render(stored, folder, manifest)
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise InputError(
            f"{folder / layout.ANSWER}: is damaged ({error!r}). Restore it from a copy."
        ) from None


def _render(stored: Json, folder: Path, manifest: layout.Manifest) -> str:
    watch = ["ftsim", "replay", str(folder), "--matchup", "1", "--battle", "0"]
    command = Place(str(folder / layout.ANSWER)).choose(
        stored["command"], (*OF_SCENARIOS, *OF_SHIPS), "command"
    )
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
        watch=command_line([*watch, "--html", "battle.html"]),
        manifest=manifest,
    )
