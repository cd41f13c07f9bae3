"""What Numba lacks for named tuples and structs: defaults, and fields that may be absent."""

import inspect
from collections.abc import Callable
from typing import Any

from numba import typeof
from numba.core import types
from numba.core.typing.collections import NamedTupleClassAttribute
from numba.core.typing.templates import AbstractTemplate
from numba.extending import intrinsic

_without_defaults = NamedTupleClassAttribute.resolve___call__


def _with_defaults(template: Any, class_type: Any) -> Any:
    """Numba would make a shorter tuple of a call that leaves a default out."""
    kind = class_type.instance_class
    if not kind._field_defaults:
        return _without_defaults(template, class_type)
    written = inspect.signature(kind)

    defaults = {name: typeof(value) for name, value in kind._field_defaults.items()}

    class Constructor(AbstractTemplate):  # type: ignore[misc]
        key = template.key

        def generic(self, given: Any, named: Any) -> Any:
            known = defaults | written.bind(*given, **named).arguments
            fields = [types.unliteral(known[name]) for name in kind._fields]
            return types.BaseTuple.from_types(fields, kind)(*fields).replace(pysig=written)

    return types.Function(Constructor)


NamedTupleClassAttribute.resolve___call__ = _with_defaults


def field_or[T](name: str, absent: T) -> Callable[[Any], T]:
    """Reads a field in compiled code. For a type without it, it costs nothing."""

    def read(typing: Any, holder: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            if kind is None:
                return context.get_constant(signature.return_type, absent)
            return context.get_getattr(holder, name)(context, builder, holder, given[0], name)

        kind = typing.resolve_getattr(holder, name)
        return (kind or typeof(absent))(holder), generate

    reader: Callable[[Any], T] = intrinsic(read)
    return reader


def has_field(name: str) -> Callable[[Any], bool]:
    """A test for compiled code that is settled as it compiles."""

    def test(typing: Any, holder: Any) -> Any:
        has_it = typing.resolve_getattr(holder, name) is not None
        return types.boolean(holder), lambda context, *_: context.get_constant(
            types.boolean, has_it
        )

    tester: Callable[[Any], bool] = intrinsic(test)
    return tester
