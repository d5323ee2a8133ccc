import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connote.text import CONTINUED, WORD, Lexicon, scan, terms_of
from connote_trainer.pipeline import prepare
from connote_trainer.recipe import Recipe
from tests.corpus.helpers import corpus_of, words_of


def pieces(text):
    units = scan([text])
    return [text[begin:end] for begin, end in zip(units.begins, units.ends, strict=True)]


def keys(text):
    return scan([text]).keys.tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It's 3.5 in, not 1,000.", ["It's", "3.5", "in", ",", "not", "1,000", "."]),
        ("'quoted' dogs' end.Start", ["quoted", "dogs", "end", ".", "Start"]),
        ("good<br />bad<BR>ugly<p class='x'>", ["good", "bad", "ugly"]),
        ("I <3 it > all", ["I", "<", "3", "it", ">", "all"]),
        ("a <b and c> d", ["a", "<", "b", "and", "c", ">", "d"]),
        ("cheap&not good", ["cheap", "&", "not", "good"]),
        ("caf&eacute; ok", ["caf&eacute;", "ok"]),
        ("很好ok👍", ["很", "好", "ok", "👍"]),
        ("हिन्दी में", ["हिन्दी", "में"]),
        ("", []),
    ],
)
def test_units_and_their_offsets(text, expected):
    assert pieces(text) == expected


@pytest.mark.parametrize(
    "spellings",
    [
        ["doesn't", "doesn’t", "DOESNT", "doesn&#39;t", "doesn&amp;#39;t", "doesn´t"],
        ["café", "CAFÉ", "cafe\u0301", "caf&eacute;"],
        ["straße", "STRASSE"],
        ["usb", "ＵＳＢ", "u\u00adsb"],
        ["usb-c", "USB‑C"],
        ["한국어", unicodedata.normalize("NFD", "한국어")],
    ],
)
def test_spellings_of_one_word_share_a_key(spellings):
    assert all(keys(spelling) == keys(spellings[0]) for spelling in spellings)


@pytest.mark.parametrize(
    ("one", "other"), [("we'll", "well"), ("it's", "its"), ("año", "ano"), ("3.5", "35")]
)
def test_different_words_have_different_keys(one, other):
    assert keys(one) != keys(other)


def test_keys_never_change():
    """Stored models hold them."""
    assert keys("Sharp 好!") == [1959562054469352362, 17317039443031003224, 12972853770966891062]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.text(st.one_of(st.characters(), st.sampled_from("n't-.1 <br>&amp;好\ud800"))), max_size=4))
def test_a_batch_scans_as_its_texts_do_alone(texts):
    units = scan(texts)
    for number, text in enumerate(texts):
        span = slice(*units.starts[number : number + 2])
        alone = scan([text])
        assert np.array_equal(units.keys[span], alone.keys)
        assert np.array_equal(units.flags[span], alone.flags)
        assert ((alone.begins < alone.ends) & (alone.ends <= len(text))).all()


def test_a_word_is_shown_in_its_commonest_spelling(tmp_path):
    corpus = corpus_of(
        ["Doesn’t fit", "doesn't work", "doesnt last", "front door", "front wall", "fron't"],
        tmp_path,
        min_count=1,
    )
    assert {"doesn't", "front"} <= set(corpus.words)
    assert not {"doesnt", "fron't"} & set(corpus.words)


def test_a_frequent_compound_is_one_word_and_a_rare_one_is_its_parts(tmp_path):
    texts = ["usb-c port", "USB-C cable", "a port", "a cable", "cable-port"]
    corpus = corpus_of(texts, tmp_path, min_count=2)
    found = sorted(words_of(corpus, review) for review in range(len(corpus)))
    assert found == [["a", "cable"], ["a", "port"], ["cable", "port"], ["usb-c", "cable"], ["usb-c", "port"]]


def test_unspaced_text_is_cut_into_words(tmp_path):
    corpus = corpus_of(
        ["酒店的服务很好", "手机的质量不错", "服务不错，酒店干净", "ホテルのサービス"], tmp_path, min_count=1
    )
    assert {"酒店", "服务", "质量", "不错", "ホテル"} <= set(corpus.words)


def test_stems_and_stop_words_are_settled_in_the_lexicon(tmp_path):
    corpus = corpus_of(
        ["the cutting knives", "cutting and cuts"], tmp_path, stem=True, stop_words=True, min_count=1
    )
    lexicon = Lexicon.read(corpus.arrays)
    assert corpus.words[lexicon.word("Cuts")] == "cutting"
    assert lexicon.word("the") is None


@pytest.mark.parametrize("file", ["chinese.csv.gz", "clothing.csv.gz"])
def test_every_word_of_a_real_corpus_finds_itself(file, shared, tmp_path):
    corpus = prepare(shared / "data" / file, Recipe(), tmp_path / "corpus")
    units = scan(corpus.words)
    terms = terms_of(corpus.arrays, units)
    assert terms[units.starts[:-1]].tolist() == list(range(len(corpus.words)))
    assert (terms != CONTINUED).sum() == len(corpus.words)


def test_marks_are_not_words():
    assert (scan(["Wow! 👍"]).flags & WORD).tolist() == [1, 0, 0]
