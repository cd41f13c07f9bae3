"""Each study's answer as a Page. They work from the answer's JSON, so stored ones open too."""

from importlib import import_module

from attrs import evolve

from ftsim.display.page import Json, Page, Text


def page_of(command: str, answer: Json) -> Page:
    page: Page = import_module(f"{__name__}.{command}").page(answer)
    notes = [Text(note, is_note=True) for note in answer["notes"]]
    return evolve(page, blocks=[*page.blocks, *notes])
