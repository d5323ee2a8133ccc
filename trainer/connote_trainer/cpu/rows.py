"""A table row as one value inside numba kernels, so that they read like their equations.

A `Row` is a run of 64-byte LLVM vectors, which live in SIMD registers. Its width is a constant
taken from the table's dtype (see `as_rows`), so each width compiles once and is then cached.
A table may also be a pair of such arrays, of which the second stands in for the first's leading rows.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from connote.arrays import Array
from connote.jit import inline
from connote_trainer.fit.plan import SCORE_LIMIT

_PIECE, _BYTES, _INT = ir.VectorType(ir.FloatType(), 16), 64, ir.IntType(32)
_FAST = ("reassoc", "contract", "nsz")


def as_rows(table: Array) -> Array:
    """View a table from `aligned_rows` as an array of whole rows."""
    return table.view(np.dtype([("row", np.float32, table.shape[1:])]))[:, 0]


class Row(types.Type):
    def __init__(self, pieces: int) -> None:
        self.llvm = ir.ArrayType(_PIECE, pieces)
        super().__init__(f"Row({pieces})")


@register_model(Row)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, row: Row) -> None:
        super().__init__(manager, row, row.llvm)


def _row_of(table: Any) -> Row:
    return Row((table[0] if isinstance(table, types.BaseTuple) else table).dtype.size // _BYTES)


def _addresses(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """The address of each piece of `table[index]`, which are the first two arguments."""
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return _pieces_at(context, builder, signature.args[0], arguments[0], index)


def _pieces_at(context: Any, builder: Any, table: Any, value: Any, index: Any) -> list[Any]:
    if isinstance(table, types.BaseTuple):
        shared, own = (
            context.make_array(table[0])(context, builder, each)
            for each in cgutils.unpack_tuple(builder, value)
        )
        data = builder.select(builder.icmp_signed("<", index, own.nitems), own.data, shared.data)
    else:
        data = context.make_array(table)(context, builder, value).data
    first = builder.bitcast(builder.gep(data, [index]), _PIECE.as_pointer())
    return [builder.gep(first, [_INT(piece)]) for piece in range(_row_of(table).llvm.count)]


def _lanes(builder: Any, piece: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(piece, piece, ir.Constant(ir.VectorType(_INT, len(lanes)), list(lanes)))


@intrinsic
def load(_: Any, table: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pieces = [builder.load(at, align=4) for at in _addresses(context, builder, signature, arguments)]
        return cgutils.pack_array(builder, pieces)

    return _row_of(table)(table, index), build


@intrinsic
def store(_: Any, table: Any, index: Any, row: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        for piece, at in enumerate(_addresses(context, builder, signature, arguments)):
            builder.store(builder.extract_value(arguments[2], piece), at, align=4)

    return types.none(table, index, row), build


@intrinsic
def prefetch(_: Any, table: Any, index: Any) -> Any:
    """Start fetching a row that is about to be used."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for at in _addresses(context, builder, signature, arguments):
            builder.call(hint, [builder.bitcast(at, cgutils.voidptr_t), _INT(0), _INT(3), _INT(1)])

    return types.none(table, index), build


@intrinsic
def zero(_: Any, table: Any) -> Any:
    row = _row_of(table)
    return row(table), lambda *_: ir.Constant(row.llvm, None)


@intrinsic
def dot(_: Any, left: Any, right: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, rows: Any) -> Any:
        pairs = zip(*(cgutils.unpack_tuple(builder, row) for row in rows), strict=True)
        total, *products = (builder.fmul(*pair, flags=_FAST) for pair in pairs)
        for product in products:
            total = builder.fadd(total, product, flags=_FAST)
        for half in (8, 4, 2, 1):
            halves = _lanes(builder, total, range(half)), _lanes(builder, total, range(half, 2 * half))
            total = builder.fadd(*halves, flags=_FAST)
        return builder.extract_element(total, _INT(0))

    return types.float32(left, right), build


