"""A question packed into one word with its files, so that it can be asked again anywhere."""

import base64
import json
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

import tomli_w
from attrs import asdict, evolve, frozen

from ftsim.doctrine.loader.finding import USER_FOLDER
from ftsim.errors import InputError
from ftsim.model.reading.files import is_file, is_shipped, read_json, read_toml, shipped_folder
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import structure
from ftsim.model.scenario.loading import check_doctrine_name
from ftsim.study.question.saving import command_for, start_paths_from
from ftsim.study.question.spec import (
    AS_WRITTEN,
    Command,
    Study,
    is_unset,
    make_study,
    merged_options,
    split_doctrine,
)

_MARK = "ftsim1-"
_IN_A_REPORT = re.compile(rb'<meta name="question" content="([\w-]+)">')
_FILE = re.compile(r"(?i)(?:(?![. ]+/)[^/\\:\0]+/)*(?:[^/\\:\0]+\.(?:toml|json|txt)|[^/\\:\0.]+)")
"""A data file that stays within its folder."""
_MOST_BYTES = 50_000_000


@frozen(kw_only=True)
class _Packet:
    command: Command
    names: tuple[str, ...]
    options: dict[str, Any]
    files: dict[str, str]


def shared(study: Study, read: list[str]) -> dict[str, Any]:
    """What a report needs to say how to ask again. No path in it leads out of its folder."""
    read = read + [str(study.file)] * bool(study.file)
    paths = dict.fromkeys(Path(os.path.abspath(file)) for file in read)  # noqa: PTH100 (drops ..)
    own = [p for p in paths if not (is_shipped(p) or p.parent == shipped_folder("ai"))]
    data = [path for path in own if path.suffix.lower() != ".py"]
    here = Path.cwd()
    near = [path.parent for path in data if path.drive == data[0].drive]
    root = here if all(p.is_relative_to(here) for p in data) else Path(os.path.commonpath(near))
    files = {p.relative_to(root).as_posix(): _text(p) for p in data if p.is_relative_to(root)}
    files |= {f"ai/{p.name}": _text(p) for p in data if p.parent == here / USER_FOLDER}
    table = _moved(study, root)
    lists = {k: tuple(v) for k, v in table.items() if k in ("rules", "doctrines", "designs")}
    names = (*table.pop("scenarios", ()), *table.pop("designs", ()), *table.pop("items", ()))
    moved = evolve(study, **lists, engagements=table.get("engagements", study.engagements))  # type: ignore[arg-type]
    if study.file is None:
        moved = evolve(moved, scenarios=names * bool(study.scenarios))
    elif not is_shipped(study.file):
        moved = evolve(moved, place=Place(names[0]), given={**study.given, **lists})
    packet = _Packet(command=study.command, names=names, options=table, files=files)
    code = zlib.compress(json.dumps(asdict(packet), separators=(",", ":")).encode(), 9)
    is_wordy = "labels" in table or any(
        each.keys() - {"set"} for each in table.get("variants", ()) if each != {"name": AS_WRITTEN}
    )
    is_wordy |= any(isinstance(values, dict) for values in table.get("vary", {}).values())
    return {
        "command_line": "" if is_wordy else command_for(moved),
        "code": _MARK + base64.urlsafe_b64encode(code).decode().rstrip("="),
        "needs_code": bool(files) or is_wordy,
        "files": list(files),
        "doctrines": [path.name for path in own if path not in data],
    }


def _text(path: Path) -> str:
    """Without its comments, which were not written for others to read."""
    if path.suffix.lower() == ".json":
        return json.dumps(read_json(path), separators=(",", ":"))
    return tomli_w.dumps(read_toml(path))


def _moved(study: Study, root: Path) -> dict[str, Any]:
    """What the caller gave, with paths from `root`, and with doctrines by name."""
    subjects = {key: getattr(study, key) for key in ("scenarios", "designs", "items")}
    subjects = {"scenarios": [str(study.file)]} if study.file else subjects
    given = {
        key: value for key, value in {**subjects, **study.given}.items() if not is_unset(value)
    }
    table: dict[str, Any] = json.loads(json.dumps(given, default=str))
    for each in (table, *table.get("variants", ())):
        for at, (side, name) in enumerate(map(split_doctrine, each.get("doctrines", ()))):
            if name.lower().endswith(".py"):
                each["doctrines"][at] = f"{side}=" * bool(side) + Path(name).stem
        start_paths_from(root, each)
    return table


def question_code_in(word: str | Path) -> str | None:
    """That of a report, or the word itself. None if it is neither."""
    if not is_file(Path(word)):
        return str(word) if str(word).startswith(_MARK) else None
    if Path(word).suffix.lower() not in (".html", ".htm"):
        return None
    if not (found := _IN_A_REPORT.search(Path(word).read_bytes())):
        raise InputError(f"{word}: holds no question. Use the command that the report shows.")
    return found[1].decode()


def _packet_in(code: str) -> _Packet:
    try:
        packed = base64.urlsafe_b64decode(code.removeprefix(_MARK) + "==")
        raw = json.loads(zlib.decompressobj().decompress(packed, _MOST_BYTES))
        packet = structure(raw, _Packet, Place())
    except ValueError, RecursionError, zlib.error, InputError:
        packet = None
    if packet is None or not all(map(_FILE.fullmatch, packet.files)):
        raise _broken(code)
    return packet


def _broken(code: str) -> InputError:
    return InputError(f"{code[:20]}...: is cut short or altered. Copy the whole command again.")


def command_in(code: str) -> Command:
    return _packet_in(code).command


@contextmanager
def unpacked(code: str, options: Mapping[str, Any]) -> Iterator[Study]:
    """In a passing folder with its files and with the user's doctrines. `options` override it."""
    packet = _packet_in(code)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / USER_FOLDER).mkdir()
        for file in USER_FOLDER.glob("*.py"):
            shutil.copy(file, folder / USER_FOLDER)
        try:
            for path, text in packet.files.items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_text(text, encoding="utf-8")
        except FileExistsError, NotADirectoryError, IsADirectoryError, UnicodeError:
            raise _broken(code) from None
        with chdir(folder):
            asked = make_study(packet.command, packet.names, packet.options)
            for text in (*asked.doctrines, *(t for v in asked.variants for t in v.doctrines)):
                check_doctrine_name(split_doctrine(text)[1], Place())
            yield make_study(packet.command, packet.names, merged_options(packet.options, options))
