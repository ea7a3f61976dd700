"""Sixteen single-precision numbers that a kernel treats as one, with +, −, × and /.

The compiler does not vectorise short loops well, so kernels say what goes side by side.
Uncompiled, `Lanes` are NumPy arrays.
"""

import operator
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from mbcore.kernels import part
from mbcore.kernels.intrinsics import compiled_as, declared

Lanes: TypeAlias = Any
WIDTH = 16
LOG_ERROR = 1.4e-6
"""Apart from rounding."""
_FLOATS, _INTS = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(ir.IntType(32), WIDTH)


class _LanesType(types.Type):
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _define(operation: Any, instruction: str) -> None:
    type_callable(operation)(lambda _: lambda a, b: _LANES if a == b == _LANES else None)
    lower_builtin(operation, _LANES, _LANES)(
        lambda _, builder, __, args: getattr(builder, instruction)(*args, flags=["contract"])
    )


for _name in ("add", "sub", "mul", "truediv"):
    for _operation in (_name, f"i{_name}"):
        _define(getattr(operator, _operation), "f" + _name.removeprefix("true"))


def _repeated(builder: Any, value: ir.Value) -> ir.Value:
    first = builder.insert_element(ir.VectorType(value.type, WIDTH)(None), value, _INTS.element(0))
    return builder.shuffle_vector(first, first, _INTS(None))


def _pointer(context: Any, builder: Any, kind: Any, array: Any, at: Any, n: int = WIDTH) -> Any:
    """Point to `array[at : at + n]` as one vector."""
    data = context.make_array(kind)(context, builder, array).data
    vector = ir.VectorType(context.get_data_type(kind.dtype), n)
    return builder.bitcast(builder.gep(data, [at]), vector.as_pointer())


def _spread(_: Any, value: Any) -> Any:
    return _LANES(types.float32), lambda _, builder, __, args: _repeated(builder, args[0])


@compiled_as(_spread)
def spread(value: float) -> Lanes:
    """Put one number in every lane."""
    return np.full(WIDTH, value, np.float32)


def _load(_: Any, array: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        values = builder.load(_pointer(context, builder, array, *args), align=1)
        return values if array.dtype == types.float32 else builder.uitofp(values, _FLOATS)

    return _LANES(array, types.int64), emit


@compiled_as(_load)
def load(array: np.ndarray, at: int) -> Lanes:
    """Read lanes from a flat array of float32, or of unsigned integers."""
    return array[at : at + WIDTH].astype(np.float32)


def _store(_: Any, array: Any, at: Any, values: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        into = _pointer(context, builder, array, *args[:2])
        exact = array.dtype == types.float32
        builder.store(
            args[2] if exact else builder.fptoui(args[2], into.type.pointee), into, align=1
        )

    return types.none(array, types.int64, _LANES), emit


@compiled_as(_store)
def store(array: np.ndarray, at: int, values: Lanes) -> None:
    """Write lanes to a flat array of float32, or of unsigned integers."""
    array[at : at + WIDTH] = values


def _at_least(_: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        return builder.uitofp(builder.fcmp_ordered(">=", *args), _FLOATS)

    return _LANES(_LANES, _LANES), emit


@compiled_as(_at_least)
def at_least(a: Lanes, b: Lanes) -> Lanes:
    """Return 1 where a ≥ b, and 0 elsewhere."""
    return (a >= b).astype(np.float32)


def _near_one(_: Any, values: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        bits, shift = builder.bitcast(args[0], _INTS), _INTS([23] * WIDTH)
        root_of_half = _INTS([int(np.float32(0.5**0.5).view(np.int32))] * WIDTH)
        power = builder.ashr(builder.sub(bits, root_of_half), shift)
        rest = builder.bitcast(builder.sub(bits, builder.shl(power, shift)), _FLOATS)
        parts = rest, builder.sitofp(power, _FLOATS)
        return context.make_tuple(builder, signature.return_type, parts)

    return types.UniTuple(_LANES, 2)(_LANES), emit


@compiled_as(_near_one)
def near_one(values: Lanes) -> tuple[Lanes, Lanes]:
    """Write each value as m·2ᵉ with m between √½ and √2, and return m and e."""
    power = np.frexp(values * np.float32(0.5**0.5))[1]
    return np.ldexp(values, -power), power.astype(np.float32)


@part
def log(values: Lanes) -> Lanes:
    """Return logarithms within `LOG_ERROR`, by the series of artanh. That of 0 is finite."""
    m, power = near_one(values)
    s = (m - spread(1.0)) / (m + spread(1.0))
    s2 = s * s
    series = spread(2.0) + s2 * (spread(2 / 3) + s2 * spread(2 / 5))
    return s * series + power * spread(0.6931471805599453)


def _add_bits(_: Any, sums: Any, at: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        into = _pointer(context, builder, sums, args[0], args[1], 64)
        old, octets = builder.load(into, align=1), ir.VectorType(ir.IntType(8), 8)
        # Each byte goes to eight lanes, which pick out their own bits: any processor can do that.
        word = builder.bitcast(args[2], octets)
        places = ir.VectorType(ir.IntType(32), 64)([lane // 8 for lane in range(64)])
        own = old.type([1 << lane % 8 for lane in range(64)])
        picked = builder.and_(builder.shuffle_vector(word, word, places), own)
        bits = builder.icmp_unsigned("!=", picked, old.type(None))
        builder.store(builder.add(old, builder.zext(bits, old.type)), into, align=1)

    return types.none(sums, types.int64, types.uint64), emit


@compiled_as(_add_bits)
def add_bits(sums: np.ndarray, at: int, word: np.uint64) -> None:
    """Add each of the 64 bits of a word to a byte of its own."""
    sums[at : at + 64] += np.unpackbits(np.array([word]).view(np.uint8), bitorder="little")


def _count_across(_: Any, mask: Any, sets: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        words = context.make_array(mask)(context, builder, args[0])
        total = cgutils.alloca_once_value(builder, _INTS(None))
        with cgutils.for_range(builder, words.nitems) as loop:
            word = _repeated(builder, builder.load(builder.gep(words.data, [loop.index])))
            start = builder.add(args[2], builder.mul(loop.index, loop.index.type(WIDTH)))
            theirs = builder.load(_pointer(context, builder, sets, args[1], start), align=1)
            count = declared(builder, "llvm.ctpop", _INTS, _INTS)
            both = builder.call(count, [builder.and_(word, theirs)])
            builder.store(builder.add(builder.load(total), both), total)
        return builder.sitofp(builder.load(total), _FLOATS)

    return _LANES(mask, sets, types.int64), emit


@compiled_as(_count_across)
def count_across(mask: np.ndarray, sets: np.ndarray, at: int) -> Lanes:
    """Count the bits that `mask` shares with each of `WIDTH` sets, whose 32-bit words alternate."""
    theirs = sets[at : at + WIDTH * len(mask)].reshape(-1, WIDTH)
    return np.bitwise_count(theirs & mask[:, None]).sum(axis=0).astype(np.float32)
