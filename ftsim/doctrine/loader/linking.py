"""Giving each of a doctrine's decisions an address that the engine can call."""

import ctypes
import operator
import threading
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from types import FunctionType
from typing import Any

import numba
from numba.extending import register_jitable

from ftsim import doctrine
from ftsim.doctrine.loader.dependencies import dependencies_of
from ftsim.doctrine.loader.refusals import explain_refusal
from ftsim.doctrine.loader.running import Loaded, standing_in_for
from ftsim.engine.native.cache import digest_of
from ftsim.engine.native.compiler import compiled
from ftsim.engine.native.memory.handles import handle
from ftsim.engine.native.memory.layout import Kind, kind_of
from ftsim.engine.native.memory.lowering import numba_type
from ftsim.engine.state import Flight, Ship, View
from ftsim.engine.terms import Hook, Order
from ftsim.errors import DoctrineError
from ftsim.model.scenario.setup import Setup

_ABOUT_FLIGHTS = (Hook.FLY_FIGHTERS, Hook.FLY_MISSILE, Hook.ATTACK)
_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 4)
_RAISED = 1

last_raised = threading.local()
"""`.error` is what a plain-Python doctrine raised on this thread, first."""
listeners: list[Callable[[], AbstractContextManager[None]]] = []
"""If there is one when a user's doctrine is linked, it is entered round each of its decisions."""


def hooks_needed(setup: Setup) -> list[Hook]:
    """Only the decisions that this battle can call for are compiled."""
    hooks = [Hook.PLAN, Hook.HELM, Hook.URGENCY, Hook.FIRE, Hook.REPAIR]
    hooks += [Hook.LAUNCH_FIGHTERS, Hook.FLY_FIGHTERS] * setup.has_fighters
    hooks += [Hook.LAUNCH_MISSILES, Hook.FLY_MISSILE] * setup.has_missiles
    hooks += [Hook.ROLL_OVER] * setup.rules.movement.rolling
    hooks += [Hook.GIVE_ORDERS] * setup.has_orders
    hooks += [Hook.LAY_MINES] * any(force.mines_aboard for force in setup.forces)
    return hooks + [Hook.ATTACK, Hook.DEFEND] * (setup.has_fighters or setup.has_missiles)


def address_of(loaded: Loaded, hook: Hook, plain: bool) -> int:
    """0 if neither the doctrine nor a default makes this decision."""
    function = loaded.hooks.get(hook)
    if function is None:
        default = getattr(doctrine, f"default_{hook.name.lower()}", None)
        return _native_address(default, hook)[0] if default else 0
    is_plain = plain or loaded.is_plain
    address = _address(_callback(function, hook)) if is_plain else _compile(loaded, hook)
    return _address(_overheard(address)) if listeners and not loaded.source.is_built_in else address


def _address(callback: Any) -> int:
    return ctypes.cast(callback, ctypes.c_void_p).value or 0


@cache
def _overheard(address: int) -> Any:
    decide = _CALLBACK(address)

    def ask(*arguments: int) -> int:
        try:
            with listeners[-1]():
                return int(decide(*arguments))
        except BaseException as error:
            return _raised(error)

    return _CALLBACK(ask)


def _raised(error: BaseException) -> int:
    """Nothing may cross the compiled frames above a callback."""
    vars(last_raised).setdefault("error", error)
    return _RAISED


def _arguments(hook: Hook) -> list[Kind]:
    subject = Flight if hook in _ABOUT_FLIGHTS else Ship
    return [kind_of(View)] if hook is Hook.PLAN else [kind_of(View), kind_of(subject)]


@cache
def _native_address(dispatcher: Any, hook: Hook) -> tuple[int, Any]:
    """Also gives the type that the function returns."""
    types = tuple(numba_type(kind, False) for kind in _arguments(hook))
    dispatcher.compile(numba.float64(*types) if hook is Hook.URGENCY else types)
    made = dispatcher.overloads[types]
    address = made.library.get_pointer_to_function(made.fndesc.llvm_func_name)
    return address, made.signature.return_type


@cache
def _allow_in_compiled_code(function: FunctionType) -> None:
    # Compiled code is linked by name, and two folders or two edits may use the same one.
    function.__qualname__ += f"_{dependencies_of(function).digest}"
    register_jitable(boundscheck=True)(function)


@cache
def _dispatcher(function: Callable[..., Any], key: str) -> Any:
    """Kept, since its address is in use. A decision that several doctrines share compiles once."""
    if hasattr(function, "py_func"):
        return function
    return compiled(function, key, boundscheck=True, no_cpython_wrapper=True)


@cache
def _compile(loaded: Loaded, hook: Hook) -> int:
    used = loaded.dependencies[hook]
    for function in used.functions:
        _allow_in_compiled_code(function)
    modules = sorted({function.__module__ for function in used.functions})
    key = digest_of(used.digest, modules)
    try:
        with (
            standing_in_for(modules),
            warnings.catch_warnings(action="ignore", category=numba.NumbaWarning),
        ):
            address, returns = _native_address(_dispatcher(loaded.hooks[hook], key), hook)
    except Exception as error:  # Numba gives up in many ways, and not all are its own errors
        raise DoctrineError(explain_refusal(error, loaded, hook)) from None
    returns = getattr(returns, "type", returns)  # a helm that may return nothing is caught in play
    wanted = numba.typeof(Order(0, 0)) if hook is Hook.HELM else numba.none
    if hook is not Hook.URGENCY and returns not in (wanted, numba.none):
        raise DoctrineError(f"{loaded.source.path}: {_wrong_answer(hook)}")
    return address


def _wrong_answer(hook: Hook) -> str:
    if hook is Hook.HELM:
        return "helm must return Order(turn, accelerate), in whole numbers. Use int() or round()."
    return f"{hook.name.lower()} gives its orders by calling functions, and must return nothing."


@cache
def _callback(function: Callable[..., Any], hook: Hook) -> Any:
    kinds = _arguments(hook)

    def ask(answer: int, _: int, *addresses: int) -> int:
        try:
            given = function(*map(handle, kinds, (False, False), addresses, strict=False))
            if hook is Hook.URGENCY:
                ctypes.c_double.from_address(answer).value = given
            elif hook is Hook.HELM and isinstance(given, Order):
                (ctypes.c_int64 * 2).from_address(answer)[:] = [_whole(part) for part in given]
            elif hook is Hook.HELM or given is not None:
                raise TypeError(_wrong_answer(hook))
        except BaseException as error:
            return _raised(error)
        return 0

    return _CALLBACK(ask)


def _whole(number: Any) -> int:
    try:
        return max(-(2**62), min(2**62, operator.index(number)))
    except TypeError:
        raise TypeError(_wrong_answer(Hook.HELM)) from None
