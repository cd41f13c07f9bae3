"""Many small arrays cut from one block, since asking for memory costs more than using it."""

import math
from typing import Any

import numpy as np
from numba.core import cgutils, imputils, types
from numba.extending import lower_builtin, register_jitable, type_callable
from numpy.typing import NDArray
lazy from numba.np.arrayobj import populate_array

type Pad = NDArray[np.int64]
"""Its first word counts the words that have been used."""


def new_pad(kilobytes: int) -> Pad:
    """Room for `carve` to cut arrays from."""
    pad = np.empty(128 * kilobytes, np.int64)
    pad[0] = 1
    return pad


def carve(pad: Pad, shape: tuple[int, ...], dtype: Any) -> NDArray[Any]:
    """As np.zeros, but far quicker, and an `inner_loop` may call it."""
    pad[0] += math.prod(shape) * np.dtype(dtype).itemsize // 8 + 1
    if pad[0] > len(pad):
        raise IndexError("the pad is full")
    return np.zeros(shape, dtype)


def _typing(_: Any) -> Any:
    def typer(pad: Any, shape: Any, dtype: Any) -> Any:
        made = types.Array(dtype.dtype, len(shape), "C")
        return made(types.int64[::1], types.UniTuple(types.int64, len(shape)), dtype)

    return typer


def _carve(context: Any, builder: Any, signature: Any, given: Any) -> Any:
    kind, word = signature.return_type, cgutils.intp_t
    pad = context.make_array(signature.args[0])(context, builder, given[0])
    shape = cgutils.unpack_tuple(builder, given[1])
    strides = [word(kind.dtype.bitwidth // 8)]
    for length in reversed(shape):
        strides.insert(0, builder.mul(strides[0], length))
    size, used = strides.pop(0), builder.load(pad.data)
    end = builder.add(used, builder.add(builder.lshr(size, word(3)), word(1)))
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", end, pad.nitems)):
        context.call_conv.return_user_exc(builder, IndexError, ("the pad is full",))
    builder.store(end, pad.data)
    array = context.make_array(kind)(context, builder)
    start = builder.bitcast(builder.gep(pad.data, [used]), array.data.type)
    cgutils.memset(builder, start, size, 0)
    populate_array(array, start, shape, strides, strides[-1], pad.meminfo)
    return imputils.impl_ret_borrowed(context, builder, kind, array._getvalue())


register_jitable(forceinline=True)(new_pad)
type_callable(carve)(_typing)
lower_builtin(carve, types.Array, types.UniTuple, types.Any)(_carve)
