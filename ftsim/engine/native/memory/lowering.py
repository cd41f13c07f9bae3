"""Numba types for structs and their lists. Each is one pointer.

A list is its length, its capacity and then its items, a word each.
"""

import operator
from functools import cache, partial
from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors, imputils, types
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    NativeValue,
    box,
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

from ftsim.engine.native.memory.handles import READ_ONLY, Handle, handle
from ftsim.engine.native.memory.layout import WORD, Kind, layout_of

_WORD = ir.IntType(64)
_STORED = {
    "Q": cgutils.voidptr_t,
    "q": _WORD,
    "i": ir.IntType(32),
    "d": ir.DoubleType(),
    "?": ir.IntType(8),
}
_NUMBERS = {"q": types.int64, "i": types.int64, "d": types.float64, "?": types.boolean}
_LENGTH = Kind("q")
_FIXED = "fixed "


def _title(kind: Kind) -> str:
    if kind.item:
        return f"{'tuple' if kind.fixed else 'list'} of {_title(kind.item)}"
    return kind.cls.__name__ if kind.cls else str(_NUMBERS[kind.code])


class Pointer(types.Type):  # type: ignore[misc]
    def __init__(self, kind: Kind, writable: bool) -> None:
        self.kind, self.writable = kind, writable
        super().__init__(f"{'writable ' * writable}{_title(kind)}")


class StructType(Pointer):
    pass


class ListType(Pointer, types.IterableType):  # type: ignore[misc]
    @property
    def item_type(self) -> Any:
        assert self.kind.item is not None
        return numba_type(self.kind.item, self.writable)

    @property
    def iterator_type(self) -> Any:
        return IteratorType(self)


class IteratorType(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, items: ListType) -> None:
        self.items = items
        super().__init__(f"iterator over {items}", items.item_type)


@cache
def numba_type(kind: Kind, writable: bool) -> Any:
    if kind.code != "Q":
        return _NUMBERS[kind.code]
    return (ListType if kind.item else StructType)(kind, writable)


register_model(StructType)(models.OpaqueModel)
register_model(ListType)(models.OpaqueModel)


@register_model(IteratorType)
class _IteratorModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, iterator: IteratorType) -> None:
        members = [("items", iterator.items), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, iterator, members)


def _slot(builder: Any, pointer: Any, offset: Any, kind: Kind) -> Any:
    offset = _WORD(offset) if isinstance(offset, int) else offset
    address = builder.gep(pointer, [offset], inbounds=True)
    return builder.bitcast(address, _STORED[kind.code].as_pointer())


def _name(holder: Kind, part: str) -> str:
    """LLVM may read a part of what is never written once, whatever is called in between."""
    return f"{_FIXED * holder.fixed}{_title(holder)}.{part}"


def _tag(builder: Any, access: Any, name: str) -> Any:
    """Tell LLVM that fields of different names never overlap, so it can keep them in registers."""
    add = builder.module.add_metadata
    node = add([name, add(["ftsim"]), _WORD(0)])
    access.set_metadata("tbaa", add([node, node, _WORD(0)]))
    return access


def _load(builder: Any, pointer: Any, offset: Any, kind: Kind, name: str) -> Any:
    value = _tag(builder, builder.load(_slot(builder, pointer, offset, kind)), name)
    if name.startswith(_FIXED):
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    if name.endswith("length"):
        value.set_metadata("range", builder.module.add_metadata([_WORD(0), _WORD(1 << 31)]))
    if kind.code == "?":
        return builder.trunc(value, ir.IntType(1))
    return builder.sext(value, _WORD) if kind.code == "i" else value


def _store(builder: Any, pointer: Any, offset: Any, kind: Kind, name: str, value: Any) -> None:
    if kind.code in "i?":
        value = (builder.trunc if kind.code == "i" else builder.zext)(value, _STORED[kind.code])
    _tag(builder, builder.store(value, _slot(builder, pointer, offset, kind)), name)


# Structs


def _field(struct: Any, name: str) -> Any:
    field = layout_of(struct.kind.cls).fields.get(name)
    return field if field and (struct.writable or not field.secret) else None


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        field = _field(struct, name)
        return field and numba_type(field.kind, struct.writable or field.own)


def _get_field(context: Any, builder: Any, struct: StructType, pointer: Any, name: str) -> Any:
    field = _field(struct, name)
    return _load(builder, pointer, field.offset, field.kind, _name(struct.kind, name))


def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (struct, given), (pointer, value) = signature.args, arguments
    if not struct.writable:
        raise errors.TypingError(f"{name} {READ_ONLY}")
    field = _field(struct, name)
    value = context.cast(builder, value, given, numba_type(field.kind, True))
    _store(builder, pointer, field.offset, field.kind, _name(struct.kind, name), value)


lower_getattr_generic(StructType)(_get_field)
lower_setattr_generic(StructType)(_set_field)


# Lists


def _length(builder: Any, items: Any, kind: Kind) -> Any:
    return _load(builder, items, 0, _LENGTH, _name(kind, "length"))


