import json
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from ftsim.cli import execute

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A background job ignores Ctrl-C, and so would the commands that tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty folder to work in."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(here, capsys):
    """Run a command line that must exit with `status`. Gives its JSON, its output or its error."""

    def run(*words, status=0):
        capsys.readouterr()
        code = execute([str(word) for word in words])
        out, error = capsys.readouterr()
        assert code == status, error
        if status:
            return error
        return json.loads(out) if "--json" in words else out

    return run


@pytest.fixture
def faults(here):
    """The working folder, holding small files that are easy to get wrong."""
    shutil.copytree(Path(__file__).parent / "faults", here, dirs_exist_ok=True)
    return here
