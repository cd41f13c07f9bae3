"""The folder that keeps what is slow to make. Anything in it may be lost or damaged."""

import atexit
import hashlib
import os
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path
lazy import numba

from ftsim.model.reading.files import PACKAGE

BATTLE_CODE = ("model", "dice", "engine", "doctrine")
"""The folders of all the code that turns a scenario and its rules into a battle."""
_SPARE = "ftsim-spare-"
_USED = "ftsim-last-used"
_KEPT_SECONDS = 30 * 24 * 3600
_CHECK_BYTES = hashlib.sha256().digest_size


def digest_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def digest_of_code(*texts: str) -> str:
    """For a name in the cache. It is several times as quick as `digest_of` for long texts."""
    return hashlib.sha256("\0".join(texts).encode(errors="surrogatepass")).hexdigest()[:16]


@cache
def code_in(*folders: str) -> tuple[str, ...]:
    """The text of each of ftsim's files under these folders, in the same order on any system."""
    paths = [path for folder in folders for path in (PACKAGE / folder).rglob("*.py")]
    # An editor's lock files and a Mac's shadow files start with a dot.
    own = (path for path in paths if not path.name.startswith("."))
    return tuple(path.read_text("utf-8-sig") for path in sorted(own, key=lambda path: path.parts))


def cache_root() -> Path:
    return Path(os.environ.get("FTSIM_CACHE") or user_cache_path("ftsim"))


@cache
def cache_folder() -> Path:
    root, versions = cache_root(), (sys.implementation.cache_tag, numba.__version__)
    folder = root / digest_of_code(*code_in(*BATTLE_CODE), *versions)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _USED).touch()
        _prune(root)
    except OSError:
        # With nowhere to keep it, compile once for this run and its workers.
        os.environ["FTSIM_CACHE"] = spare = tempfile.mkdtemp(prefix=_SPARE)
        atexit.register(shutil.rmtree, spare, ignore_errors=True)
        folder = Path(spare) / folder.name
        folder.mkdir()
    return folder


def _prune(root: Path) -> None:
    for mark in root.glob(f"*/{_USED}"):
        with suppress(OSError):  # another run may be pruning too
            if time.time() - mark.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(mark.parent)


def is_cache_kept() -> bool:
    return not cache_folder().parent.name.startswith(_SPARE)


def keep(name: str, content: bytes, folder: Path | None = None) -> None:
    with suppress(OSError):  # the next run makes it again
        ((folder or cache_folder()) / name).write_bytes(_check(name, content) + content)


def recall(name: str, folder: Path | None = None) -> bytes | None:
    """What was kept, unless it is missing, damaged or still being written."""
    try:
        kept = ((folder or cache_folder()) / name).read_bytes()
    except OSError:
        return None
    content = kept[_CHECK_BYTES:]
    return content if kept[:_CHECK_BYTES] == _check(name, content) else None


def _check(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()
