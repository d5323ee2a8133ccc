"""Whatever goes wrong, the page says what to do next."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.serving.harness import serving
from connote.store import Store
from tests.web.conftest import visit


def test_a_dead_end_says_what_to_do(page):
    for view, message in [
        ("review?model=unrated", "This model cannot score reviews"),
        ("domain?domain=Tech&model=unrated", "cannot tell praise from complaints"),
        ("mentions?domain=Laptops&word=screen&model=unrated", "--keep-text"),
        ("domain?domain=Tech&kind=polarity&model=hierarchical", "See the vocabulary instead"),
        ("domain?domain=Tech&kind=topics&model=hierarchical", "This model has no topics"),
        ("domain?kind=domains&model=single", "This model has one domain"),
        ("domain?domain=Tech&model=single", "counts as All reviews"),
        ("word?word=sharp&model=single", "a word cannot differ between domains"),
        ("domain?domain=Knives&model=dse", "counts as Home"),
        ("domain?domain=Knives&model=updated", "has no reviews in this model"),
        ("domain?domain=Garden", "choose a domain from the tree"),
        ("domain?model=default@9", "Open the live version"),
        ("elsewhere", "Go to the domains"),
    ]:
        visit(page, view)
        expect(page.locator("main")).to_contain_text(message)


def test_asking_again_after_a_failure_sends_the_request_again(page):
    def word():
        page.get_by_role("searchbox", name="Word").fill("sharp")
        page.get_by_role("button", name="Look up").click()

    def review():
        page.get_by_role("textbox", name="Review").fill("I love it")
        page.get_by_role("button", name="Score").click()

    def domain():
        page.get_by_label("Find a domain").fill("Knives")
        page.keyboard.press("Enter")

    for view, ask, answer in [
        ("word", word, "tbody"),
        ("review", review, ".verdict"),
        ("domain", domain, ".topics"),
    ]:
        visit(page, view)
        page.context.set_offline(True)
        ask()
        expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
        page.context.set_offline(False)
        ask()
        expect(page.locator(answer).first).to_be_visible()


@pytest.mark.parametrize("status", [200, 404, 502])
def test_a_proxys_own_page_can_be_tried_again(page, status):
    page.route("**/v1/words?*", lambda route: route.fulfill(status=status, body="<h1>nginx</h1>"), times=1)
    page.goto("#/word?word=sharp")
    expect(page.get_by_role("alert")).to_contain_text(re.compile(f"A proxy .* status {status}"))
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("h1")).to_have_text("sharp")


def test_a_hung_request_times_out(page):
    page.clock.install()
    visit(page, "word")
    page.route("**/v1/words?*", lambda route: None, times=1)
    with page.expect_request("**/v1/words?*"):
        page.get_by_role("searchbox", name="Word").press_sequentially("sharp\n")
    page.clock.fast_forward(31_000)
    expect(page.get_by_role("alert")).to_contain_text("did not answer within 30 seconds")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("h1")).to_have_text("sharp")


@pytest.mark.drill
def test_a_server_with_a_key_and_no_model_yet(page, reach, sample_tables, tmp_path):
    with serving(tmp_path / "new.db", probe="/livez", api_key="clé-secrète") as server:
        page.goto(f"{reach(server.url)}#/word?word=sharp")
        key = page.get_by_label("API key")
        expect(key).to_be_focused()
        key.press_sequentially("wrong\n")
        expect(page.get_by_role("alert")).to_contain_text("not accepted")
        key.press_sequentially("clé-secrète\n")
        expect(page.get_by_role("alert")).to_contain_text("connote train")

        Store(tmp_path / "new.db").publish("default", sample_tables)
        expect(page.locator("h1")).to_have_text("sharp")  # Without a reload.
        assert "secr" not in page.url
        page.get_by_role("button", name="Forget key").click()
        expect(key).to_be_visible()
