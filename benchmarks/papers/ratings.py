"""Poddar's Table 3: predicting stars from the user, the item and a GRU over frozen word vectors."""

import copy
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import joblib
import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from benchmarks.common import SHARED, print_table
from benchmarks.papers.fitting import Lab, spread
from benchmarks.papers.likelihood import DEPTHS
from connote.arrays import Array
from connote.methods import vectors_of
from connote.tables import Tables
from connote_trainer.evaluation.reviews import known_words
from connote_trainer.reading import ReadOptions, read_verbatim
from connote_trainer.settings import CorpusSettings, FitSettings

PAPER = {
    "No text": (0.746, 1.09),
    "EFE": (0.573, 0.874),
    "s-EFE": (0.565, 0.878),
    "Hierarchical": (0.526, 0.843),
    "Skip-gram": (0.554, 0.854),
    "CBOW": (0.556, 0.847),
}
_NATIVE = SHARED / "data/native"
DATA = {
    "Clothing": (SHARED / "data/clothing.csv.gz", ReadOptions(), 3),
    "Magazines": (
        _NATIVE / "Magazine_Subscriptions_5.json.gz",
        ReadOptions(catalog=_NATIVE / "meta_Magazine_Subscriptions.json.gz"),
        10,
    ),
}
"""The file, how to read it, and the rating model's epochs."""
_COLUMNS = {
    "Rating": "stars",
    "overall": "stars",
    "Clothing ID": "item",
    "asin": "item",
    "reviewerID": "user",
}
_WORDS, _HIDDEN, _ID_SIZE, _BATCH = 48, 32, 8, 128


def read(name: str) -> pd.DataFrame:
    """Clothing names no reviewers, so all of its reviews have one user."""
    file, options, _ = DATA[name]
    reviews = pd.concat(
        pd.DataFrame(part.rows).rename(columns=_COLUMNS).reindex(columns=["stars", "item", "user"])
        .assign(text=part.texts, path=part.paths)
        for part in read_verbatim(file, options)
    )  # fmt: skip
    reviews = reviews[reviews.text.str.strip() != ""].drop_duplicates("text")
    return reviews.assign(stars=reviews.stars.astype(float))


class RatingModel(nn.Module):
    def __init__(self, vectors: Array | None, users: int, items: int, mean: float) -> None:
        super().__init__()
        self.users, self.items, self.mean = nn.Embedding(users, _ID_SIZE), nn.Embedding(items, _ID_SIZE), mean
        for ids in (self.users, self.items):
            nn.init.normal_(ids.weight, std=0.01)
        self.words = None if vectors is None else torch.from_numpy(vectors)
        self.gru = None if vectors is None else nn.GRU(vectors.shape[1], _HIDDEN, num_layers=2)
        width = 2 * _ID_SIZE + (0 if vectors is None else _HIDDEN)
        self.head = nn.Sequential(nn.Linear(width, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, 1))

    def forward(self, users: Tensor, items: Tensor, words: Tensor) -> Tensor:
        parts = [self.users(users), self.items(items)]
        if self.gru is not None:
            parts.append(self.gru(self.words[words.T])[1][-1])
        return self.mean + self.head(torch.cat(parts, dim=1))[:, 0]


