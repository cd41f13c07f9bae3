"""Eight numbers in one register, which arithmetic and a few of NumPy's functions work on at once.

Compiled, they are an LLVM vector. In plain Python they are an array that keeps to the same
precision, so both give the same bits on any machine.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, lower_cast, models, register_model
from numpy.typing import NDArray

LANES = 8
type Lanes = Any
"""Or a number, which stands for eight of itself."""

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_VECTOR, _INDEXES = ir.VectorType(_FLOAT, LANES), ir.VectorType(_INT, LANES)
_NUMBERS = (types.Float, types.Integer, types.Boolean)


class _Plain(np.ndarray[Any, Any]):
    def __array_ufunc__(self, function: np.ufunc, _: str, *given: Any, **__: Any) -> Lanes:
        return _plain(function(*(np.asarray(each, np.float32) for each in given)))

    def __getitem__(self, lane: Any) -> Any:
        return self.item(lane)


def _plain(numbers: Any) -> Lanes:
    return np.array(numbers, np.float32).view(_Plain)


def lanes_at(row: NDArray[Any], start: int) -> Lanes:
    """The LANES numbers of a row from `start`. Compiled, nothing checks that they are there."""
    return _plain(row[start : start + LANES].reshape(LANES))


def put_lanes(row: NDArray[Any], start: int, lanes: Lanes) -> None:
    row[start : start + LANES] = lanes


def look_up(table: NDArray[Any], places: Lanes) -> Lanes:
    """By place in the flattened table, rounded down. A place outside it counts as the last."""
    return _plain(table.flat[np.minimum(np.asarray(places, np.int64).view("u8"), table.size - 1)])


class _LanesType(types.Type):  # type: ignore[misc]
    def can_convert_from(self, _: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, _NUMBERS) else None


_TYPE = _LanesType("lanes")


@register_model(_LanesType)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, _VECTOR)


def _eight_of(builder: Any, number: Any) -> Any:
    kind = ir.VectorType(number.type, LANES)
    first = builder.insert_element(kind(ir.Undefined), number, _INT(0))
    return builder.shuffle_vector(first, first, _INDEXES(None))


def _widen(context: Any, builder: Any, kind: Any, _: Any, number: Any) -> Any:
    return _eight_of(builder, context.cast(builder, number, kind, types.float32))


def _teach(function: Any, code: Callable[..., Any], gives: Any, *takes: Any) -> None:
    """Bind a function straight to its code. An overload would be compiled, which takes longer."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, given: Any, _: Any) -> Any:
            is_ours = function is lanes_at or function is put_lanes or _TYPE in given
            if is_ours and len(given) == len(takes):
                kinds = zip(given, takes, strict=True)
                return gives(*(_rows(kind) if to is types.Array else to for kind, to in kinds))
            return None

    def lower(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        unpacked = [
            context.make_array(kind)(context, builder, each) if to is types.Array else each
            for each, kind, to in zip(given, signature.args, takes, strict=True)
        ]
        made = code(builder, *unpacked)
        return context.get_dummy_value() if gives is types.none else made

    infer_global(function, types.Function(Template))
    lower_builtin(function, *takes)(lower)


def _rows(array: Any) -> Any:
    """An array of any other kind will not convert to this, and so is refused."""
    return array.copy(layout="C", dtype=array.dtype if array.dtype == types.float32 else types.f8)


def _call(name: str, builder: Any, *given: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR] * len(given))
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, given)


def _test(test: str, builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(test, left, right), _VECTOR(1.0), _VECTOR(0.0))


def _pick(test: str, builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(test, left, right), left, right)


def _address(builder: Any, row: Any, start: Any) -> tuple[Any, Any]:
    kind = ir.VectorType(row.data.type.pointee, LANES)
    return builder.bitcast(builder.gep(row.data, [start]), kind.as_pointer()), kind


def _load(builder: Any, row: Any, start: Any) -> Any:
    address, kind = _address(builder, row, start)
    numbers = builder.load(address, align=4, typ=kind)
    return numbers if kind == _VECTOR else builder.fptrunc(numbers, _VECTOR)


def _store(builder: Any, row: Any, start: Any, lanes: Any) -> None:
    address, kind = _address(builder, row, start)
    builder.store(lanes if kind == _VECTOR else builder.fpext(lanes, kind), address, align=4)


def _gather(builder: Any, table: Any, places: Any) -> Any:
    last = _eight_of(builder, builder.sub(builder.trunc(table.nitems, _INT), _INT(1)))
    places = builder.fptosi(places, _INDEXES)
    found = ir.VectorType(table.data.type.pointee, LANES)(ir.Undefined)
    places = builder.select(builder.icmp_unsigned("<", places, last), places, last)
    for lane in map(_INT, range(LANES)):
        place = builder.zext(builder.extract_element(places, lane), ir.IntType(64))
        found = builder.insert_element(found, builder.load(builder.gep(table.data, [place])), lane)
    return found if found.type == _VECTOR else builder.fptrunc(found, _VECTOR)


def _lane(builder: Any, lanes: Any, lane: Any) -> Any:
    return builder.fpext(builder.extract_element(lanes, lane), ir.DoubleType())


_OF_ONE = {
    operator.neg: ir.IRBuilder.fneg,
    abs: partial(_call, "fabs"),
    np.sqrt: partial(_call, "sqrt"),
    np.floor: partial(_call, "floor"),
}
_OF_TWO = {
    **dict.fromkeys((operator.add, operator.iadd), ir.IRBuilder.fadd),
    **dict.fromkeys((operator.sub, operator.isub), ir.IRBuilder.fsub),
    **dict.fromkeys((operator.mul, operator.imul), ir.IRBuilder.fmul),
    operator.truediv: ir.IRBuilder.fdiv,
    operator.lt: partial(_test, "<"),
    operator.gt: partial(_test, ">"),
    np.minimum: partial(_pick, "<"),
    np.maximum: partial(_pick, ">"),
    np.copysign: partial(_call, "copysign"),
}
for _kind in _NUMBERS:
    lower_cast(_kind, _TYPE)(_widen)
for _function, _code in _OF_ONE.items():
    _teach(_function, _code, _TYPE, _TYPE)
for _function, _code in _OF_TWO.items():
    _teach(_function, _code, _TYPE, _TYPE, _TYPE)
_teach(operator.getitem, _lane, types.float64, _TYPE, types.int64)
_teach(lanes_at, _load, _TYPE, types.Array, types.int64)
_teach(put_lanes, _store, types.none, types.Array, types.int64, _TYPE)
_teach(look_up, _gather, _TYPE, types.Array, _TYPE)
