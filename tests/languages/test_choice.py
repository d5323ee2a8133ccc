# ruff: noqa: E501
from collections import Counter

import numpy as np
import pytest
import Stemmer

from connote.languages import NO_PROFILE, choose_profile, profile_of, profiles
from connote.text import scan
from connote.text.characters import spelling
from connote_trainer.pipeline import prepare
from connote_trainer.recipe import Recipe
from connote_trainer.settings import CorpusSettings

REVIEWS = {
    "en": "The lid is too loose and it leaks, but I use it a lot. Fast shipping. It was a gift for my son.",
    "es": "La tapa no cierra y se sale el agua, pero lo uso a diario. Es un regalo para mi hijo, de los de antes.",
    "pt": "A tampa não fecha e a água vaza, mas uso todos os dias. Chegou no prazo e é um presente para o filho.",
    "fr": "Le couvercle ne ferme pas et il fuit, mais je le garde. C'est un cadeau pour mon fils et la famille.",
    "it": "Il coperchio non si chiude e perde, ma lo uso ogni giorno. È un regalo per la famiglia di mio figlio.",
    "de": "Der Deckel ist zu locker und die Kanne tropft, aber ich mag sie. Es war ein Geschenk für den Sohn.",
    "nl": "Het deksel zit los en de kan lekt, maar ik vind hem mooi. Het is een cadeau van mij op zijn feest.",
    "sv": "Locket är löst och kannan läcker, men jag har den på bordet. Det är en present för att han är snäll.",
    "da": "Låget er løst og kanden lækker, men jeg har den på bordet. Det er en gave af mig til at tage ud.",
    "no": "Lokket er løst og kannen lekker, men jeg har den på bordet. Det er en gave av meg til å ta med ut.",
    "pl": "Pokrywka się nie domyka i woda kapie na stół, ale to prezent dla syna, a on lubi pić z tego w domu.",
    "ru": "Крышка не закрывается и вода течёт на стол, но я пользуюсь. Это подарок для сына, и он в восторге.",
    "zh": "盖子不太紧，水会漏出来，但是我还是很喜欢。这是给儿子的礼物，他也觉得不错了。",
    "ja": "ふたが少しゆるくて水がもれますが、毎日使っています。息子へのプレゼントでした。",
}
WITHOUT_A_PROFILE = {
    "Catalan": "La tapa no tanca bé i hi ha un forat, però és un regal per al meu fill i ho fa amb els amics.",
    "Czech": "Víko se nedá zavřít a voda teče na stůl, ale je to dar pro syna a ten si ho už dal k sobě, má ho rád.",
    "Finnish": "Kansi on löysä ja se vuotaa, mutta ei se haittaa, kun se oli lahja ja nyt on jo kesä.",
    "Turkish": "Kapak çok gevşek ve su akıyor ama bu bir hediye, oğlum da her gün ile kullanıyor, en iyi ürün.",
    "Korean": "뚜껑이 너무 헐거워서 물이 새요. 그래도 매일 잘 쓰고 있어요.",
}


def chosen(text):
    units = scan([text])
    counts = Counter(spelling(text[begin:end]) for begin, end in zip(units.begins, units.ends, strict=True))
    return choose_profile(list(counts), np.array(list(counts.values())))


@pytest.mark.parametrize("code", profiles())
def test_each_language_is_told_from_the_others(code):
    assert chosen(REVIEWS[code]).code == code


@pytest.mark.parametrize("name", WITHOUT_A_PROFILE)
def test_a_language_without_a_profile_gets_no_other_s(name):
    assert chosen(WITHOUT_A_PROFILE[name]) is NO_PROFILE


def test_a_model_without_a_language_has_no_rules():
    assert profile_of(None) is NO_PROFILE
    assert not NO_PROFILE.grammar


@pytest.mark.parametrize("profile", profiles().values(), ids=list(profiles()))
def test_a_profile_is_spelt_as_the_scanner_spells(profile):
    lists = [words for words in vars(profile).values() if isinstance(words, frozenset)]
    assert all(spelling(word) == word for words in lists for word in words)
    assert not profile.praise & profile.blame
    assert profile.stemmer in (None, *Stemmer.algorithms())


def test_stems_and_stop_words_are_the_corpus_s_own(tmp_path):
    rows = [{"text": f"Las tapas y la tapa de los vasos cierran bien, {n} veces"} for n in range(20)]
    corpus = prepare(rows, Recipe(corpus=CorpusSettings(stem=True, stop_words=True)), tmp_path / "corpus")
    assert corpus.language.name == "Spanish"
    assert len({"tapa", "tapas"} & set(corpus.words)) == 1
    assert not {"las", "de", "y"} & set(corpus.words)
