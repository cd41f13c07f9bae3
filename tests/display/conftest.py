import pytest

from tests.browser import chromium, opener


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def open_page(browser):
    with opener(browser) as opening:
        yield opening
