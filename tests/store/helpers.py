import numpy as np
import sqlalchemy as sa

from connote.store import Store
from connote.store.manifest import assemble
from connote.tables import Tables
from connote.taxonomy import Taxonomy


def small_tables(arrays=None, megabytes=0):
    """Enough for the store, which does not look inside the arrays."""
    noise = np.random.default_rng(0).integers(0, 256, megabytes << 20, np.uint8)
    reviews = {("Home", "Kitchen"): 50, ("Home", "Garden"): 50, ("Home", "Tiny"): 1, ("100% 书\0'",): 60}
    return Tables(
        method="joint",
        settings={"dim": 3, "subsample": 1e-5},
        metrics={"sentiment": {"accuracy": 0.9}},
        taxonomy=Taxonomy.build(reviews, min_reviews=10),
        words=["the", "null", "007", "naïve", "好", "o'clock"],
        counts=np.array([2**40, 9, 8, 7, 6, 5]),
        p_common=np.array([1, 0.1, 1 / 3, 0, 1e-30, 0.5], np.float32),
        arrays={"noise": noise, "root": np.ones((6, 3), np.float32)} if arrays is None else arrays,
    )


def read_back(store, model=None):
    """A version's tables, straight from the database and under its checksums."""
    with store.read(store.find(model)) as contents:
        listed = contents.manifest["arrays"]
        arrays = {
            name: np.frombuffer(b"".join(contents.chunks(place)), dtype).reshape(shape)
            for place, (name, dtype, shape) in enumerate(
                zip(listed["name"], listed["dtype"], listed["shape"], strict=True)
            )
        }
        return assemble(contents.manifest, arrays)


def sql(url, statement, **values):
    engine = Store(url).database.engine
    with engine.begin() as connection:
        result = connection.execute(sa.text(statement), values)
        rows = result.all() if result.returns_rows else None
    engine.dispose()
    return rows


def damage(url, version):
    sql(
        url,
        "UPDATE chunks SET data = :data WHERE array_place = 1 "
        "AND version_id IN (SELECT id FROM versions WHERE version = :version)",
        data=b"rot",
        version=version,
    )
