"""Shortens compilation, by sparing numba the machine code of functions that are only inlined.

numba would optimise and compile each part with all that it calls, and again for each constant
that it is given.
"""

from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher


class PartDispatcher(CPUDispatcher):
    def __init__(self, function: Any, options: dict[str, bool]) -> None:
        super().__init__(function, targetoptions=options, pipeline_class=_Compiler)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)


class _Compiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _OnlyLinked(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _OnlyLinked(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        """Set a copy aside for callers, and have LLVM emit none of the functions here."""
        self._finalized = True
        self._get_module_for_linking()
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"
