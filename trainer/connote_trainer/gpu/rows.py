"""Reading and adding to tiles of table rows inside Triton kernels."""

from typing import TypeAlias

import triton
import triton.language as tl

from connote_trainer.fit import plan, state

Tile: TypeAlias = tl.tensor
"""Any value inside a kernel: a pointer, a number, or a block of either."""

BLOCK, _LIMIT = tl.constexpr(plan.BLOCK), tl.constexpr(plan.SCORE_LIMIT)
_FIRST, _BEGIN, _END, _NODE, _LABEL = map(
    tl.constexpr, (state.FIRST, state.BEGIN, state.END, state.NODE, state.LABEL)
)


def tile(size: int) -> int:
    """Tiles have sides that are powers of two, and the matrix units need 16."""
    return max(16, triton.next_power_of_2(size))


@triton.jit
def own_blocks(count: Tile) -> tuple[Tile, Tile]:
    """Each program takes a run of blocks, so that the blocks of one review follow each other."""
    each = tl.cdiv(count, tl.num_programs(0))
    return tl.program_id(0) * each, tl.minimum((tl.program_id(0) + 1) * each, count)


@triton.jit
def read_block(blocks: Tile, block: Tile) -> tuple[Tile, ...]:
    at = blocks + 5 * block
    return (
        tl.load(at + _FIRST),
        tl.load(at + _BEGIN),
        tl.load(at + _END),
        tl.load(at + _NODE),
        tl.load(at + _LABEL),
    )


@triton.jit
def _cells(table: Tile, rows: Tile, columns: Tile, WIDTH: tl.constexpr) -> tuple[Tile, Tile]:
    columns = columns[None, :]
    return table + rows.to(tl.int64)[:, None] * WIDTH + columns, (rows >= 0)[:, None] & (columns < WIDTH)


@triton.jit
def load_columns(table: Tile, rows: Tile, columns: Tile, WIDTH: tl.constexpr) -> Tile:
    """Row -1 reads as zeros. The load skips the first-level cache, which never sees others' updates."""
    cells, mask = _cells(table, rows, columns, WIDTH)
    return tl.load(cells, mask, 0.0, cache_modifier=".cg")


@triton.jit
def add_columns(table: Tile, rows: Tile, columns: Tile, change: Tile, WIDTH: tl.constexpr) -> None:
    cells, mask = _cells(table, rows, columns, WIDTH)
    tl.atomic_add(cells, change, mask, sem="relaxed")


@triton.jit
def load_rows(table: Tile, rows: Tile, WIDTH: tl.constexpr) -> Tile:
    return load_columns(table, rows, tl.arange(0, triton.next_power_of_2(WIDTH)), WIDTH)


@triton.jit
def add_rows(table: Tile, rows: Tile, change: Tile, WIDTH: tl.constexpr) -> None:
    add_columns(table, rows, tl.arange(0, triton.next_power_of_2(WIDTH)), change, WIDTH)


@triton.jit
def sigmoid(scores: Tile) -> Tile:
    return tl.sigmoid(tl.minimum(tl.maximum(scores, -_LIMIT), _LIMIT))


@triton.jit
def load_paces(paces: Tile, words: Tile) -> Tile:
    return tl.load(paces + words, words >= 0, 0.0)[:, None]
