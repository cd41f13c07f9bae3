"""Opening a page in headless Chromium. A test that calls this is skipped where there is none."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-scrollbars",
    "--virtual-time-budget=3000",
]


def _open(path, fragment, *flags):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("needs chromium on PATH")
    # Chromium will not start as root inside its sandbox.
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    address = Path(path).resolve().as_uri() + fragment
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [chromium, *_FLAGS, *as_root, f"--user-data-dir={profile}", *flags, address]
        done = subprocess.run(command, capture_output=True, check=True, timeout=120)
    return done.stdout.decode()


def dump_dom(path, fragment=""):
    """The page's HTML once its scripts have run."""
    return _open(path, fragment, "--dump-dom")


def screenshot(path, png, fragment="", size=(1440, 900)):
    _open(
        path, fragment, f"--screenshot={Path(png).resolve()}", "--window-size={},{}".format(*size)
    )
