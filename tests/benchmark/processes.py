"""Running the ftsim command as a user would, for its time and its memory."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, contextmanager, suppress

import psutil

from ftsim.model.reading.files import PACKAGE


@contextmanager
def empty_folder():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield


def seconds_to(function, *arguments, **options):
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


def _start(words, variables):
    """This checkout's ftsim, whatever the folder, with its bytecode kept as an install's is."""
    usual = {"PYTHONPATH": str(PACKAGE.parent), "PYTHONDONTWRITEBYTECODE": ""}
    env = os.environ | usual | variables
    words = [sys.executable, "-m", "ftsim", *map(str, words)]
    return subprocess.Popen(words, env=env, stdout=subprocess.DEVNULL)


def command(*words, **variables):
    assert _start(words, variables).wait() == 0, words


def peak_megabytes(*words):
    """Of the command and its workers together, looked at 50 times a second."""
    process, peak = _start(words, {}), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(process.pid)
            family = [parent, *parent.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.02)
    assert process.returncode == 0, words
    return peak / 1e6
