"""Code that only some battles need. It is compiled when one does, and not into its callers.

Numba compiles a function again inside each caller, so a rule that a battle does without would
otherwise still lengthen every first run. These are called through a slot that holds an address.
"""

import ctypes
import inspect
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from enum import IntEnum
from functools import cache, wraps
from typing import Any, get_args, get_origin, get_type_hints

import numba
from llvmlite import binding as llvm
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

from ftsim.engine.native.compiler import address_of, phase
from ftsim.engine.native.memory.layout import REGIONS, kind_of
from ftsim.engine.native.memory.lowering import Pointer, numba_type

_linkers: dict[Hashable, list[Callable[[], None]]] = defaultdict(list)
_UNLINKED = "this helper is for a rule that the battle is not played under"


def link(needs: Iterable[Hashable]) -> None:
    """Compile or load all that has been deferred for these needs."""
    for need in needs:
        for linker in _linkers[need]:
            linker()


def _type_of(hint: Any, writable: bool) -> Any:
    if hint in REGIONS:
        return numba_type(kind_of(hint), writable)
    if get_origin(hint) is list:
        return types.List(_type_of(get_args(hint)[0], writable))
    if get_origin(hint) is tuple:
        return types.BaseTuple.from_types([_type_of(each, writable) for each in get_args(hint)])
    if issubclass(hint, IntEnum):
        return types.IntEnumMember(hint, types.int64)
    if issubclass(hint, tuple):
        fields = get_type_hints(hint).values()
        return types.BaseTuple.from_types([_type_of(each, writable) for each in fields], hint)
    return numba.typeof(hint())


def deferred[F: Callable[..., Any]](*needs: Hashable, writes: bool = False) -> Callable[[F], F]:
    """For compiled code to call in a battle with any of these needs. Its types are as annotated."""

    def defer(function: F) -> F:
        *given, gives = (_type_of(hint, writes) for hint in get_type_hints(function).values())
        name, slot = f"{function.__module__}.{function.__name__}.slot", ctypes.c_void_p()
        llvm.add_symbol(name, ctypes.addressof(slot))
        dispatcher = phase(function)

        @cache
        def linker() -> None:
            dispatcher.compile(gives(*given))  # type: ignore[attr-defined]
            slot.value = address_of(dispatcher, tuple(given))

        @wraps(function)
        def stand_in(*_: Any) -> Any:
            raise NotImplementedError("compiled code only")

        def typer(*_: Any) -> Any:
            return gives

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            cast = [
                value if isinstance(wanted, Pointer) else context.cast(builder, value, had, wanted)
                for value, had, wanted in zip(values, signature.args, given, strict=True)
            ]
            return _call_through(name, context, builder, gives(*given), cast)

        typer.pysig = inspect.signature(function)  # type: ignore[attr-defined]
        type_callable(stand_in)(lambda _: typer)
        lower_builtin(stand_in, types.VarArg(types.Any))(lower)
        for need in needs:
            _linkers[need].append(linker)
        return stand_in  # type: ignore[return-value]

    return defer


def _call_through(name: str, context: Any, builder: Any, signature: Any, values: Any) -> Any:
    convention, gives = context.call_conv, signature.return_type
    pointer = convention.get_function_type(gives, signature.args).as_pointer()
    slot = builder.module.globals.get(name) or ir.GlobalVariable(builder.module, pointer, name)
    address = builder.load(slot)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, address)):
        convention.return_user_exc(builder, RuntimeError, (_UNLINKED,))
    block = builder.block
    status, result = convention.call_function(builder, address, gives, signature.args, values)
    call = next(each for each in block.instructions if isinstance(each, ir.CallInstr))
    # So that the caller's registers are not arranged round it. llvmlite does not know this word.
    call.attributes._known = {"cold"}
    call.attributes.add("cold")
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result
