"""Training from an earlier model."""

import json
import lzma
import re
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import connote
from benchmarks.serving.harness import free_port
from connote.errors import ConnoteError, InputError
from connote.parts import Parts
from connote.tables import Embeddings, unit_length
from connote_trainer.fit.checkpoint import Checkpoint
from connote_trainer.fit.loop import Run, fit
from connote_trainer.methods import choose_plan
from connote_trainer.pipeline import prepare
from connote_trainer.recipe import Recipe
from connote_trainer.settings import FitSettings
from tests.fit.test_processes import TORCHRUN
from tests.store.freeze import RELEASES
from tests.updating.conftest import cosines, near, train

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def of(rows, category):
    return [row for row in rows if category in row["category"]]


def texts_of(rows):
    return [row["text"] for row in rows]


def vector(model, word, domain=None):
    return unit_length(model.vectors(word, domain)["results"][0]["vector"])


def polarity(model, word, domain=None):
    tables = model.tables
    return Parts(tables).figures.polarity(
        tables.taxonomy.resolve(domain), np.array([tables.words.index(word)])
    )[0]


@pytest.fixture(scope="module")
def grown(rows, earlier):
    return train(rows, start_from=earlier)


@pytest.fixture(scope="module")
def small(rows, earlier):
    """A few reviews of one domain, with no labels."""
    unlabelled = [{"text": row["text"], "category": row["category"]} for row in of(rows, "Bedding")[::9]]
    return train(unlabelled, start_from=earlier)


@pytest.mark.parametrize("domain", [None, "Knives"])
def test_texts_keep_their_vectors_as_the_corpus_grows(rows, earlier, grown, domain):
    assert cosines(earlier, grown, texts_of(of(rows, "Knives")), domain).mean() > 0.97


def test_a_new_category_and_its_words_are_learnt(earlier, grown):
    assert "film" not in earlier.tables.words
    assert {"movie", "thriller"} & set(near(grown, "film", "Films", 5))
    rows = Embeddings.read(grown.tables.arrays)
    films, novels = (
        rows.offset[rows.span(grown.tables.taxonomy.resolve(name))] for name in ("Films", "Novels")
    )
    assert np.abs(films).mean() > 0.7 * np.abs(novels).mean(), "it gets as many passes as the others had"


def test_an_update_takes_fewer_passes_unless_told_otherwise(rows, earlier):
    again = [row for row in rows if "Films" not in row["category"]]
    assert train(again, start_from=earlier).tables.settings["epochs"] <= earlier.tables.settings["epochs"] / 3
    assert train(again[:50], start_from=earlier, epochs=7).tables.settings["epochs"] == 7


def test_the_version_records_its_base(earlier, grown):
    assert grown.tables.settings["base"] == {"model": earlier.name, "fingerprint": earlier.fingerprint}
    assert grown.tables.settings["dim"] == 32
    assert "base" not in earlier.tables.settings


def test_what_the_reviews_never_mention_is_carried_over(earlier, small):
    assert set(earlier.tables.words) <= set(small.tables.words)
    for word, domain in (("blade", None), ("sharp", "Knives"), ("sharp", "Cameras"), ("memory", "Laptops")):
        assert vector(small, word, domain) @ vector(earlier, word, domain) > 0.99
        assert len(set(near(small, word, domain)) & set(near(earlier, word, domain))) >= 5


def test_a_carried_word_is_shown_at_the_root(small):
    unused = small.tables.words[small.tables.counts.argmin()]
    (root,) = small.word(unused)["domains"]
    assert (root["count"], len(root["neighbors"])) == (0, 5)


def test_polarity_is_carried_over_without_labels(earlier, small):
    for word, domain in (("excellent", None), ("lightweight", "Laptops"), ("lightweight", "Novels")):
        old, new = (polarity(model, word, domain) for model in (earlier, small))
        assert abs(old) > 0.2
        assert new == pytest.approx(old, abs=0.02)


def test_the_scorer_is_carried_over_without_labels(earlier, small):
    texts = ["The blade is razor sharp.", "The handle cracked.", "It is lightweight."]
    for domain in ("Laptops", "Novels"):
        old, new = (
            [each["probability"] for each in model.sentiment(texts, domain)["results"]]
            for model in (earlier, small)
        )
        assert new == pytest.approx(old, abs=0.02)


def test_labels_move_polarity_from_the_bases(rows, earlier):
    flipped = [{**row, "rating": 6 - int(row["rating"])} for row in rows[::4]]
    old, few, many = (
        polarity(model, "excellent")
        for model in (earlier, train(flipped[::40], start_from=earlier), train(flipped, start_from=earlier))
    )
    assert old >= few > 0 > many


def test_counts_describe_only_the_given_reviews(rows, small):
    given = texts_of(of(rows, "Bedding")[::9])
    assert small.word("blade")["count"] == 0
    assert small.word("pillow")["count"] == " ".join(given).lower().count("pillow")
    reviews = {domain["path"]: domain["reviews"] for domain in small.domains()["domains"]}
    assert (reviews["(all)"], reviews["Home > Bedding"], reviews["Home > Knives"]) == (
        len(given),
        len(given),
        0,
    )