def _item(
    context: Any, builder: Any, kind: Any, items: Any, index: Any, limit: Any
) -> tuple[Any, Any, Any, Kind, str]:
    """Where an item lies, as _load and _store want it. With a limit, the index is checked."""
    if limit is not None:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, limit)):
            context.call_conv.return_user_exc(builder, IndexError, ("index is outside the list",))
    offset = builder.add(builder.mul(index, _WORD(WORD)), _WORD(2 * WORD))
    return builder, items, offset, kind.item, _name(kind, "item")


def _len(items: Any) -> Any:
    return types.int64(items), lambda _, builder, __, given: _length(builder, given[0], items.kind)


def _has_items(items: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
        return builder.icmp_signed(">", _length(builder, given[0], items.kind), _WORD(0))

    return types.boolean(items), generate


def _get(items: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
        limit = _length(builder, given[0], items.kind)
        return _load(*_item(context, builder, items.kind, given[0], given[1], limit))

    return items.item_type(items, types.int64), generate


def _set(items: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
        limit = _length(builder, given[0], items.kind)
        _store(*_item(context, builder, items.kind, given[0], given[1], limit), given[2])
        return context.get_dummy_value()

    return types.none(items, types.int64, items.item_type), generate


def _resize(items: Any, length: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
        capacity = _load(builder, given[0], WORD, _LENGTH, "capacity")
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", given[1], capacity)):
            context.call_conv.return_user_exc(builder, IndexError, ("the list is full",))
        _store(builder, given[0], 0, _LENGTH, _name(items.kind, "length"), given[1])
        return context.get_dummy_value()

    return types.none(items, types.int64), generate


def _builtin(function: Any, operation: Any, *kinds: Any, writes: bool = False) -> None:
    """Bind an operation straight to its code. An overload would compile it for each type."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, given: Any, _: Any) -> Any:
            if len(given) != len(kinds) or not all(map(isinstance, given, kinds, strict=True)):
                return None
            if writes and not given[0].writable:
                raise errors.TypingError(f"this list {READ_ONLY}")
            return operation(*given)[0]

    def lower(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return operation(*signature.args)[1](context, builder, signature, given)

    infer_global(function)(Template)
    lower_builtin(function, *kinds)(lower)


def resize(items: list[Any], length: int) -> None:
    """Set a list's length, up to the length that it was packed with. Compiled code only."""
    raise NotImplementedError


def _same(left: Any, right: Any, test: str = "==") -> Any:
    def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
        return builder.icmp_unsigned(test, *given)

    return types.boolean(left, right), generate


_builtin(len, _len, ListType)
_builtin(bool, _has_items, ListType)
_builtin(operator.truth, _has_items, ListType)
_builtin(operator.getitem, _get, ListType, types.Integer)
_builtin(operator.setitem, _set, ListType, types.Integer, types.Type, writes=True)
_builtin(resize, _resize, ListType, types.Integer, writes=True)
_builtin(operator.eq, _same, StructType, StructType)
_builtin(operator.is_, _same, StructType, StructType)
_builtin(operator.ne, partial(_same, test="!="), StructType, StructType)


def _iterate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.items = given[0]
    iterator.index = cgutils.alloca_once_value(builder, _WORD(0))
    return iterator._getvalue()


def _next(context: Any, builder: Any, signature: Any, given: Any, result: Any) -> None:
    iterator = context.make_helper(builder, signature.args[0], given[0])
    index = builder.load(iterator.index)
    kind = signature.args[0].items.kind
    has_more = builder.icmp_signed("<", index, _length(builder, iterator.items, kind))
    result.set_valid(has_more)
    with builder.if_then(has_more):
        result.yield_(_load(*_item(context, builder, kind, iterator.items, index, None)))
        builder.store(builder.add(index, _WORD(1)), iterator.index)


lower_builtin("getiter", ListType)(_iterate)
lower_builtin("iternext", IteratorType)(imputils.iternext_impl(imputils.RefType.UNTRACKED)(_next))


# Crossing to and from Python


def _typeof(value: Handle, _: Any) -> Any:
    """From now on Numba finds the type on the class, without a call back into Python."""
    found = type(value)._numba_type_ = numba_type(value._kind, value._writable)
    return found


def _unbox(_: Pointer, value: Any, python: Any) -> Any:
    address = python.pyapi.object_getattr_string(value, "_address")
    pointer = python.pyapi.long_as_voidptr(address)
    python.pyapi.decref(address)
    return NativeValue(pointer)


def _box(pointer_type: Pointer, pointer: Any, python: Any) -> Any:
    api = python.pyapi
    maker = partial(handle, pointer_type.kind, pointer_type.writable)
    held = [
        api.unserialize(api.serialize_object(maker)),
        api.long_from_ulonglong(python.builder.ptrtoint(pointer, _WORD)),
    ]
    made = api.call_function_objargs(held[0], held[1:])
    for reference in held:
        api.decref(reference)
    return made


typeof_impl.register(Handle)(_typeof)
for _pointer_type in (StructType, ListType):
    unbox(_pointer_type)(_unbox)
    box(_pointer_type)(_box)
