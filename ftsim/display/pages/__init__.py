"""Each study's answer as a Page. They work from the answer's JSON, so stored ones open too."""

from importlib import import_module

from attrs import evolve

from ftsim.display.page import Json, Page, Text
from ftsim.output.shell import command_line


def page_of(command: str, answer: Json) -> Page:
    page: Page = import_module(f"{__name__}.{command}").page(answer)
    notes = [Text(note, is_note=True) for note in answer["notes"]]
    if folder := answer["folder"]:
        command = command_line(["ftsim", "report", folder])
        notes.append(
            Text(f"Every battle's row is stored. For a web page: {command}", in_report=False)
        )
    return evolve(page, blocks=[*page.blocks, *notes])
