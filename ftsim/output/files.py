"""The one rule for every file that ftsim writes for a user.

An output replaces only an earlier output of its kind, unless --overwrite is given. It never
replaces an input, never goes through a link, and is written whole or not at all.
"""

import mmap
import os
import re
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path
from uuid import uuid4

from attrs import evolve, frozen

from ftsim.errors import FtsimError, InputError
from ftsim.model.reading.files import DATA, is_file


@frozen
class Kind:
    what: str
    """As in "a chart"."""
    mark: bytes | None = None
    """A pattern found in all such files. None for those that users also write or edit."""

    def includes(self, path: Path) -> bool:
        if self.mark is None or not is_file(path) or path.is_symlink():
            return False
        with path.open("rb") as file:
            if not file.read(1):
                return True  # there is nothing to lose
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
                return re.search(self.mark, content) is not None


@frozen
class Output:
    option: str
    path: Path
    kind: Kind
    overwrite: bool = False

    def check(self) -> None:
        path = self.path
        try:
            if not os.path.lexists(path):
                return
            if not (path.is_file() or path.is_symlink()) or path.is_dir():
                raise self.error("is not an ordinary file. Choose another name.")
            if not (self.overwrite or self.kind.includes(path)):
                other = f", and is not {self.kind.what} that ftsim wrote" * bool(self.kind.mark)
                what = "is a link" if path.is_symlink() else f"exists{other}"
                raise self.error(f"{what}. Choose another name, or add --overwrite.")
        except OSError as error:
            raise self.error(f"cannot be read: {error.strerror}. Choose another name.") from None

    def for_content(self, content: bytes) -> Output:
        """To write the same again is to lose nothing."""
        path = self.path
        is_repeat = is_file(path) and not path.is_symlink() and path.read_bytes() == content
        return evolve(self, overwrite=self.overwrite or is_repeat)

    def write(self, content: bytes | Iterable[bytes]) -> None:
        self.check()  # again, since the battles may have taken hours
        write_whole(self.path, content)

    def error(self, message: str) -> InputError:
        return InputError(f"{self.option}: {self.path} {message}")


def check_outputs(outputs: Sequence[Output], inputs: Iterable[str | Path] = ()) -> None:
    """Before any work is done. `inputs` are the files that the command reads or stores."""
    read = [Path(file) for file in dict.fromkeys(inputs)] if outputs else []
    for output in outputs:
        is_ours = Path(os.path.realpath(output.path)).is_relative_to(DATA)
        if is_ours or any(_is_same(output.path, file) for file in read):
            raise output.error("is a file that this command needs. Choose another name.")
        output.check()
    for one, other in combinations(outputs, 2):
        if _is_same(one.path, other.path):
            raise other.error(f"is also given to {one.option}. Choose another name.")


def _is_same(one: Path, other: Path) -> bool:
    if is_file(one) and is_file(other):
        return one.samefile(other)
    return Path(os.path.realpath(one)) == Path(os.path.realpath(other))


def write_whole(path: Path, content: bytes | Iterable[bytes]) -> None:
    """The file is either as it was or complete, whatever happens."""
    draft = path.parent / f".{uuid4().hex[:12]}.draft"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.writelines([content] if isinstance(content, bytes) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FtsimError(
            f"{path}: cannot be written: {error.strerror}. Put that right and repeat the command: "
            "what was there is kept."
        ) from None
