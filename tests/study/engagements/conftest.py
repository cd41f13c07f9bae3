import pytest

from tests.study.engagements.small import write_files


@pytest.fixture(autouse=True)
def files(here):
    write_files()