def _pieces(context: Any, builder: Any, value: Any, kind: Any, count: int) -> list[Any]:
    """A number stands for a row full of it."""
    if isinstance(kind, Row):
        return cgutils.unpack_tuple(builder, value)
    number = context.cast(builder, value, kind, types.float32)
    return [
        _lanes(builder, builder.insert_element(_PIECE(None), number, _INT(0)), [0] * _PIECE.count)
    ] * count


@intrinsic
def add_combination(_: Any, table: Any, index: Any, scale: Any, source: Any, terms: Any, count: Any) -> Any:
    """`table[index] += scale * Σ weights[n] * source[rows[n]]` for `n < count`. `terms` is `(rows, weights)`.

    A slice of the sum stays in registers through all its terms, which a whole row may not fit in.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        rows, weights = (
            context.make_array(kind)(context, builder, value).data
            for kind, value in zip(terms, cgutils.unpack_tuple(builder, arguments[4]), strict=True)
        )
        targets = _addresses(context, builder, signature, arguments)
        (factor,) = _pieces(context, builder, arguments[2], scale, 1)
        # AVX2 has registers for 7 pieces beside a weight, and AVX-512 for four times as many.
        at_once = 28 if "+avx512f" in context.codegen().magic_tuple()[2] else 7
        for part in np.array_split(range(len(targets)), -(-len(targets) // at_once)):
            sums = {piece: cgutils.alloca_once_value(builder, _PIECE(None)) for piece in part}
            with cgutils.for_range(builder, context.cast(builder, arguments[5], count, types.intp)) as loop:
                row, weight = (builder.load(builder.gep(each, [loop.index])) for each in (rows, weights))
                (weight,) = _pieces(context, builder, weight, terms[1].dtype, 1)
                row = context.cast(builder, row, terms[0].dtype, types.intp)
                sources = _pieces_at(context, builder, source, arguments[3], row)
                for piece, total in sums.items():
                    _add_product(builder, total, weight, sources[piece])
            for piece, total in sums.items():
                _add_product(builder, targets[piece], factor, total)

    return types.none(table, index, scale, source, terms, count), build


def _add_product(builder: Any, target: Any, factor: Any, source: Any) -> None:
    product = builder.fmul(factor, builder.load(source, align=4), flags=_FAST)
    builder.store(builder.fadd(builder.load(target, align=4), product, flags=_FAST), target, align=4)


def _define(python_operator: Callable[[Any, Any], Any], instruction: str) -> None:
    @type_callable(python_operator)
    def typed(_: Any) -> Any:
        return lambda left, right: right if isinstance(right, Row) else None

    @lower_builtin(python_operator, Row, Row)
    @lower_builtin(python_operator, types.Float, Row)
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        count = signature.return_type.llvm.count
        left, right = (
            _pieces(context, builder, *side, count) for side in zip(values, signature.args, strict=True)
        )
        apply = getattr(builder, instruction)
        return cgutils.pack_array(
            builder, [apply(*pair, flags=_FAST) for pair in zip(left, right, strict=True)]
        )


for _operators, _instruction in (
    ((operator.add, operator.iadd), "fadd"),
    ((operator.sub, operator.isub), "fsub"),
    ((operator.mul,), "fmul"),
):
    for _operator in _operators:
        _define(_operator, _instruction)


@inline
def add_scaled(table: Array, index: int, scale: Any, row: Any) -> None:
    store(table, index, load(table, index) + scale * row)


@inline
def sigmoid(score: Any) -> Any:
    """Through Lambert's continued fraction for tanh, which vectorises. The error is under 1e-5."""
    f = np.float32
    x = f(0.5) * min(max(score, f(-SCORE_LIMIT)), f(SCORE_LIMIT))
    square = x * x
    above = f(135135) + square * (f(17325) + square * (f(378) + square))
    below = f(135135) + square * (f(62370) + square * (f(3150) + square * f(28)))
    return f(0.5) + f(0.5) * x * above / below
