import re

import pytest
from playwright.sync_api import expect

from connote.store import Store
from tests.web.conftest import serving, settle

VIEWS = [
    "domain?",
    "domain?domain=Tech",
    "domain?domain=Laptops&against=Novels&kind=polarity",
    "domain?domain=Tech&kind=meaning",
    "word?",
    "word?word=sharp",
    "review?text=A+sharp+and+lightweight+novel",
]


def visit(page, view):
    page.goto(f"/#/{view}")
    expect(page.locator("#views [aria-current]")).to_have_attribute("href", f"#/{view}")
    settle(page)


def test_the_page_allows_nothing_but_its_own_files(api):
    for path in ("/", "/static/index.html", "/static/main.js"):
        policy = api.get(path).headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "require-trusted-types-for 'script'" in policy
        assert "unsafe" not in policy
    assert api.get("/static/missing.js").json()["error"]["code"] == "not_found"


def test_every_view_fits_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 700})
    for view in VIEWS:
        visit(page, view)
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 340, view
    page.goto("/")
    page.get_by_text("Browse the domains").click()
    page.get_by_role("treeitem", name="Knives").click()
    expect(page.locator("h1")).to_contain_text("Knives")
    expect(page.get_by_role("tree")).to_be_hidden()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_legible_in_both_schemes(page, scheme):
    def luminance(selector, part):
        colour = page.locator(selector).first.evaluate(f"element => getComputedStyle(element).{part}")
        channels = [((int(each) / 255 + 0.055) / 1.055) ** 2.4 for each in re.findall(r"\d+", colour)]
        return 0.2126 * channels[0] + 0.7152 * channels[1] + 0.0722 * channels[2] + 0.05

    page.emulate_media(color_scheme=scheme)
    page.goto("/#/review?text=A+great+knife+but+a+terrible+handle")
    paper = luminance("body", "backgroundColor")
    assert (paper > 0.5) == (scheme == "light")
    for selector in ("h1", ".hint", "h2 a", ".drivers .positive", ".drivers .negative"):
        ink = luminance(selector, "color")
        assert max(ink / paper, paper / ink) >= 4.5, selector


@pytest.mark.parametrize("model", ["unrated", "dse", "hierarchical"])
def test_no_view_fails_on_a_model_that_lacks_something(page, model):
    for view in VIEWS:
        visit(page, f"{view}&model={model}")
        expect(page.get_by_role("alert")).to_have_count(0)
        assert not re.search(r"\b(null|undefined|NaN)\b", page.locator("main").inner_html()), view


@pytest.mark.parametrize(
    ("view", "message"),
    [
        ("review?model=unrated", "This model cannot score reviews"),
        ("domain?domain=Tech&kind=polarity&model=hierarchical", "See the vocabulary instead"),
        ("domain?model=single", "This model has one domain"),
        ("domain?domain=Tech&model=single", "This model has one domain"),
        ("word?word=sharp&model=single", "a word cannot split"),
        ("domain?domain=Knives&model=dse", "“Knives” counts as Home"),
        ("domain?domain=Garden", "Choose one from the tree"),
        ("domain?model=default@9", "Open the live version"),
        ("elsewhere", "Go to the domains"),
    ],
)
def test_a_dead_end_says_what_to_do(page, view, message):
    page.goto(f"/#/{view}")
    expect(page.locator("main")).to_contain_text(message)


def test_another_version_keeps_the_view(page):
    page.goto("/#/word?word=sharp")
    expect(page.locator("th.wide")).to_have_text("Polarity")
    page.get_by_label("Model version").select_option("hierarchical@1")
    expect(page.locator("main")).to_contain_text("Compare its nearest words")
    expect(page.locator("th.wide")).to_have_count(0)
    page.get_by_role("link", name="Knives").click()
    expect(page).to_have_url(re.compile("domain=knives.*model=hierarchical%401"))


def test_a_lost_connection_can_be_tried_again(page):
    page.goto("/#/word")
    settle(page)
    page.context.set_offline(True)
    page.get_by_role("searchbox", name="Word").press_sequentially("sharp\n")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("h1")).to_have_text("sharp")


def test_a_server_with_a_key_and_no_model_yet(page, sample_tables, tmp_path):
    with serving(tmp_path / "new.db", CONNOTE_API_KEY="clé-secrète") as url:
        page.goto(f"{url}/#/word?word=sharp")
        key = page.get_by_label("API key")
        expect(key).to_be_focused()
        key.press_sequentially("wrong\n")
        expect(page.get_by_role("alert")).to_contain_text("not accepted")
        key.press_sequentially("clé-secrète\n")
        expect(page.get_by_role("alert")).to_contain_text("connote train")

        Store(tmp_path / "new.db").publish("default", sample_tables)
        expect(page.locator("h1")).to_have_text("sharp")  # Without a reload.
        assert page.url == f"{url}/#/word?word=sharp"
        page.get_by_role("button", name="Forget key").click()
        expect(key).to_be_visible()
