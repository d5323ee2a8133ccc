"""The figures on show are always those of the version that the page names."""

import re
import uuid

import pytest
from playwright.sync_api import expect

import connote
from benchmarks.serving import harness
from benchmarks.serving.harness import serving
from connote.store import Store
from tests.web.conftest import visit


@pytest.fixture(scope="module")
def two_models(store):
    """Their counts of "sharp" differ."""
    return [connote.load(name, store) for name in ("default", "unrated")]


def expect_figures_of(page, model):
    expect(page.locator(".facts dd").first).to_have_text(f"{model.word('sharp')['count']:,}")


@pytest.mark.drill
def test_a_promotion_a_rollback_and_a_prune_are_announced(page, store, two_models):
    name, (first, second) = f"m{uuid.uuid4().hex[:6]}", two_models
    news, chosen = page.locator("#news"), page.locator("#version option:checked")
    with Store(store) as versions:
        versions.publish(name, first.tables)
        visit(page, f"word?word=sharp&model={name}")
        expect(news).to_be_empty()

        versions.publish(name, second.tables, promote=True)
        expect(news).to_contain_text(f"from {name}@1, which is not the live version")
        expect(chosen).to_have_text(f"{name}@1")
        receiver = page.context.new_page()
        receiver.goto(page.url)
        expect_figures_of(receiver, first)
        expect(receiver.locator("#news")).to_contain_text("not the live version")
        receiver.close()
        page.get_by_role("button", name=f"Switch to {name}@2").click()
        expect_figures_of(page, second)
        expect(news).to_be_empty()

        versions.rollback(name)
        expect(news).to_contain_text(f"Switch to {name}@1")
        assert [each.version for each in versions.prune(name, keep=0)] == [2]
        expect(news).to_contain_text("has been deleted")
        expect(chosen).to_have_text(f"{name}@2 (deleted)")
        page.reload()
        expect(news).to_contain_text(f"{name}@2 is no longer on this server, so this is {name}@1")
        expect_figures_of(page, first)


@pytest.mark.drill
def test_another_store_on_the_same_port_replaces_the_figures(page, reach, two_models, tmp_path, monkeypatch):
    port = harness.free_port()
    address = reach(f"http://127.0.0.1:{port}")
    monkeypatch.setattr(harness, "free_port", lambda: port)
    for number, model in enumerate(two_models):
        connote.publish(model, "default", store=tmp_path / f"{number}.db")
        with serving(tmp_path / f"{number}.db"):
            if number == 0:
                page.goto(f"{address}#/word?word=sharp")
            expect_figures_of(page, model)
    expect(page.locator("#news")).to_contain_text("not the model that this address was made with")


def test_another_version_keeps_the_view(page):
    page.goto("#/word?word=lightweight")
    expect(page.locator("th.wide")).to_contain_text("Polarity")
    page.get_by_label("Model version").select_option("hierarchical@1")
    expect(page.locator("main")).to_contain_text("Compare its nearest words")
    expect(page.locator("th.wide")).to_have_count(0)
    page.get_by_role("link", name="Novels").click()
    expect(page).to_have_url(re.compile("domain=novels.*model=hierarchical%401"))


def test_back_during_a_slow_switch_leaves_the_picker_with_the_figures(page, two_models):
    visit(page, "word?word=sharp")
    before, address, held = page.get_by_label("Model version").input_value(), page.url, []
    page.route("**/v1/domains?model=unrated*", lambda route: held.append(route))
    with page.expect_request("**/v1/domains?model=unrated*"):
        page.get_by_label("Model version").select_option("unrated@1")
    page.go_back()
    expect_figures_of(page, two_models[0])
    with page.expect_response("**/openapi.json"):
        held[0].continue_()
    page.wait_for_event("request")  # The page's next look at the store: the late reply has had its effect.
    assert page.url == address
    expect(page.get_by_label("Model version")).to_have_value(before)
    expect_figures_of(page, two_models[0])
