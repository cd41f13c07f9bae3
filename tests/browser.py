"""Pages in headless Chromium. A test that opens one is skipped where there is none."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

DESKTOP, PHONE = (1366, 768), (375, 740)
A4 = (703, 1032)
"""What lies within the margins, in CSS pixels."""


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def opener(browser):
    """Gives a function that opens a file. An error in any page's script fails the test."""
    contexts, errors = [], []

    def open_page(path, fragment="", size=DESKTOP, **options):
        options = {"reduced_motion": "reduce", "has_touch": size == PHONE} | options
        contexts.append(
            browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(30_000)
        page.on("pageerror", errors.append)
        page.goto(Path(path).resolve().as_uri() + fragment)
        return page

    try:
        yield open_page
    finally:
        for context in contexts:
            context.close()
    assert not errors
