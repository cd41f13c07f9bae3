"""Writing a command so that it can be pasted into this machine's shell."""

import os
import re
import shlex
from collections.abc import Sequence


def command_line(words: Sequence[str]) -> str:
    return " ".join(map(for_windows, words)) if os.name == "nt" else shlex.join(words)


def for_windows(word: str) -> str:
    """Quoted for PowerShell, and in a way that cmd also reads wherever there is one."""
    if re.fullmatch(r"[\w.:=+/\\-]+", word):
        return word
    if re.search('["$`\u201c-\u201e]', word):
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"
    # Backslashes before the closing quote would escape it.
    return '"' + re.sub(r"\\+$", r"\g<0>\g<0>", word) + '"'
