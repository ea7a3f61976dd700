"""Processor instructions that numba does not offer, each beside the Python that it stands for.

The loops over bits are spelt out as LLVM vectors: on rows of a few words, the compiler's own
vectorised loop spends its time in the prologue. LLVM lowers them to whatever the processor has.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from mbcore.kernels import Kernel
from mbcore.kernels.cache import note_source

SHORT, LONG = 2, 8
"""A row of bits has `SHORT` words, or a multiple of `LONG`."""
_WORD = ir.IntType(64)


def compiled_as(typed: Kernel) -> Callable[[Kernel], Kernel]:
    """In kernels, replace a function by the signature and code generator that `typed` returns."""
    note_source(typed)
    return lambda plain: plain if numba.config.DISABLE_JIT else intrinsic(typed)


def declared(builder: Any, name: str, result: ir.Type, vector: ir.VectorType) -> ir.Function:
    """Declare an LLVM intrinsic of one vector of integers."""
    signature = ir.FunctionType(result, [vector])
    return cgutils.get_or_insert_function(
        builder.module, signature, f"{name}.v{vector.count}{vector.element}"
    )


def _and_count(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
    """Emit the count of `a[i] & b[j]`, storing it in `out[k]` if that pair is given too."""
    rows = []
    for kind, value, index in zip(signature.args[::2], args[::2], args[1::2], strict=True):
        array = context.make_array(kind)(context, builder, value)
        words = builder.extract_value(array.shape, 1)
        offset = builder.mul(index, builder.extract_value(array.strides, 0))
        rows.append(cgutils.pointer_add(builder, array.data, offset))

    def block(lanes: int, offset: ir.Value) -> ir.Value:
        vector = ir.VectorType(_WORD, lanes)
        a, b, *out = (builder.bitcast(builder.gep(r, [offset]), vector.as_pointer()) for r in rows)
        both = builder.and_(builder.load(a, align=8), builder.load(b, align=8))
        for pointer in out:
            builder.store(both, pointer, align=8)
        return builder.call(declared(builder, "llvm.ctpop", vector, vector), [both])

    def total(counts: ir.Value) -> ir.Value:
        add = declared(builder, "llvm.vector.reduce.add", _WORD, counts.type)
        return builder.call(add, [counts])

    result = cgutils.alloca_once(builder, _WORD)
    with builder.if_else(builder.icmp_signed("==", words, _WORD(SHORT))) as (short, long):
        with short:
            builder.store(total(block(SHORT, _WORD(0))), result)
        with long:
            sums = cgutils.alloca_once_value(builder, block(LONG, _WORD(0)))
            with cgutils.for_range_slice(builder, _WORD(LONG), words, _WORD(LONG)) as (at, _):
                builder.store(builder.add(builder.load(sums), block(LONG, at)), sums)
            builder.store(total(builder.load(sums)), result)
    return builder.load(result)


def _count_both(_: Any, a: Any, i: Any, b: Any, j: Any) -> Any:
    return types.int64(a, types.int64, b, types.int64), _and_count


@compiled_as(_count_both)
def count_both(a: np.ndarray, i: int, b: np.ndarray, j: int) -> int:
    """Count the bits that are in both `a[i]` and `b[j]`."""
    return int(np.bitwise_count(a[i] & b[j]).sum())


def _intersect(_: Any, a: Any, i: Any, b: Any, j: Any, out: Any, k: Any) -> Any:
    return types.int64(a, types.int64, b, types.int64, out, types.int64), _and_count


@compiled_as(_intersect)
def intersect(a: np.ndarray, i: int, b: np.ndarray, j: int, out: np.ndarray, k: int) -> int:
    """Store in `out[k]` the bits that are in both `a[i]` and `b[j]`, and count them."""
    out[k] = a[i] & b[j]
    return count_both(out, k, out, k)


def _matches(_: Any, codes: Any, start: Any, level: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        vector = ir.VectorType(ir.IntType(16), 64)
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        pointer = builder.bitcast(builder.gep(data, [args[1]]), vector.as_pointer())
        first = builder.insert_element(vector(None), args[2], ir.IntType(32)(0))
        wanted = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 64)(None))
        return builder.bitcast(
            builder.icmp_signed("==", builder.load(pointer, align=2), wanted), _WORD
        )

    return types.uint64(codes, types.int64, types.int16), emit


@compiled_as(_matches)
def matches(codes: np.ndarray, start: int, level: int) -> np.uint64:
    """Compare 64 codes from `start` on with `level`, giving a bit for each."""
    return np.packbits(codes[start : start + 64] == level, bitorder="little").view(np.uint64)[0]


def _trailing_zeros(_: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        return builder.cttz(args[0], ir.IntType(1)(0))

    return types.int64(types.uint64), emit


@compiled_as(_trailing_zeros)
def trailing_zeros(word: np.uint64) -> int:
    """Return the position of the lowest bit that is set."""
    return (int(word) & -int(word)).bit_length() - 1


def _plus(_: Any, total: Any, term: Any) -> Any:
    return total(total, term), lambda _, builder, __, args: builder.fadd(*args, flags=["reassoc"])


@compiled_as(_plus)
def plus(total: float, term: float) -> float:
    """Add in any order, so that the compiler can use vectors."""
    return total + term


def _rarely(_: Any, condition: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        bit = args[0].type
        kind = ir.FunctionType(bit, [bit, bit])
        expect = cgutils.get_or_insert_function(builder.module, kind, "llvm.expect.i1")
        return builder.call(expect, [args[0], bit(0)])

    return types.boolean(types.boolean), emit


@compiled_as(_rarely)
def rarely(condition: bool) -> bool:
    """Return a condition, and tell the compiler to favour the path on which it is false."""
    return condition
