"""Grows a review file into a larger one of distinct reviews, with a vocabulary that keeps growing."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

_RARE, _RESPELT, _TAIL = 30, 0.25, 1.5


def grow(source: Path, target: Path, times: int, seed: int = 0) -> None:
    """The first copy is the source. Each later review joins halves of two with its category and label.

    Some rare words get a suffix from a heavy-tailed law, so that new words keep coming, ever more slowly.
    """
    random = np.random.default_rng(seed)
    table = pq.read_table(source, columns=["text", "label", "category"]).combine_chunks()
    split = pc.split_pattern(table["text"].chunk(0), " ")
    encoded = split.flatten().dictionary_encode()
    starts, tokens = split.offsets.to_numpy(), encoded.indices.to_numpy()
    is_rare = (np.bincount(tokens) <= _RARE) & pc.utf8_is_alpha(encoded.dictionary).to_numpy(
        zero_copy_only=False
    )
    kinds = [table[name].chunk(0).dictionary_encode().indices.to_numpy() for name in ("label", "category")]
    middles = (starts[:-1] + starts[1:]) // 2

    with pq.ParquetWriter(target, table.schema) as writer:
        writer.write_table(table, 10_000)
        for _ in range(times - 1):
            partners = np.empty(len(table), int)
            partners[np.lexsort(kinds)] = np.lexsort([random.random(len(table)), *kinds])
            begins = np.column_stack([starts[:-1], middles[partners]]).ravel()
            lengths = np.column_stack([middles, starts[1:][partners]]).ravel() - begins
            bounds = np.concatenate([[0], np.cumsum(lengths)])
            copy = tokens[np.repeat(begins - bounds[:-1], lengths) + np.arange(bounds[-1])]

            respelt = np.flatnonzero(is_rare[copy] & (random.random(len(copy)) < _RESPELT))
            suffixes = pa.array(random.zipf(_TAIL, len(respelt))).cast(encoded.dictionary.type)
            nothing = pa.scalar("", encoded.dictionary.type)
            invented = pc.binary_join_element_wise(encoded.dictionary.take(copy[respelt]), suffixes, nothing)
            copy[respelt] = len(encoded.dictionary) + np.arange(len(respelt))
            words = pa.concat_arrays([encoded.dictionary, invented]).take(copy)
            texts = pc.binary_join(pa.ListArray.from_arrays(bounds[::2], words), pa.scalar(" ", words.type))
            writer.write_table(table.set_column(0, table.schema.field(0), texts), 10_000)


def with_wide_tree(source: Path, target: Path, fanout: tuple[int, int] = (5, 8), seed: int = 0) -> None:
    """Put two more levels of categories, assigned at random, below each category."""
    table, random = pq.read_table(source), np.random.default_rng(seed)
    parts = zip(
        table["category"].to_pylist(),
        *(random.integers(size, size=len(table)) for size in fanout),
        strict=True,
    )
    paths = pa.array([f"{category} > Shelf {shelf} > Box {box}" for category, shelf, box in parts])
    pq.write_table(
        table.set_column(table.schema.get_field_index("category"), "category", paths), target, 10_000
    )


def with_dates_and_products(source: Path, target: Path, seed: int = 0) -> None:
    """Give each review a day in three years and one of its category's 500 products, at random."""
    table, random = pq.read_table(source), np.random.default_rng(seed)
    days = np.datetime64("2022-01-01") + random.integers(3 * 365, size=len(table))
    categories = table["category"].combine_chunks().dictionary_encode().indices.to_numpy()
    products = 500 * categories + random.integers(500, size=len(table))
    table = table.append_column("date", pa.array(days)).append_column("product_id", pa.array(products))
    pq.write_table(table, target, 10_000)