def test_every_domain_answers_and_the_model_can_be_saved(small, tmp_path):
    model = connote.load(file=small.save(tmp_path / "small.connote"))
    for domain in model.domains()["domains"][1:]:
        assert near(model, "sharp", domain["id"])
        for kind in ("deviation", "meaning"):
            assert model.terms(domain["id"], kind=kind)["results"] == [] or domain["reviews"]


def test_one_review_is_enough_with_a_base(earlier):
    model = train([{"text": "Xylophones!"}, {"text": "The blade"}], start_from=earlier)
    assert vector(model, "lens") @ vector(earlier, "lens") > 0.99
    assert "xylophones" not in model.tables.words


def test_a_word_takes_the_sense_that_the_new_reviews_give_it(rows, earlier):
    swap = {"tomatoes": "excellent", "excellent": "tomatoes"}
    texts = (re.sub("|".join(swap), lambda found: swap[found[0]], text) for text in texts_of(rows[::6]))
    model = train([{"text": text} for text in texts], start_from=earlier)
    assert {"wonderful", "fantastic"} <= set(near(model, "tomatoes", k=5))
    assert vector(model, "tomatoes") @ vector(earlier, "tomatoes") < 0.5
    assert vector(model, "blade") @ vector(earlier, "blade") > 0.9


@pytest.mark.drill
@pytest.mark.parametrize("method", ["dse", "hierarchical"])
def test_the_papers_methods_update_too(rows, method):
    old = train([row for at, row in enumerate(rows[::3]) if at % 9], method=method, dim=16)
    new = train(rows[::3], method=method, start_from=old)
    assert cosines(old, new, texts_of(rows[:200]), "Home").mean() > 0.97


@pytest.mark.parametrize(
    ("options", "named"),
    [({"dim": 64}, "--dim 32"), ({"method": "dse"}, "--method joint"), ({"stem": True}, "without --stem")],
)
def test_an_unsuited_base_is_refused_before_any_reading(earlier, options, named):
    with pytest.raises(InputError) as refused:
        train([], start_from=earlier, **options)
    assert named in refused.value.message


@pytest.mark.parametrize("source", ["absent", "absent@3", "absent.connote", "", 7])
def test_a_missing_base_is_refused(rows, source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ConnoteError, match=r"absent|No model|no model|takes a model"):
        train(rows, start_from=source)
    assert not list(tmp_path.iterdir())


def test_a_base_is_a_name_a_version_or_a_file(rows, earlier, tmp_path, monkeypatch):
    monkeypatch.setenv("CONNOTE_STORE", str(tmp_path / "store.db"))
    connote.publish(earlier, "shop")
    file = earlier.save(tmp_path / "shop.connote")
    for source, name in (("shop", "shop@1"), ("shop@1", "shop@1"), (file, file.name), (str(file), file.name)):
        recorded = train(rows[:20], start_from=source).tables.settings["base"]
        assert recorded == {"model": name, "fingerprint": earlier.fingerprint}


def test_a_version_of_the_first_release_is_a_base(rows, tmp_path):
    (tmp_path / "old.db").write_bytes(lzma.decompress((RELEASES / "0.1.0.db.xz").read_bytes()))
    old = connote.load(store=tmp_path / "old.db")
    assert cosines(old, train(rows, start_from=old), texts_of(rows[::10])).mean() > 0.97


def test_private_words_of_a_base_are_not_carried(rows):
    secret = {"text": "Zorblax zorblax zorblax, said the blade."}
    careless = train([*rows[:100], secret], min_count=1, dim=8, epochs=1)
    words = ["555-867-5309" if word == "blade" else word for word in careless.tables.words]
    base = connote.Model.of(replace(careless.tables, words=words))
    assert "zorblax" in words
    carried = train(of(rows, "Bedding")[:100], start_from=base).tables.words
    assert "steel" in carried
    assert not {"zorblax", "555-867-5309"} & set(carried)


def test_a_checkpoint_knows_its_base(rows, earlier, tmp_path):
    other = connote.Model.of(replace(earlier.tables, metrics={}))
    plan, checkpoint = choose_plan(FitSettings(dim=32, epochs=1), 1), Checkpoint(tmp_path / "saved", True, 0)
    first, second = (
        prepare(rows[:300], Recipe(start_from=base), tmp_path / str(at))
        for at, base in enumerate((earlier, other))
    )
    fit(first, plan, Run(checkpoint=checkpoint))
    with pytest.raises(InputError, match="other base"):
        fit(second, plan, Run(checkpoint=checkpoint))


@pytest.mark.drill
def test_two_processes_update_a_stored_model(rows, earlier, sample_file, tmp_path):
    store = tmp_path / "store.db"
    connote.publish(earlier, store=store)
    command = [
        *TORCHRUN,
        f"--master-port={free_port()}",
        "-m",
        "connote",
        "train",
        sample_file,
        "--store",
        store,
    ]
    done = subprocess.run(
        [*command, "--from=default", "--threads=1", "--device=cpu", "--json"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["base"]["model"] == "default@1"
    new = connote.load("default@2", store)
    assert cosines(earlier, new, texts_of(of(rows, "Knives"))).mean() > 0.97
    assert {"movie", "thriller"} & set(near(new, "film", "Films", 5))
