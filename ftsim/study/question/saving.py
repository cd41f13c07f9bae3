"""Writing a study down: as a study file, or as the command that repeats it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomli_w

from ftsim.errors import InputError
from ftsim.model.reading.files import as_seen_from, is_file
from ftsim.model.reading.names import plain
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import unstructure
from ftsim.model.reading.settings import value_text
from ftsim.model.rules.stacking import rules_seen_from
from ftsim.model.scenario.loading import check_doctrine_name, locate_scenario, shipped_scenarios
from ftsim.output.files import Kind, Output, check_outputs
from ftsim.output.shell import command_line
from ftsim.study.question.spec import AS_WRITTEN, Study, split_doctrine

_STUDY = Kind("a study file")


def save_study(
    study: Study,
    path: Path,
    overwrite: bool,
    others: Sequence[Output],
    inputs: Sequence[str | Path],
) -> None:
    if study.file:
        raise InputError(
            f"--save: {study.file} is a study file already. Copy it and edit the copy."
        )
    raw = unstructure(study) | {"seed": study.seed}
    if study.precision:
        raw["precision"] = _percent(study.precision)
    for table in (raw, *raw.get("variants", ())):
        start_paths_from(path.parent, table)
    text = tomli_w.dumps(raw).encode()
    output = Output("--save", path, _STUDY, overwrite).for_content(text)
    check_outputs([*others, output], inputs)
    output.write(text)


def start_paths_from(folder: Path, table: dict[str, Any]) -> None:
    def doctrine(text: str) -> str:
        side, name = split_doctrine(text)
        check_doctrine_name(name, Place("--save"))
        moved = as_seen_from(folder, Path(name), {}) if name.lower().endswith(".toml") else name
        return f"{side}={moved}" if side else moved

    def file(name: str) -> str:
        found = next(filter(is_file, (Path(name), Path(f"{name}.toml"))), None)
        return as_seen_from(folder, found, {}) if found else name

    for key, change in (
        ("scenarios", lambda s: as_seen_from(folder, locate_scenario(s), shipped_scenarios())),
        ("rules", lambda spec: rules_seen_from(folder, spec, Path())),
        ("doctrines", doctrine),
        ("designs", file),
        ("engagements", file),
    ):
        if value := table.get(key):
            table[key] = change(value) if isinstance(value, str) else [change(v) for v in value]
    settings = table.get("set", {})
    if any(isinstance(value, dict) and "." not in key for key, value in settings.items()):
        table["set"] = _settings(settings)  # as a table, it would be read as keys within that key


def _percent(share: float) -> str:
    return f"{share * 100:g}%"


def command_for(study: Study) -> str:
    """The command line that asks the same question."""
    raw = unstructure(study)
    words = ["ftsim", study.command]
    if study.file:
        raw = {
            key: study.given[key] if key in ("set", "doctrines") else raw[key]
            for key in raw.keys() & study.given.keys()
        }
        # A shipped file goes by its name, since its path would give away where ftsim is installed.
        is_shipped = study.file in shipped_scenarios().values()
        words.append(study.file.stem if is_shipped else str(study.file))
    else:
        words += [*study.scenarios, *study.designs, *study.items]
    options = {
        "--rules": raw.get("rules", ()),
        "--doctrine": raw.get("doctrines", ()),
        "--set": _settings(raw.get("set", {})),
        "--variant": [
            ";".join(_settings(v.get("set", {}))) or AS_WRITTEN for v in raw.get("variants", ())
        ],
        "--vary": [
            f"{key}={values if isinstance(values, str) else value_text(values)}"
            for key, values in raw.get("vary", {}).items()
        ],
        "--side": [study.side] * ("side" in raw),
        "--budget": [f"{study.budget or 0:.12g}"] * ("budget" in raw),
        "--class": [study.class_] * ("class" in raw),
        "--mass": [":".join(map(str, study.mass or ()))] * ("mass" in raw),
        "--without": raw.get("without", ()),
        "--generations": [study.generations] * ("generations" in raw),
        "--engagements": [study.engagements] * ("engagements" in raw),
        "-n": [study.n] * ("n" in raw),
        "--precision": [_percent(study.precision or 0)] * ("precision" in raw),
        "--seed": [study.seed],
    }
    for option, values in options.items():
        words += [word for value in values for word in (option, str(value))]
    return command_line(
        words
        + [f"--{plain(key)}" for key in ("each_rule", "why", "thorough", "fleets") if key in raw]
    )


def _settings(changes: dict[str, Any]) -> list[str]:
    return [f"{key}={value_text(value)}" for key, value in changes.items()]
