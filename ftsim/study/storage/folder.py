"""Taking a folder to store results in, and deleting from it nothing but what is ftsim's."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ftsim.errors import FtsimError, InputError
from ftsim.output.files import write_whole
from ftsim.study.storage import manifest as layout

_OUTDATED = (
    b'<section class="notes stale"><b>This report is out of date.</b> Its folder has a newer '
    b"answer. Run <code>ftsim report</code> on the folder again.</section>"
)
_SIGN_TEXT = b"ftsim stores results in this folder, and --overwrite deletes them.\n"


@contextmanager
def held(folder: Path, overwrite: bool, option: str) -> Iterator[None]:
    """The system frees the lock when its holder dies, however that happens."""
    lock = folder / layout.LOCK
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if not layout.is_ours(folder):
                _check_is_free(folder, option)
            elif overwrite:
                for path in (lock, folder / layout.SIGN):
                    if path.is_symlink() or not path.is_file():
                        remove(path, whole=True)
            stack.enter_context(FileLock(lock).acquire(timeout=0))
        except Timeout:
            raise FtsimError(
                f"{folder}: another run is writing here. Wait for it, or choose another {option}."
            ) from None
        except OSError as error:
            raise InputError(
                f"{folder}: cannot hold results: {error.strerror}. Choose another folder with "
                f"{option}."
            ) from None
        yield


def _check_is_free(folder: Path, option: str) -> None:
    for name in (layout.MANIFEST, layout.ANSWER, layout.ROWS):
        path = folder / name
        is_spare = name == layout.ROWS and path.is_dir() and not path.is_symlink()
        if os.path.lexists(path) and not is_spare:
            raise InputError(f"{path}: is not ftsim's. Choose another folder with {option}.")


def sign(folder: Path) -> None:
    """So that the folder is known for ftsim's when all else in it is past recognising."""
    if not (folder / layout.SIGN).exists():
        write_whole(folder / layout.SIGN, _SIGN_TEXT)


def clear(folder: Path) -> None:
    """The manifest goes last, so that a kill part-way leaves no row without one."""
    rows, report = folder / layout.ROWS, folder / layout.REPORT
    sign(folder)
    if rows.is_symlink() or not rows.is_dir():
        remove(rows)
    if layout.PAGE.includes(report):
        remove(report)
    parts = layout.part_paths(folder, layout.parts_in(folder))
    for path in (folder / layout.ANSWER, *parts, folder / layout.MANIFEST):
        remove(path, whole=True)


def outdate_report(folder: Path) -> None:
    """It is marked and not deleted, since the answer that it shows cannot be had again."""
    report = folder / layout.REPORT
    if layout.PAGE.includes(report) and _OUTDATED not in (page := report.read_bytes()):
        write_whole(report, page.replace(b"<body>", b"<body>" + _OUTDATED, 1))


def sweep_drafts(folder: Path) -> None:
    """What a killed run was in the middle of writing."""
    for place in (folder, folder / layout.ROWS):
        for draft in place.glob(f".{'[0-9a-f]' * 12}.draft"):
            remove(draft)


def remove(path: Path, whole: bool = False) -> None:
    """A link is not followed. A folder must be empty, unless it is to go `whole`."""
    try:
        if path.is_symlink() or not path.is_dir():
            path.unlink(missing_ok=True)
        elif whole:
            shutil.rmtree(path)
        else:
            path.rmdir()
    except OSError as error:
        raise FtsimError(
            f"{path}: cannot be deleted: {error.strerror}. Move it away, and repeat the command."
        ) from None
