"""`new`: a commented file to start from."""

import os
import re
from pathlib import Path
from typing import Any

from attrs import frozen

from ftsim.errors import InputError
from ftsim.model.reading.files import DATA
from ftsim.model.reading.place import Place
from ftsim.model.rules.stacking import edition_of, layers_of, shipped_rules
from ftsim.model.scenario.engagements import STANDARD
from ftsim.model.scenario.written import DEFAULT_RULES
from ftsim.output.files import write_whole
from ftsim.output.shell import command_line

_STARTERS = DATA / "starters"


@frozen
class _Kind:
    suffix: str
    next_step: str
    folder: str = ""


_KINDS = {
    "scenario": _Kind(".toml", "ftsim run {path}"),
    "designs": _Kind(".toml", "ftsim check {path}"),
    "rules": _Kind(".toml", "ftsim odds lance --rules {path}"),
    "doctrine": _Kind(".py", "ftsim run duel --doctrine {name}", "ai"),
    "study": _Kind(".toml", "ftsim rerun {path}"),
    "engagements": _Kind(".toml", "ftsim league frigate destroyer --engagements {path}"),
}


@frozen
class NewFile:
    path: Path
    next_step: str
    """A command that tries the file out."""

    def to_json(self) -> dict[str, Any]:
        return {"path": str(self.path), "next_step": self.next_step}


def new(kind: str, name: str | Path | None = None, *, rules: str | None = None) -> NewFile:
    """Write a starter scenario, designs, rules, doctrine, study or engagements file.

    Nothing is overwritten. `rules` picks the rule set of a scenario, a design file or a rule file.
    """
    kind = Place().choose(kind, _KINDS, "kind of file")
    path = _path_for(_KINDS[kind], str(name or f"my-{kind}").strip())
    text = _starter(kind, rules)
    if os.path.lexists(path):
        raise InputError(f"{path}: already exists. Give another name.")
    write_whole(path, text.encode())
    words = {"path": command_line([str(path)]), "name": command_line([f"blue={path.stem}"])}
    return NewFile(path, _KINDS[kind].next_step.format(**words))


def _path_for(kind: _Kind, name: str) -> Path:
    given = Path(name)
    stem = given.stem if given.suffix.lower() == kind.suffix else given.name
    # Other marks mean something in --rules or --doctrine, or to the shell.
    if not re.fullmatch(r"[^\W_][\w -]*", stem):
        raise InputError(f'"{name}" will not do as a name. Use letters, digits, spaces, - and _.')
    return (given.parent if len(given.parts) > 1 else Path(kind.folder)) / f"{stem}{kind.suffix}"


def _starter(kind: str, rules: str | None) -> str:
    if not (_STARTERS / DEFAULT_RULES / f"{kind}.toml").exists():
        if rules:
            raise InputError(f"--rules: a starter {kind} is the same for all rules. Leave it out.")
        path = STANDARD if kind == "engagements" else next(_STARTERS.glob(f"{kind}.*"))
        return path.read_text(encoding="utf-8")
    shipped = [
        Place("--rules").choose(part, shipped_rules(), "shipped rule set")
        for part in (rules or DEFAULT_RULES).split("+")
    ]
    if edition_of(layers_of("+".join(shipped))) is None:
        shipped.insert(0, DEFAULT_RULES)
    edition = str(edition_of(layers_of(spec := "+".join(shipped))))
    text = (_STARTERS / edition / f"{kind}.toml").read_text(encoding="utf-8")
    return text.replace(f'= "{edition}"', f'= "{spec}"', 1)
