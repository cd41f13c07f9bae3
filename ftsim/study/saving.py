"""Writing a study down: as a study file, or as the command that repeats it."""

import os
from pathlib import Path
from typing import Any

import tomli_w

from ftsim.errors import FtsimError, InputError
from ftsim.model.loading import check_doctrine_name, shipped_scenarios
from ftsim.model.names import find
from ftsim.model.place import Place
from ftsim.model.rulebook import shipped_rules
from ftsim.model.schema import unstructure
from ftsim.study.match import as_toml
from ftsim.study.shell import command_line
from ftsim.study.spec import Study


def write_whole(path: Path, content: bytes) -> None:
    """The file is either as it was or complete, whatever happens."""
    draft = path.parent / f".{path.name}.{os.getpid()}.draft"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FtsimError(
            f"{path}: cannot be written: {error.strerror}. Put that right and repeat the command: "
            "what was stored is kept."
        ) from None


def save_study(study: Study, path: Path, overwrite: bool) -> None:
    if study.file:
        raise InputError(
            f"--save: {study.file} is a study file already. Copy it and edit the copy."
        )
    raw = unstructure(study) | {"seed": study.seed}
    if study.precision:
        raw["precision"] = _percent(study.precision)
    for table in (raw, *raw.get("variants", ())):
        _start_paths_from(path.parent, table)
    text = tomli_w.dumps(raw).encode()
    if path.exists() and not overwrite and not (path.is_file() and path.read_bytes() == text):
        raise InputError(f"--save: {path} exists. Choose another name, or add --overwrite.")
    write_whole(path, text)


def _start_paths_from(folder: Path, table: dict[str, Any]) -> None:
    def moved(name: str, shipped: Any = ()) -> str:
        is_shipped = find(name.partition("~")[0], shipped)
        return name if is_shipped else Path(os.path.relpath(name, folder)).as_posix()

    def rules(spec: str) -> str:
        return "+".join(moved(part.strip(), shipped_rules()) for part in spec.split("+"))

    def doctrine(text: str) -> str:
        side, equals, name = text.rpartition("=")
        check_doctrine_name(name, Place("--save"))
        return side + equals + (moved(name) if name.lower().endswith(".toml") else name)

    for key, change in (
        ("scenarios", lambda name: moved(name, shipped_scenarios())),
        ("rules", rules),
        ("doctrines", doctrine),
    ):
        if value := table.get(key):
            table[key] = change(value) if isinstance(value, str) else [change(v) for v in value]


def _percent(share: float) -> str:
    return f"{share * 100:g}%"


def command_for(study: Study) -> str:
    """The command line that asks the same question."""
    raw = unstructure(study)
    words = ["ftsim", study.command]
    if study.file:
        overridden = {str(key).replace("-", "_") for key, *_ in study.place.origins}
        raw = {key: value for key, value in raw.items() if key in overridden}
    words += [str(study.file)] if study.file else study.scenarios
    options = {
        "--rules": raw.get("rules", ()),
        "--doctrine": raw.get("doctrines", ()),
        "--set": _settings(raw.get("set", {})),
        "--variant": [";".join(_settings(v.get("set", {}))) for v in raw.get("variants", ())],
        "--vary": [
            f"{key}={values if isinstance(values, str) else as_toml(values)}"
            for key, values in raw.get("vary", {}).items()
        ],
        "--side": [study.side] * ("side" in raw),
        "--budget": [f"{study.budget or 0:g}"] * ("budget" in raw),
        "-n": [study.n] * ("n" in raw),
        "--precision": [_percent(study.precision or 0)] * ("precision" in raw),
        "--seed": [study.seed],
    }
    for option, values in options.items():
        words += [word for value in values for word in (option, str(value))]
    return command_line(words + ["--each-rule"] * ("each_rule" in raw))


def _settings(changes: dict[str, Any]) -> list[str]:
    return [f"{key}={as_toml(value)}" for key, value in changes.items()]
