"""Finding the instructions at which a thread can be stopped.

A line is too coarse, since `x.count += 1` is one line. So every instruction counts that may touch
what another thread can see.
"""

import dis
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NamedTuple

from ..methods import CODE_FILE
from .primitives import local
from .scheduling import SCENARIO, Site

_READS = ("LOAD_ATTR", "LOAD_METHOD", "LOAD_GLOBAL", "LOAD_DEREF")
_WRITES = ("STORE_ATTR", "STORE_GLOBAL", "STORE_DEREF", "DELETE_ATTR", "DELETE_GLOBAL")
_SHARED = (
    *_READS,
    *_WRITES,
    *("BINARY_", "STORE_SUBSCR", "STORE_SLICE", "DELETE_SUBSCR", "CONTAINS_OP", "COMPARE_OP"),
    *("CALL", "BEFORE_WITH", "GET_ITER", "FOR_ITER", "UNPACK_", "JUMP_BACKWARD"),
    *("LIST_EXTEND", "SET_UPDATE", "DICT_UPDATE", "DICT_MERGE", "FORMAT_"),
    *("TO_BOOL", "UNARY_NOT", "JUMP_IF_"),
    *("POP_JUMP_FORWARD_IF_TRUE", "POP_JUMP_FORWARD_IF_FALSE", "POP_JUMP_BACKWARD_IF_"),
    *("POP_JUMP_IF_TRUE", "POP_JUMP_IF_FALSE"),
)
_JUST_BOOLEAN = ("COMPARE_OP", "CONTAINS_OP", "IS_OP", "TO_BOOL")
_ENGINE = f"{Path(__file__).parent.parent}{os.sep}"
# These are trusted to be safe, and take many steps or hold locks of the interpreter's.
_TRUSTED = "abc contextlib enum icontract importlib inspect logging re typing warnings".split()


class Instruction(NamedTuple):
    site: Site
    writes: str
    is_call: bool
    loops: bool


if sys.version_info >= (3, 12):

    @contextmanager
    def tracing() -> Iterator[None]:
        """While this lasts, each scheduled thread is told of an instruction before it runs."""
        monitoring, events = sys.monitoring, sys.monitoring.events
        tool = next(each for each in (4, 3, 2) if monitoring.get_tool(each) is None)
        # By id, since code objects are slow to hash. The values keep them alive.
        known: dict[int, tuple[CodeType, dict[int, Instruction] | None]] = {}

        def on_start(code: CodeType, _: int) -> Any:
            if id(code) not in known:
                is_traced = _is_traced(sys._getframe(1))
                if is_traced and not local.thread:
                    return None
                known[id(code)] = code, _instructions(code) if is_traced else None
                if is_traced:
                    monitoring.set_local_events(tool, code, events.INSTRUCTION)
            if known[id(code)][1] is None:
                return monitoring.DISABLE
            if (thread := local.thread) and thread.number:
                thread.enter()
            return None

        def on_instruction(code: CodeType, offset: int) -> Any:
            instruction = known[id(code)][1].get(offset)  # type: ignore[union-attr]
            if instruction is None:
                return monitoring.DISABLE
            if (thread := local.thread) and thread.number:
                thread.reach(instruction)
            return None

        monitoring.use_tool_id(tool, "gent")
        monitoring.register_callback(tool, events.PY_START, on_start)
        monitoring.register_callback(tool, events.INSTRUCTION, on_instruction)
        monitoring.set_events(tool, events.PY_START)
        monitoring.restart_events()
        try:
            yield
        finally:
            monitoring.set_events(tool, 0)
            for code, _ in known.values():
                monitoring.set_local_events(tool, code, 0)
            monitoring.free_tool_id(tool)

    def trace_this_thread() -> None:
        """Monitoring covers every thread already."""

else:
    tracing = nullcontext

    def trace_this_thread() -> None:
        """It is called before each call, since Python drops a tracer that has raised."""
        if sys.gettrace() is not _on_call:
            sys.settrace(_on_call)

    def _on_call(frame: FrameType, *_: Any) -> Any:
        code = frame.f_code
        if not local.thread:
            return None
        if id(code) not in _tracers:
            _tracers[id(code)] = code, _tracer(code) if _is_traced(frame) else None
        if tracer := _tracers[id(code)][1]:
            local.thread.enter()
            frame.f_trace_opcodes, frame.f_trace_lines = True, False
        return tracer

    def _tracer(code: CodeType) -> Any:
        instructions = _instructions(code)

        def on_event(frame: FrameType, event: str, _: Any) -> Any:
            if event == "opcode" and (instruction := instructions.get(frame.f_lasti)):
                local.thread.reach(instruction)
            return on_event

        return on_event

    _tracers: dict[int, tuple[CodeType, Any]] = {}


def _is_traced(frame: FrameType) -> bool:
    code, module = frame.f_code, str(frame.f_globals.get("__name__"))
    if code.co_filename == CODE_FILE or code.co_filename.startswith(_ENGINE):
        return False
    # A replay must count the same steps, though it has its own copies of mocks and of lines.
    kinds = type(frame.f_locals.get("self")).__mro__
    is_mock = any(each.__name__ == "Mock" and "label" in vars(each) for each in kinds)
    if is_mock or f"{SCENARIO}.<locals>" in code.co_qualname:
        return False
    if module == "threading":  # Its conditions and reentrant locks stand for native ones.
        return "Semaphore" in code.co_qualname or code.co_qualname.startswith(("Event", "Barrier"))
    is_trusted = module.partition(".")[0] in _TRUSTED or module.startswith("_frozen_importlib")
    return not is_trusted and code.co_name != "<module>"


def _instructions(code: CodeType) -> dict[int, Instruction]:
    found, previous, prefix = {}, "", None
    for each in dis.get_instructions(code):
        name = each.opname
        if name == "EXTENDED_ARG":
            prefix = each.offset if prefix is None else prefix
            continue
        loops = "JUMP_BACKWARD" in name
        tests_a_boolean = previous in _JUST_BOOLEAN and ("JUMP" in name or name == "TO_BOOL")
        if loops or (name.startswith(_SHARED) and not tests_a_boolean):
            line = (each.positions and each.positions.lineno) or code.co_firstlineno
            site = Site(code.co_filename, line, each.offset, each.argval if name in _READS else "")
            writes = each.argval if name in _WRITES else ""
            at = each.offset if prefix is None else prefix  # 3.11 reports the prefix alone.
            found[at] = Instruction(site, writes, name.startswith("CALL"), loops)
        previous, prefix = name, None
    return found
