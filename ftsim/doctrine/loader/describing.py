"""What a doctrine says of itself, read from its syntax tree so that none of it runs."""

import ast
import operator
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from attrs import Factory, define, frozen

from ftsim.doctrine.loader.finding import file_under, installed_file
from ftsim.doctrine.loader.running import no_helm, unloadable
from ftsim.doctrine.loader.source import Source
from ftsim.doctrine.toolkit.parameters import Declared, declare
from ftsim.engine.terms import Hook
from ftsim.model.reading.files import shipped_folder

_FREE_OF_PARAMETERS = sys.stdlib_module_names | {"ftsim", "numba", "numpy", "scipy"}
_CONJURORS = {"exec", "eval", "globals", "vars", "__import__", "import_module"}
_SUMS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_UNKNOWN = object()


@frozen
class Description:
    about: str
    parameters: dict[str, Declared]
    is_whole: bool
    """False if there may be other parameters, which only running the file would show."""


@define(eq=False)
class _Module:
    name: str
    names: dict[str, Any] = Factory(dict)
    """Each a Declared, a _Function, a _Module, a constant, `declare` or _UNKNOWN."""


@frozen(eq=False)
class _Function:
    node: ast.FunctionDef
    home: _Module
    defaults: list[Any]


def describe(source: Source) -> Description:
    """Raises DoctrineError if it is plain from the text that the doctrine would not load."""
    reader, module = _Reader(source), _Module(source.module)
    try:
        tree = reader.read(module, source.path, source.text)
    except (SyntaxError, ValueError, RecursionError, MemoryError, OSError) as error:
        raise unloadable(error, source) from None
    names = module.names
    if "helm" not in names and reader.is_whole:
        raise no_helm(source, [name for name in names if isinstance(names[name], _Function)])
    reached = (item for hook in Hook for item in _reached(names.get(hook.name.lower())))
    parameters: dict[str, Declared] = {}
    for item in (*names.values(), *reached):
        if isinstance(item, Declared):
            parameters.setdefault(item.name, item)
    may_reach_more = reader.has_lost_track and not reader.declared <= set(parameters.values())
    about = (ast.get_docstring(tree) or "").strip().partition("\n")[0]
    return Description(about, parameters, reader.is_whole and not may_reach_more)


def _words(node: ast.AST) -> list[str]:
    """The names and attributes under a node, in the order written."""
    found = [each for each in ast.walk(node) if isinstance(each, ast.Name | ast.Attribute)]
    found.sort(key=lambda each: (each.end_lineno, each.end_col_offset))
    return [each.id if isinstance(each, ast.Name) else each.attr for each in found]


def _named(home: _Module, words: list[str]) -> Iterator[Any]:
    """What the words stand for in a module, and in the modules that they lead to."""
    modules = [home]
    for module in modules:
        for item in (module.names[word] for word in words if word in module.names):
            if isinstance(item, _Module) and item not in modules:
                modules.append(item)
            yield item


def _reached(decision: Any) -> list[Any]:
    items, seen = [decision], set()
    for item in items:
        if isinstance(item, _Function) and item not in seen:
            seen.add(item)
            words = [word for line in item.node.body for word in _words(line)]
            items += [*item.defaults, *_named(item.home, words)]
    return items


