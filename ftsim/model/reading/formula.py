"""The arithmetic of a rule file. It is interpreted, exactly, and never run as code."""

import ast
import math
import operator
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from attrs import frozen

from ftsim.errors import InputError
from ftsim.model.reading.names import suggest
from ftsim.model.reading.place import Place, place_field

type Number = int | Fraction
type Facts = Mapping[str, Number]
"""What a formula may read, such as {"range": 12, "target.mass": 40}."""
type _Step = Callable[[Facts], Any]

MOST_CHARACTERS = 400
_LARGEST = 10**9
_SIGNS = str.maketrans(
    {"\u00d7": "*", "\u00f7": "/", "\u2212": "-", "\u2013": "-", "\u2264": "<=", "\u2265": ">="}
)
_SLIPS = (
    (r"\b\d*d\d+\b", "Give dice as keys of the roll, as dice = 2, sides = 6"),
    (r"(?<![<>=!])=(?!=)", "Write == for equals, and >= or <= for the like"),
    (r"\.(kind|type)\b", "Test a ship's kind by name, as target.station or firer.merchant"),
    (r"^\s*if\b|\bthen\b|\bif\b(?![\s\S]*\belse\b)", "Write a choice as A if TEST else B"),
)
"""Common mistakes, each with its remedy."""


def exact(value: float) -> Number:
    """A number as it was typed: 0.1 is a tenth."""
    return int(value) if value == int(value) else Fraction(str(value))


def _power(base: Number, exponent: Number) -> Number:
    ratio = Fraction(base)
    bits = max(ratio.numerator.bit_length(), ratio.denominator.bit_length())
    if exponent != int(exponent) or abs(int(exponent)) * bits > 2000:
        raise ArithmeticError("a power must be a small whole number")
    return ratio ** int(exponent)


def _pick(position: Number, *choices: Number) -> Number:
    return choices[max(1, min(len(choices), int(position))) - 1]


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: Fraction,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    # Halves go up, as in the books. Python's own round() would misprice published ships.
    "round": lambda value: math.floor(value + Fraction(1, 2)),
    "pick": _pick,
}


def _interpret(node: ast.expr, names: set[str]) -> _Step:
    def parts(*nodes: ast.expr) -> list[_Step]:
        return [_interpret(part, names) for part in nodes]

    match node:
        case ast.Constant(value=int() | float() as value) if abs(value) <= _LARGEST:
            number = exact(value)
            return lambda _: number
        case ast.Name(id="true" | "false" as word):
            return lambda _: word == "true"
        case ast.Name(id=word) | ast.Attribute(value=ast.Name(id=word)):
            words = [word, node.attr] if isinstance(node, ast.Attribute) else [word]
            name = ".".join("class" if each == "class_" else each for each in words)
            names.add(name)
            return operator.itemgetter(name)
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            function, arguments = _OPERATORS[type(op)], parts(operand)
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            function, arguments = _OPERATORS[type(op)], parts(left, right)
        case ast.Call(ast.Name(id=called), given, []) if called in _FUNCTIONS:
            several = called in ("min", "max", "pick")
            if not given or (len(given) > 1) != several:
                raise SyntaxError(f"{called} takes {'two values or more' if several else 'one'}")
            function, arguments = _FUNCTIONS[called], parts(*given)
        case ast.Compare(left, ops, others) if all(type(op) in _OPERATORS for op in ops):
            tests, terms = [_OPERATORS[type(op)] for op in ops], parts(left, *others)
            return lambda facts: all(
                test(terms[at](facts), terms[at + 1](facts)) for at, test in enumerate(tests)
            )
        case ast.BoolOp(op, values):
            combine, terms = all if isinstance(op, ast.And) else any, parts(*values)
            return lambda facts: combine(term(facts) for term in terms)
        case ast.IfExp(test, body, otherwise):
            condition, yes, no = parts(test, body, otherwise)
            return lambda facts: yes(facts) if condition(facts) else no(facts)
        case _:
            raise SyntaxError(f'"{ast.unparse(node)}" is not allowed')
    return lambda facts: function(*[argument(facts) for argument in arguments])


def _tree(text: str) -> ast.expr:
    source = " ".join(text.lower().translate(_SIGNS).replace("armor", "armour").split())
    return ast.parse(re.sub(r"\bclass\b", "class_", source), mode="eval").body


@lru_cache(maxsize=4096)
def _parse(text: str) -> tuple[_Step, frozenset[str]]:
    names: set[str] = set()
    return _interpret(_tree(text), names), frozenset(names)


@lru_cache(maxsize=4096)
def _spelling(text: str) -> str:
    step, names = _parse(text)
    with suppress(ArithmeticError, TypeError, IndexError):  # refused when it is worked out
        if not names:
            return str(float(step({})))
    return ast.unparse(_tree(text))


