"""The decorators that compile the engine, and keep it compiled."""

import pickle
from collections.abc import Callable
from functools import cache, cached_property, partial, update_wrapper
from typing import Any, Protocol

import numba
from attrs import frozen
from llvmlite import binding as llvm
from numba.core import codegen, serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import nrtdynmod, rtsys
from numba.extending import intrinsic

from ftsim.engine.native.cache import digest_of, keep, recall


@frozen
class _MachineCode(NullCache):  # type: ignore[misc]
    """Numba's own cache trusts a damaged file, and makes paths that are too long for Windows."""

    key: str
    is_linked: bool
    """Whether other code may take a copy of it. If not, only its machine code is kept."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        if not (kept := recall(self._name(signature, context.codegen()))):
            return None
        # Numba would import all that it can compile, which is a quarter of a short run. Of that,
        # finished code calls only on its allocator and, if it hashes text, on the key for that.
        _start_allocator(context)
        if b"_numba_hashsecret" in kept:
            context.refresh()
        return CompileResult._rebuild(context, *pickle.loads(kept))

    def save_overload(self, signature: Any, made: Any) -> None:
        if not (made.lifted or made.library.has_dynamic_globals):  # which hold live addresses
            (name, kind, (code, bitcode)), *rest = made._reduce()
            bitcode = bitcode if self.is_linked else _names_alone(made.library)
            whole = serialize.dumps(((name, kind, (code, bitcode)), *rest))
            keep(self._name(signature, made.codegen), whole)

    def _name(self, signature: Any, generator: Any) -> str:
        return digest_of(self.key, str(signature), generator.magic_tuple())


@cache
def _start_allocator(context: Any) -> None:
    """Numba compiles part of it in every process, which takes as long as loading the engine."""
    name = digest_of("allocator", context.codegen().magic_tuple())

    def load_or_compile(context: Any) -> Any:
        if kept := recall(name):
            return context.codegen().unserialize_library(pickle.loads(kept))
        module, library = nrtdynmod.create_nrt_module(context)
        library.enable_object_caching()
        library.add_ir_module(module)
        keep(name, pickle.dumps(library.serialize_using_object_code()))
        return library

    usual, nrtdynmod.compile_nrt_functions = nrtdynmod.compile_nrt_functions, load_or_compile
    try:
        rtsys.initialize(context)
    finally:
        nrtdynmod.compile_nrt_functions = usual


def _names_alone(library: Any) -> bytes:
    """Bitcode that is quick to read, and tells Numba which functions the machine code holds."""
    stubs = (
        f'define void @"{each.name}"() {{ ret void }}' for each in library.get_defined_functions()
    )
    return bytes(llvm.parse_assembly("\n".join(stubs)).as_bitcode())


def is_compiling() -> bool:
    """Whether another thread is compiling."""
    lock = global_compiler_lock._lock
    if is_free := lock.acquire(blocking=False):
        lock.release()
    return not is_free


class _OnDemand:
    """Stands for a Numba function until it is used. A run uses few, and each is slow to make."""

    def __init__(self, function: Callable[..., Any], make: Callable[[], Any]) -> None:
        self.py_func, self._make = function, make
        update_wrapper(self, function)

    @cached_property
    def _made(self) -> Any:
        # Two threads may get here at once, and must have the same one.
        return vars(self).setdefault("_first", self._make())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(self._made, name)

    def __call__(self, *given: Any, **named: Any) -> Any:
        return self._made(*given, **named)


def compiled(function: Callable[..., Any], key: str | None, **options: Any) -> Any:
    """A Numba function, kept under `key` if given. That must change with all that it uses."""
    return _OnDemand(function, partial(_dispatcher, function, key, **options))


def _dispatcher(
    function: Callable[..., Any], key: str | None, has_long_loops: bool = False, **options: Any
) -> Any:
    dispatcher = numba.njit(no_cfunc_wrapper=True, **options)(function)
    if key:
        dispatcher._cache = _MachineCode(key, options.get("forceinline", False))
    # Numba would otherwise compile the function again for each constant that it is called with.
    template = dispatcher.get_call_template
    dispatcher.get_call_template = lambda given, named: template(
        tuple(map(numba.types.unliteral, given)), named
    )
    if not has_long_loops:
        dispatcher.compile = _with_plain_loops(dispatcher.compile)
    return dispatcher


def _pass_builder(machine: Any, opt: int, **_: Any) -> Any:
    tuning = llvm.create_pipeline_tuning_options(speed_level=opt)
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_unrolling = False
    return llvm.create_pass_builder(machine, tuning)


def _with_plain_loops(compile_: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """A battle's loops are too short to gain from being unrolled or turned into vector code."""

    def compile_plainly(signature: Any) -> Any:
        with global_compiler_lock:
            usual, codegen.create_pass_builder = codegen.create_pass_builder, _pass_builder
            try:
                return compile_(signature)
            finally:
                codegen.create_pass_builder = usual

    return compile_plainly


def _either(_: Any, condition: Any, if_so: Any, otherwise: Any) -> Any:
    """`if_so if condition else otherwise` without a jump, for conditions that the dice decide."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        chosen = builder.select(*given)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    kind = numba.types.unliteral(if_so)
    return kind(numba.boolean, kind, kind), generate


class _Either(Protocol):
    def __call__[T](self, test: bool, yes: T, no: T, /) -> T: ...


either: _Either = intrinsic(_either)


def _key(function: Callable[..., Any]) -> str:
    """The name is enough for ftsim's own code, since the cache folder changes with any of it."""
    return f"{function.__module__}.{function.__qualname__}"


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compiled, for other compiled code to call."""
    made: F = compiled(
        function, None, error_model="numpy", no_cpython_wrapper=True, forceinline=True
    )
    return made


def entry[F: Callable[..., Any]](function: F) -> F:
    """Compiled and cached, for Python or compiled code to call."""
    made: F = compiled(function, _key(function), error_model="numpy", nogil=True, forceinline=True)
    return made


def bulk[F: Callable[..., Any]](function: F) -> F:
    """As `entry`, for a loop that is long enough to be turned into vector code."""
    made: F = compiled(function, _key(function), has_long_loops=True, nogil=True)
    return made


def subroutine[F: Callable[..., Any]](function: F) -> F:
    """A kernel that is long or seldom reached, so that its callers do not take a copy of it."""
    made: F = compiled(function, None, error_model="numpy", no_cpython_wrapper=True)
    return made


def phase[F: Callable[..., Any]](function: F) -> F:
    """Compiled and cached, for the clock to call by its address."""
    made: F = compiled(function, _key(function), error_model="numpy", no_cpython_wrapper=True)
    return made


def address_of(function: Any, types: tuple[Any, ...]) -> int:
    """Of the machine code for these argument types, which is compiled or loaded now."""
    function.compile(types)
    made = function.overloads[types]
    return int(made.library.get_pointer_to_function(made.fndesc.llvm_func_name))
