"""Where a value was written, so that an error can name its file and key."""

from collections.abc import Iterable, Mapping
from typing import Any

from attrs import field, frozen

from ftsim.errors import InputError
from ftsim.model.reading.names import find, plain, suggest

type KeyPath = tuple[str | int, ...]
type Origins = dict[KeyPath, str]


def dotted(path: KeyPath) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).lstrip(".")


def plain_path(path: KeyPath) -> KeyPath:
    return tuple(key if isinstance(key, int) else plain(key) for key in path)


@frozen
class Place:
    file: str = ""
    path: KeyPath = ()
    origins: Mapping[KeyPath, str] = field(factory=dict, eq=False, repr=False)
    """Keys that an overlay or --set wrote, and which one did."""

    def __truediv__(self, key: str | int) -> Place:
        return Place(self.file, (*self.path, key), self.origins)

    def __str__(self) -> str:
        path = plain_path(self.path)
        stems = (path[:length] for length in range(len(path), 0, -1))
        file = next((self.origins[stem] for stem in stems if stem in self.origins), self.file)
        return ": ".join(filter(None, (file, dotted(self.path))))

    def error(self, message: str) -> InputError:
        return InputError(": ".join(filter(None, (str(self), message))))

    def choose(self, name: str, choices: Iterable[str], what: str, where: str = "") -> str:
        """The choice that `name` means, or an error that offers the nearest."""
        known = list(choices)
        if (found := find(name, known)) is None:
            raise self.no_such(name, known, what, where)
        return found

    def no_such(self, name: str, choices: Iterable[str], what: str, where: str = "") -> InputError:
        return self.error(f'no {what} "{name}"{where}. {suggest(name, choices)}')


def place_field() -> Any:
    """A field that the reader fills in. It is no key of the file."""
    return field(default=Place(), eq=False, repr=False, kw_only=True)