def rating_errors(
    reviews: pd.DataFrame, vectors: Array | None, words: Array, epochs: int, seed: int
) -> tuple[float, float]:
    """Train on the first 80%, take the best epoch on the next 10%, and return the rest's MAE and RMSE."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    users, items = (pd.factorize(reviews[name], use_na_sentinel=False)[0] for name in ("user", "item"))
    inputs = [torch.tensor(values) for values in (users, items, words)]
    stars = torch.tensor(reviews.stars.to_numpy(np.float32))
    train, validation, test = map(torch.from_numpy, split(len(reviews)))
    model = RatingModel(vectors, users.max() + 1, items.max() + 1, stars[train].mean().item())
    optimiser = torch.optim.Adam(model.parameters(), lr=5e-3)

    def misses(rows: Tensor) -> Tensor:
        return model(*(values[rows] for values in inputs)) - stars[rows]

    states = []
    for _ in range(epochs):
        for batch in train[torch.randperm(len(train))].split(_BATCH):
            optimiser.zero_grad()
            misses(batch).square().mean().backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
        with torch.no_grad():
            states.append((misses(validation).square().mean().item(), copy.deepcopy(model.state_dict())))
    model.load_state_dict(min(states, key=lambda state: state[0])[1])
    with torch.no_grad():
        errors = misses(test)
    return errors.abs().mean().item(), errors.square().mean().sqrt().item()


def split(reviews: int) -> list[Array]:
    return np.split(np.arange(reviews), [reviews * 8 // 10, reviews * 9 // 10])


def _inputs(tables: Tables, by_node: list[Array], reviews: pd.DataFrame) -> tuple[Array, Array]:
    """Return a table of vectors whose last row is padding, and each review's first words as rows of it."""
    tokens, starts = known_words(tables, reviews.text.tolist())
    # Every method's vectors are centred and brought to one scale, so that one learning rate suits them all.
    table = np.concatenate(by_node) - by_node[0][tokens].mean(axis=0)
    table /= np.sqrt(np.square(table[tokens]).mean()) * 2
    rows = np.full((len(reviews), _WORDS), -1)
    for review, path in enumerate(reviews.path):
        while path not in tables.taxonomy.nodes:
            path = path[:-1]
        words = tokens[starts[review] : starts[review + 1]][:_WORDS]
        rows[review, _WORDS - len(words) :] = tables.taxonomy.nodes[path] * len(tables.words) + words
    return np.pad(table, ((0, 1), (0, 0))), rows


def _texts(lab: Lab, reviews: pd.DataFrame, seed: int) -> Iterator[tuple[str, Array | None, Array]]:
    """Each method's inputs, with vectors from the training reviews alone."""
    yield "No text", None, np.zeros((len(reviews), 0), int)
    training = reviews.iloc[split(len(reviews))[0]]
    file = pd.DataFrame({"text": training.text, "category": training.path.map(" > ".join)})
    for name, depth in DEPTHS.items():
        tables = lab.fit(
            lab.whole_corpus(file, CorpusSettings(max_depth=depth)), FitSettings("hierarchical", seed=seed)
        )
        vectors, words = vectors_of(tables), np.arange(len(tables.words))
        yield (
            name,
            *_inputs(tables, [vectors.at(node, words) for node in range(len(tables.taxonomy))], reviews),
        )
    corpus = lab.whole_corpus(file, CorpusSettings(max_depth=2))
    shared = {"vector_size": 100, "window": 4, "negative": 10, "seed": seed}
    shared |= {"sample": tables.settings["subsample"], "epochs": tables.settings["epochs"] // 2}
    for name, skip_gram in (("Skip-gram", 1), ("CBOW", 0)):
        vectors = lab.word2vec(corpus, sg=skip_gram, **shared)
        yield name, *_inputs(tables, [vectors] * len(tables.taxonomy), reviews)


def table_3(lab: Lab) -> None:
    errors = defaultdict(list)
    for data, (*_, epochs) in DATA.items():
        every = read(data)
        for seed in lab.seeds:
            reviews = every.sample(frac=1, random_state=seed)
            for name, vectors, words in _texts(lab, reviews, seed):
                key = data, epochs, seed, joblib.hash((vectors, words))
                work = partial(rating_errors, reviews, vectors, words, epochs, seed)
                errors[name, data].append(lab.remember(key, work))
    print("Poddar's Table 3: the error of predicted stars\n")
    print_table(
        ["Vectors", *(f"{data} {error}" for data in (*DATA, "Paper") for error in ("MAE", "RMSE"))],
        (
            [name, *(spread(runs) for data in DATA for runs in zip(*errors[name, data], strict=True)), *paper]
            for name, paper in PAPER.items()
        ),
    )
