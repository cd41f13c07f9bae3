"""Make every published table and chart again, by running the commands that each page gives.

Name folders, as in `python results/regenerate.py courier`, to make only theirs. A command is
skipped if it has finished since ftsim and the folder's files last changed, so a stopped run
resumes.
"""

import hashlib
import io
import json
import os
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from ftsim.cli import execute
from ftsim.study.commands.rerun import study_files

RESULTS = Path(__file__).resolve().parent
FINISHED = RESULTS / "finished"
"""What each command printed, under the digest of all that it depends on."""


def commands_in(page: Path) -> Iterator[list[str]]:
    """A folder of studies gives a command for each."""
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)
    for _, command, *words in map(shlex.split, "".join(blocks).splitlines()):
        if command == "rerun":
            for study in study_files([Path(words[0])]):
                yield [command, study.as_posix(), *words[1:], "--json"]
        else:
            yield [command, *words]


def inputs_of(folder: Path) -> bytes:
    code = [f for name in ("ftsim", "ai", "scenarios") for f in (RESULTS.parent / name).rglob("*")]
    own = [file for file in folder.rglob("*") if file.parent.name != "found"]
    files = sorted(file for file in [*code, *own] if file.suffix in (".py", ".toml"))
    return b"".join(file.read_bytes() for file in files)


def record_flying(study: Path, answer: dict[str, Any]) -> None:
    """How `best` flew the closest contest, so that a test can play it again with no search."""
    rows = [row for row in answer.get("points") or answer.get("cases", ()) if "result" in row]
    sides = [row["result"]["sides"] for row in rows]
    flown = [at for at, own in enumerate(sides) if any(side["flown"] for side in own.values())]
    if flown:
        at = min(flown, key=lambda at: abs(sides[at][rows[at]["side"]]["win_rate"] - 0.5))
        record = {"row": at, "flying": {name: side["flying"] for name, side in sides[at].items()}}
        study.with_suffix(".json").write_text(json.dumps(record) + "\n", encoding="utf-8")


def regenerate(page: Path) -> None:
    inputs = inputs_of(page.parent)
    for words in commands_in(page):
        finished = FINISHED / hashlib.sha256(inputs + shlex.join(words).encode()).hexdigest()[:16]
        print("Done already:" if finished.exists() else "Running:", "ftsim", *words, flush=True)
        if not finished.exists():
            with redirect_stdout(io.StringIO()) as printed:
                if status := execute(words):
                    sys.exit(status)
            if words[0] == "rerun":
                record_flying(Path(words[1]), json.loads(printed.getvalue()))
            FINISHED.mkdir(exist_ok=True)
            finished.write_text(printed.getvalue(), encoding="utf-8")


if __name__ == "__main__":
    os.chdir(RESULTS.parent)
    pages = {page.parent.name: page for page in sorted(RESULTS.glob("*/README.md"))}
    if unknown := [name for name in sys.argv[1:] if name not in pages]:
        sys.exit(f"There are no findings called {unknown[0]}. Choose from {', '.join(pages)}.")
    for name in sys.argv[1:] or pages:
        regenerate(pages[name])
