"""Hashing code by what it does, whatever its comments, layout, line endings or Python."""

import ast
import warnings
from functools import cache
from typing import Any

from ftsim.engine.native.cache import BATTLE_CODE, code_in, digest_of, digest_of_code, keep, recall


def engine_version() -> str:
    """It changes with any of the code that turns a scenario and its rules into a battle."""
    return meaning_of(*code_in(*BATTLE_CODE))


@cache
def meaning_of(*texts: str) -> str:
    name = digest_of_code("meaning", *texts)
    if kept := recall(name):  # parsing is slow
        return kept.decode()
    meaning = digest_of(*map(_outline_of, texts))
    keep(name, meaning.encode())
    return meaning


def _outline_of(text: str) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _outline(ast.parse(text))
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return text  # whatever runs it says what is wrong


def _outline(node: Any) -> Any:
    """Empty fields are left out, because each Python adds some."""
    match node:
        case ast.Constant(constant):
            return ascii(constant)
        case ast.JoinedStr(parts):
            return ["f", *(part for part in map(_outline, parts) if part != ascii(""))]
        case ast.AST():
            fields = ((name, _outline(item)) for name, item in ast.iter_fields(node))
            return type(node).__name__, sorted(field for field in fields if field[1])
        case list():
            return [_outline(item) for item in node if not _does_nothing(item)]
    return node


def _does_nothing(node: Any) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, ast.Pass)