@lru_cache(maxsize=4096)
def _parts(text: str, scope: frozenset[str], others: frozenset[str]) -> frozenset[str]:
    names = _parse(text)[1]
    if not names & scope or not names & others:
        return frozenset([text] if names & scope else [])
    node = _tree(text)
    inner = node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
    texts = (ast.unparse(each) for each in inner if isinstance(each, ast.expr))
    return frozenset[str]().union(*(_parts(each, scope, others) for each in texts))


def parts_of(
    formulas: Iterable[Formula], scope: Collection[str], fixed: Collection[str]
) -> tuple[Formula, ...]:
    """The largest pieces that read some of `scope`, and otherwise only `fixed` names.

    Facts that give these the same values cannot be told apart by the formulas.
    """
    texts: set[str] = set()
    for formula in formulas:
        if inside := frozenset(name for name in formula.names if name in scope):
            others = frozenset(name for name in formula.names - inside if name not in fixed)
            texts.update(*(_parts(entry, inside, others) for entry in formula.entries))
    return tuple(map(Formula.of, sorted(texts)))


def values_of(parts: Iterable[Formula], facts: Facts) -> tuple[Number | None, ...]:
    """None for a piece that has no value here, which its formula may never ask for."""

    def value(part: Formula) -> Number | None:
        try:
            return part(facts)
        except InputError:
            return None

    return tuple(map(value, parts))


@frozen(cache_hash=True)
class Formula:
    """A number, a sum such as "class - band + 1", or a list with an entry for each band or row."""

    entries: tuple[str, ...]
    listed_by: str = ""
    """The fact that picks a list's entry, counting from 1. Empty if this is not a list."""
    place: Place = place_field()

    @classmethod
    def of(cls, text: str | int) -> Formula:
        return cls((str(text),))

    @cached_property
    def names(self) -> frozenset[str]:
        listed = {self.listed_by} if self.listed_by else set()
        return frozenset(listed.union(*(_parse(entry)[1] for entry in self.entries)))

    def says(self, text: str) -> bool:
        """Whether every entry is this sum, however it is spaced or spelt."""
        return all(_spelling(entry) == _spelling(text) for entry in self.entries)

    def check(self, known: Collection[str]) -> None:
        """Refuse bad syntax, and names other than `known`."""
        for text in self.entries:
            if len(text) > MOST_CHARACTERS:
                raise self.place.error(f"is over the limit of {MOST_CHARACTERS} characters.")
            for pattern, remedy in _SLIPS:
                if re.search(pattern, text, re.IGNORECASE):
                    raise self.place.error(f'"{text}" is not a formula. {remedy}.')
            try:
                _parse(text)
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                reason = getattr(error, "msg", "it is too tangled")
                raise self.place.error(
                    f'"{text}" is not a formula: {reason}. Use numbers, + - * / **, comparisons, '
                    f"and, or, not, A if TEST else B, and {', '.join(_FUNCTIONS)}."
                ) from None
        for name in sorted(self.names.difference(known)):
            raise self.place.error(f'cannot read "{name}" here. {self._remedy(name, known)}')

    def _remedy(self, name: str, known: Collection[str]) -> str:
        owner, _, fact = name.rpartition(".")
        for joined in re.findall(r"[\w.]+(?:-[\w.]+)+", " ".join(self.entries).lower()):
            if joined.replace("-", "_") in known:
                return f"In a formula, write {joined} as {joined.replace('-', '_')}."
        alike = [other for other in sorted(known, reverse=True) if other.split(".")[-1] == fact]
        if alike:
            return f"Write {' or '.join(alike)}."
        if fact in ("escort", "cruiser", "capital", "supership", "class") and owner:
            return f"Test a hull's size by its mass, as {owner}.mass <= 18."
        family = [other for other in known if other.startswith(f"{owner}.")]
        if owner and family:
            return suggest(fact, sorted(other.removeprefix(f"{owner}.") for other in family))
        return suggest(name, sorted(known))

    def __call__(self, facts: Facts) -> Number:
        position = min(int(facts[self.listed_by]), len(self.entries)) if self.listed_by else 1
        text = self.entries[position - 1]
        try:
            value: Number = _parse(text)[0](facts)
        except (ArithmeticError, TypeError, IndexError) as error:
            reason = "it divides by 0" if isinstance(error, ZeroDivisionError) else error
            raise self.place.error(f'"{text}" cannot be worked out: {reason}.') from None
        if not -_LARGEST <= value <= _LARGEST:
            raise self.place.error(f'"{text}" comes to more than {_LARGEST:,}. Make it smaller.')
        return value

    def whole(self, facts: Facts, low: int = -_LARGEST, high: int = _LARGEST) -> int:
        """The value rounded down, which must lie between `low` and `high`."""
        value = math.floor(self(facts))
        if not low <= value <= high:
            limit = f"at least {low:,}" if value < low else f"at most {high:,}"
            raise self.place.error(f"comes to {value:,}, but must be {limit}.")
        return value

    def as_written(self) -> Any:
        values = [int(text) if re.fullmatch(r"-?\d+", text) else text for text in self.entries]
        return values if self.listed_by else values[0]
