"""Numba's reasons for not compiling a doctrine, cut down to what a player can act on."""

import dis
import re
from pathlib import Path

from ftsim import doctrine
from ftsim.doctrine.loader.running import PLAIN_SWITCH, Loaded, line_of
from ftsim.engine.native.memory.handles import READ_ONLY
from ftsim.engine.native.memory.layout import REGIONS, layout_of
from ftsim.engine.state import Design
from ftsim.engine.terms import Hook
from ftsim.model.reading.names import nearest

_MOST_CHARACTERS = 200
_REASONS = {
    r"Untyped global name '(\w+)'": 'it uses "{}", which compiled code cannot.',
    r"Unknown attribute '(\w+)' of type Module\(<module '([\w.]+)'": "it uses {1}.{0}.",
    r"Cannot unify (.+) and (.+) for '(\w+)": '"{2}" holds two kinds of value, {0} and {1}.',
    r"Can't unify return type": "it returns different kinds of value in different places.",
    r"No implementation of function .*?(?:function|class) '?([\w.]+).*\s+>>> \w+\((.*)\)": (
        "it uses {} on {}."
    ),
    r"Use of unsupported opcode \(IMPORT_NAME\)": "it imports inside a function.",
    r"yield in a closure": "it has a generator. Put [ ] round it, as in sum([x for x in xs]).",
    r"keyword argument 'key'": "it uses key=. Write a loop that keeps the best so far.",
    r"format spec in f-strings": "it has a format such as :.1f. Use round().",
    r"compiler re-entrant|recursi": "a function calls itself.",
}


def explain_refusal(error: Exception, loaded: Loaded, hook: Hook) -> str:
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    place = _place(text, loaded, hook)
    if mistake := _mistake(text):
        return f"{place}\n{mistake}"
    return (
        f"{place}\nThis cannot be compiled: {_reason(text)[:_MOST_CHARACTERS]}\nIf the code is "
        f"right, add the line {PLAIN_SWITCH} = True to the file to run it as plain Python, which "
        "is slower."
    )


def _place(text: str, loaded: Loaded, hook: Hook) -> str:
    """The first of the doctrine's own lines that Numba names is the deepest."""
    codes = [function.__code__ for function in loaded.dependencies[hook].functions]
    files = {Path(code.co_filename).name: code.co_filename for code in codes}
    if undefined := re.search(r"name '(\w+)' is not defined", text):
        for code in codes:
            for step in dis.get_instructions(code):
                if step.argval == undefined[1] and step.positions and step.positions.lineno:
                    return line_of(code.co_filename, step.positions.lineno)
    names = "|".join(map(re.escape, files))
    if where := re.search(rf'\b({names})(?:", line | \()(\d+)', text):
        return line_of(files[where[1]], int(where[2]))
    code = getattr(loaded.hooks[hook], "py_func", loaded.hooks[hook]).__code__
    return line_of(code.co_filename, code.co_firstlineno)


def _mistake(text: str) -> str | None:
    """What would be wrong in plain Python too."""
    if found := re.search(rf"(\w+|this list) {READ_ONLY}", text):
        return f"{found[0]}."
    if found := re.search(r"name '(\w+)' is not defined", text):
        close = nearest(found[1], doctrine.__all__, 0.8)
        remedy = f"Add: from ftsim.doctrine import {close}" if close else "Check its spelling."
        return f'"{found[1]}" is not defined. {remedy}'
    if found := re.search(r"Cannot bind .* to signature '\((.*)\) ->", text):
        wanted = ", ".join(re.findall(r"(\w+): ", found[1]))
        return f"A function here is given the wrong arguments. It takes ({wanted})."
    if re.search(r">>> (?!value)\w+\([^\n]*Parameter\(|got \([^\n]*Parameter\(", text):
        return "A parameter is used as a number. Read it with value(view, ITS_NAME)."
    found = re.search(r"Unknown attribute '(\w+)' of type (\w+)\s", text)
    struct = found and next((cls for cls in REGIONS if cls.__name__ == found[2]), None)
    if not (found and struct):
        return None
    names = [name for name, field in layout_of(struct).fields.items() if not field.secret]
    close = nearest(found[1], names)
    if "design" in names and found[1] in layout_of(Design).fields:
        close = f"design.{found[1]}"
    remedy = f'Did you mean "{close}"?' if close else "Check it, and the order of any arguments."
    return f'A {found[2]} has no "{found[1]}". {remedy}'


def _reason(text: str) -> str:
    # A failure in a helper comes wrapped in one about the call to it, so the last is the cause.
    cause = text.rpartition("Rejected as the implementation raised a specific error:")[2]
    for pattern, reason in _REASONS.items():
        if found := re.search(pattern, cause):
            return re.sub(r"_[0-9a-f]{16}\b", "", reason.format(*found.groups()))
    lines = [
        line.strip() for line in cause.splitlines() if line.strip() and "Failed in " not in line
    ]
    reason = " ".join(lines[: 2 if lines and lines[0].endswith(":") else 1])
    return reason.partition(". Raised from")[0]
