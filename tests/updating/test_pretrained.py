"""Drawing on vectors that were learnt from other text."""

import gzip
import zipfile

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

from connote.errors import InputError
from connote.tables import unit_length
from connote_trainer.pretrained.files import VectorFile
from tests.updating.conftest import cosines, near, train

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
WORDS = ["Apple", "apple", "Paris", "cast_iron", "battery", "life", "café", "10"]


@pytest.fixture(scope="module")
def keyed():
    vectors = KeyedVectors(12)
    vectors.add_vectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 12)))
    return vectors


@pytest.fixture(scope="module")
def twins(earlier, tmp_path_factory):
    """Random vectors for most of the sample's words, in which two unrelated ones are the same."""
    words = [word for word in earlier.tables.words if " " not in word and word != "duvet"]
    vectors = KeyedVectors(48)
    vectors.add_vectors(words, np.random.default_rng(0).normal(size=(len(words), 48)))
    vectors["whetstone"] = vectors["paperback"]
    file = tmp_path_factory.mktemp("vectors") / "twins.txt"
    vectors.save_word2vec_format(file)
    return file


def _windows(text):
    return b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n")


@pytest.mark.parametrize(
    ("options", "saved"),
    [
        ({}, bytes),
        ({}, gzip.compress),
        ({}, _windows),
        ({}, lambda text: text.replace(b"\n", b" \n")),  # As fastText writes it.
        ({"binary": True}, bytes),
        ({"binary": True}, gzip.compress),
        ({"write_header": False}, bytes),
        ({"write_header": False}, _windows),
        ({"write_header": False}, lambda text: text + b"life of pi" + b" 0.5" * 12 + b"\n"),
    ],
)
def test_each_layout_gives_the_same_rows(keyed, tmp_path, options, saved):
    file = tmp_path / "vectors"
    keyed.save_word2vec_format(file, **options)
    file.write_bytes(saved(file.read_bytes()))
    rows = VectorFile(file).rows(["apple", "paris", "cast-iron", "café", "battery life", "long life", "pear"])
    mean = keyed.get_mean_vector(["battery", "life"])
    expected = [*unit_length(keyed[["apple", "Paris", "cast_iron", "café"]]), mean, 0 * mean, 0 * mean]
    np.testing.assert_allclose(rows, expected, atol=1e-5)


def test_the_served_vectors_draw_on_a_file(rows, twins):
    few = rows[::12]
    alone, helped = train(few, dim=32), train(few, dim=32, pretrained=twins)
    assert "paperback" not in near(alone, "whetstone")
    assert "paperback" in near(helped, "whetstone")
    assert len(set(near(alone, "duvet")) & set(near(helped, "duvet"))) >= 4, "a word that the file lacks"
    assert helped.tables.settings["pretrained"] == "twins.txt"

    for again in ({}, {"pretrained": twins}):
        updated = train(few + rows[1::96], start_from=helped, **again)
        assert cosines(helped, updated, [row["text"] for row in few]).mean() > 0.97
        assert "paperback" in near(updated, "whetstone")
    assert "paperback" in near(train(few, start_from=alone, pretrained=twins), "whetstone")


def test_a_fasttext_model_is_a_source(rows, tmp_path):
    sentences = [row["text"].lower().split() for row in rows[:200]]
    save_facebook_model(FastText(sentences, vector_size=8, bucket=500, epochs=1), str(tmp_path / "ft.bin"))
    model = train(rows[:200], dim=16, epochs=2, pretrained=tmp_path / "ft.bin")
    assert model.tables.settings["pretrained"] == "ft.bin"
    assert not np.allclose(model.embed("blade")[0], train(rows[:200], dim=16, epochs=2).embed("blade")[0])


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"text,rating\nGood knife and sharp,5\n",
        b"3 4\nword 1 2 3\n",
        b"a 1 nan\n",
        b"9 4\nword \0\1",
        b"\x1f\x8bno",
    ],
)
def test_a_file_that_holds_no_vectors_is_refused_before_any_reading(tmp_path, content):
    (tmp_path / "vectors.txt").write_bytes(content)
    with pytest.raises(InputError, match=r"cannot read .*vectors\.txt as word2vec"):
        train([], pretrained=tmp_path / "vectors.txt")


def test_other_unusable_sources_are_refused(rows, twins, tmp_path):
    with zipfile.ZipFile(tmp_path / "glove.zip", "w") as archive:
        archive.write(twins)
    (tmp_path / "other.txt").write_text("une 1 2\ndeux 2 1\n")
    for source, options, message in (
        ("glove.6B.100d.txt", {}, "no file or folder"),
        (tmp_path / "glove.zip", {}, "Unpack it"),
        (twins, {"method": "dse"}, "not part of dse"),
        (tmp_path / "other.txt", {}, "knows only 0%"),
    ):
        with pytest.raises(InputError, match=message):
            train(rows[:100], pretrained=source, epochs=1, **options)


@pytest.mark.drill
def test_a_sentence_transformer_knows_what_few_reviews_cannot_show(rows, tmp_path):
    pytest.importorskip("sentence_transformers")
    pairs = [("novel", "book"), ("film", "movie"), ("bed", "mattress")]
    alone, helped = train(rows[::24]), train(rows[::24], pretrained=MINILM)
    found = [sum(other in near(model, word, k=5) for word, other in pairs) for model in (alone, helped)]
    assert found[0] < found[1] == len(pairs)
    with pytest.raises(InputError, match="as a sentence-transformers model"):
        train(rows[:100], pretrained=tmp_path)
