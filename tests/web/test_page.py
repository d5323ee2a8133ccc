"""What holds in every view."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.conftest import visit

VIEWS = [
    "domain?",
    "domain?kind=topics",
    "domain?domain=Tech&word=sharp",
    "domain?domain=Laptops&order=rising",
    "domain?domain=Laptops&against=Novels",
    "domain?domain=Laptops&against=Novels&kind=polarity",
    "domain?domain=Tech&kind=meaning",
    "domain?domain=Garden",
    "mentions?domain=Laptops&word=screen",
    "word?",
    "word?word=sharp",
    "review?text=The+screen+is+bright.+The+charger+is+awful.",
    "review?text=A+sharp+and+lightweight+novel&mark=words",
]


def test_the_page_allows_nothing_but_its_own_files(server):
    for path in ("/", "/static/index.html", "/static/main.js"):
        policy = server.client.get(path).headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "require-trusted-types-for 'script'" in policy
        assert "unsafe" not in policy
    assert server.client.get("/static/missing.js").json()["error"]["code"] == "not_found"


def test_each_view_explains_its_figures_without_a_pointer(page):
    for view, explanation in [
        ("domain?", "such as 4 or 5 stars"),
        ("domain?domain=Laptops", re.compile(r"each month’s reviews, from \w+ \d+ to \w+ \d+")),
        ("domain?domain=Laptops&order=rising", "complain about it, before and since"),
        ("mentions?domain=Laptops&word=screen", "can differ from the rating"),
        ("word?word=sharp", "the sense that the domains share"),
        ("review?text=I+love+it", "both clear praise and clear blame"),
    ]:
        visit(page, view)
        page.get_by_text("What the figures mean").press("Enter")
        expect(page.locator(".legend dd", has_text=explanation)).to_be_visible()


@pytest.mark.drill
@pytest.mark.parametrize("reach", ["direct"], indirect=True)
def test_every_view_fits_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 700})
    for view in VIEWS:
        visit(page, view)
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 340, view
    page.goto("./")
    page.get_by_text("Browse the domains").click()
    page.get_by_role("treeitem", name="Knives").click()
    expect(page.locator("h1")).to_contain_text("Knives")
    expect(page.get_by_role("tree")).to_be_hidden()


@pytest.mark.drill
@pytest.mark.parametrize("reach", ["direct"], indirect=True)
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 1280), ("light", 360)])
def test_no_view_breaks_a_rule_of_accessibility(page, scheme, width):
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.set_viewport_size({"width": width, "height": 900})
    faults = {}
    for view in VIEWS:
        visit(page, view)
        page.evaluate("() => document.querySelectorAll('main details').forEach((each) => (each.open = true))")
        for violation in Axe().run(page).response["violations"]:
            faults[view, violation["id"]] = [node["html"][:120] for node in violation["nodes"][:3]]
    assert faults == {}


@pytest.mark.drill
@pytest.mark.parametrize("reach", ["direct"], indirect=True)
@pytest.mark.parametrize("model", ["default@1", "unrated", "single", "updated", "dse", "hierarchical"])
def test_no_view_fails_on_a_model_that_lacks_something(page, model):
    """`default@1` was trained by release 0.1.0."""
    for view in VIEWS:
        visit(page, f"{view}&model={model}")
        expect(page.get_by_role("alert")).to_have_count(0)
        assert not re.search(r"\b(null|undefined|NaN|false)\b", page.locator("main").inner_text()), view
        assert "NaN" not in page.locator("main").inner_html(), view