class _Reader:
    """Follows the statements at the top level of a doctrine and of the files that it imports."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._modules = {"ftsim.doctrine": _Module("ftsim.doctrine", {"parameter": declare})}
        self._modules["ftsim.doctrine.toolkit.parameters"] = self._modules["ftsim.doctrine"]
        self.declared: set[Declared] = set()
        self.is_whole = True
        self.has_lost_track = False
        """Whether code that was not followed handles a function, module or parameter."""

    def read(self, module: _Module, path: Path, text: str) -> ast.Module:
        tree = ast.parse(text, str(path))
        self._modules[module.name] = module
        package = module.name if path.name == "__init__.py" else module.name.rpartition(".")[0]
        for statement in tree.body:
            self._follow(statement, module, package)
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.Lambda):
                words = _words(node)
                if declare in _named(module, words) or _CONJURORS.intersection(words):
                    self.is_whole = False
        return tree

    def _follow(self, statement: ast.stmt, module: _Module, package: str) -> None:
        names = module.names
        match statement:
            case ast.Import(aliases):
                for alias in aliases:
                    whole, top = self._import(alias.name), alias.name.partition(".")[0]
                    names[alias.asname or top] = whole if alias.asname else self._import(top)
            case ast.ImportFrom(name, aliases, level):
                above = package.rsplit(".", level - 1)[0] if level else ""
                origin = self._import(".".join(filter(None, (above, name))))
                for alias in aliases:
                    names |= self._taken(origin, alias)
            case ast.FunctionDef(name, arguments):
                defaults = [self._value(each, module) for each in arguments.defaults]
                for decorator in statement.decorator_list:
                    self._pass_over(decorator, module)
                names[name] = _Function(statement, module, defaults)
            case ast.Assign(targets, value):
                for target in targets:
                    self._assign(target, value, module)
            case ast.AnnAssign(target, _, value) if value:
                self._assign(target, value, module)
            case _:
                self._pass_over(statement, module)

    def _assign(self, target: ast.expr, value: ast.expr, module: _Module) -> None:
        match target, value:
            case ast.Name(name), _:
                module.names[name] = self._value(value, module)
            case ast.Tuple(targets), ast.Tuple(values) if len(targets) == len(values):
                for each in zip(targets, values, strict=True):
                    self._assign(*each, module)
            case _:
                self._pass_over(ast.Tuple([target, value], ast.Load()), module)

    def _taken(self, origin: _Module, alias: ast.alias) -> dict[str, Any]:
        if alias.name == "*":
            self.is_whole &= "__all__" not in origin.names
            return {name: item for name, item in origin.names.items() if name[0] != "_"}
        inner = f"{origin.name}.{alias.name}"
        if alias.name not in origin.names and (inner in self._modules or self._file(inner)):
            self._import(inner)
        return {alias.asname or alias.name: origin.names.get(alias.name, _UNKNOWN)}

    def _file(self, name: str) -> Path | None:
        top, _, rest = name.partition(".")
        if name.startswith("ftsim.ai."):
            return file_under(shipped_folder("ai"), rest.partition(".")[2])
        if top in _FREE_OF_PARAMETERS or not top:
            return None
        if top == self._source.module.partition(".")[0]:
            return installed_file(name)
        return file_under(self._source.path.parent, name)

    def _import(self, name: str) -> _Module:
        above, _, last = name.rpartition(".")
        parent = self._import(above) if above else _Module("")
        if name not in self._modules:
            self._modules[name] = _Module(name)
            if file := self._file(name):
                self.read(self._modules[name], file, file.read_text(encoding="utf-8-sig"))
            elif name.partition(".")[0] not in _FREE_OF_PARAMETERS:
                self.is_whole &= self._source.path.parent.joinpath(*name.split(".")).is_dir()
        parent.names.setdefault(last, self._modules[name])
        return self._modules[name]

    def _value(self, node: ast.expr, module: _Module) -> Any:
        match node:
            case ast.Constant(constant):
                return constant
            case ast.Name(name):
                return module.names.get(name, _UNKNOWN)
            case ast.Attribute(owner, name):
                inner = self._value(owner, module)
                return inner.names.get(name, _UNKNOWN) if isinstance(inner, _Module) else _UNKNOWN
            case ast.UnaryOp(sign, operand) if type(sign) in _SUMS:
                return _worked_out(sign, [self._value(operand, module)])
            case ast.BinOp(left, sign, right) if type(sign) in _SUMS:
                return _worked_out(sign, [self._value(left, module), self._value(right, module)])
            case ast.Call(function, given, named) if self._value(function, module) is declare:
                values = [self._value(each, module) for each in given]
                keywords = {str(each.arg): self._value(each.value, module) for each in named}
                if all(isinstance(v, str | int | float) for v in (*values, *keywords.values())):
                    return self._declare(values, keywords)
        self._pass_over(node, module)
        return _UNKNOWN

    def _declare(self, values: list[Any], keywords: dict[str, Any]) -> Declared:
        try:
            declared = declare(*values, **keywords)
        except TypeError, AttributeError:
            raise ValueError("parameter takes (name, default, low, high, about)") from None
        self.declared.add(declared)
        return declared

    def _pass_over(self, node: ast.AST, module: _Module) -> None:
        """Allow for whatever this code might do when run."""
        words = _words(node)
        used = list(_named(module, words))
        self.is_whole &= declare not in used and not _CONJURORS.intersection(words)
        self.has_lost_track |= any(isinstance(item, Declared | _Function) for item in used)
        if isinstance(node, ast.ClassDef):
            module.names[node.name] = _UNKNOWN
            return
        for inner in ast.walk(node):
            match inner:
                case ast.Name(name, ast.Store() | ast.Del()) | ast.FunctionDef(name):
                    module.names[name] = _UNKNOWN
                case ast.Import() | ast.ImportFrom():
                    self.is_whole = False


def _worked_out(sign: ast.AST, numbers: list[Any]) -> Any:
    # Small ones only, so that a file cannot keep the reader multiplying.
    if not all(isinstance(number, int | float) and abs(number) < 1e18 for number in numbers):
        return _UNKNOWN
    try:
        return _SUMS[type(sign)](*numbers)
    except ZeroDivisionError:
        return _UNKNOWN
