"""Putting a question to a doctrine, and stopping a battle whose doctrine is at fault."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from ftsim.engine.native.compiler import kernel
from ftsim.engine.state import Battle, Flight, Ship, View
from ftsim.engine.terms import Fault, Hook

_RETURNED_NONE = -2


def _call(typing: Any, address: Any, unanswered: Any, view: Any, subject: Any) -> Any:
    """Call a compiled function by its address, giving (whether it returned, what it returned).

    This is Numba's own calling convention, in which an exception is a status code. A function
    that takes only the view ignores the subject.
    """

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        model = context.data_model_manager[unanswered]
        answer = cgutils.alloca_once_value(builder, model.as_return(builder, given[1]))
        exception = cgutils.alloca_once(builder, cgutils.voidptr_t)
        arguments = [answer, exception, *given[2:]]
        kind = ir.FunctionType(ir.IntType(32), [argument.type for argument in arguments])
        status = builder.call(builder.inttoptr(given[0], kind.as_pointer()), arguments)
        returned = builder.or_(
            *(builder.icmp_signed("==", status, status.type(code)) for code in (0, _RETURNED_NONE))
        )
        result = [returned, model.from_return(builder, builder.load(answer))]
        return context.make_tuple(builder, signature.return_type, result)

    gives = types.Tuple([types.boolean, unanswered])
    return gives(types.int64, unanswered, view, subject), generate


call = intrinsic(_call)


@kernel
def fault(battle: Battle, what: Fault) -> bool:
    """Stop the battle if `what` is a fault, blaming the doctrine that was last asked."""
    if what != Fault.NONE and not battle.fault:
        battle.fault, battle.over = what, True
    return what != Fault.NONE


@kernel
def ask[Answer](
    battle: Battle, hook: Hook, view: View, subject_id: int, subject: Any, unanswered: Answer
) -> Answer:
    """The doctrine's answer. Its other orders are on its sheet, which is empty after a fault."""
    sheet = view.sheet
    sheet.written = sheet.controls = sheet.area_controls = 0
    address = view.doctrine.hooks[hook.value]
    if address == 0 or battle.fault:
        return unanswered
    battle.hook, battle.subject, battle.asked, battle.asking = hook, subject_id, view, True
    answer: Answer
    returned, answer = call(address, unanswered, view, subject)
    battle.asking = False
    if not (returned and 0 <= sheet.written <= len(sheet.lines)):
        fault(battle, Fault.RAISED)
        sheet.written = 0
    return answer


@kernel
def consult(battle: Battle, hook: Hook, subject: Ship | Flight) -> int:
    """Ask for orders on the sheet, and give the number of lines written."""
    ask(battle, hook, subject.command, subject.id, subject, 0)
    return subject.command.sheet.written
