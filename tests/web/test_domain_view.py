import re

import pytest
from playwright.sync_api import expect

from tests.web.conftest import download, expect_share, settle, visit
from tests.web.servers import MARKUP


def top_terms(api, **query):
    words = [term["word"] for term in api("terms", **query)["results"]]
    assert words
    return words


def test_the_overview_gives_each_share_and_leads_to_a_domain_whose_link_can_be_shared(page, api):
    page.goto("./")
    expect(page.get_by_role("treeitem")).to_have_count(10)
    domains = api("domains")["domains"]
    for domain in domains[1:]:
        link = page.locator("main").get_by_title(domain["path"], exact=True)
        share = link.locator("xpath=ancestor::*[self::li or self::section][1]").locator(".value").first
        expect_share(share, domain["positive_share"])
    item = page.get_by_role("treeitem", name=MARKUP)
    expect(item).to_have_text(f"{MARKUP}{next(d['reviews'] for d in domains if MARKUP in d['path'])}")
    item.click()
    page.get_by_role("link", name="Vocabulary").click()
    for _ in range(2):
        expect(page.locator("h1")).to_contain_text(MARKUP)
        expect(page.locator("td.lead")).to_have_text(top_terms(api, domain=f"Tech > {MARKUP}"))
        expect(item).to_have_attribute("aria-selected", "true")
        page.reload()


@pytest.mark.parametrize(
    ("label", "kind", "figure"),
    [
        ("Vocabulary", "deviation", "Distinctiveness"),
        ("Meaning", "meaning", "Shift in meaning"),
        ("Polarity", "polarity", "Shift in polarity"),
    ],
)
def test_each_ranking_shows_its_terms_and_evidence_and_explains_its_figure(page, api, label, kind, figure):
    page.goto("#/domain?domain=Tech")
    page.get_by_role("link", name=label, exact=True).click()
    expect(page.locator(".ranking td.lead")).to_have_text(top_terms(api, domain="Tech", kind=kind))
    expect(page.get_by_role("link", name=label, exact=True)).to_be_focused()
    first = api("terms", domain="Tech", kind=kind)["results"][0]
    row = page.locator("tbody tr").first
    expect(row.locator(".near a")).to_have_text(first["neighbors"] + first["neighbors_against"])
    expect(row.locator("q").first).to_have_text(min(first["examples"], key=len))
    expect(page.locator(".lede")).to_contain_text(re.compile("Tech .*than .* all other reviews"))
    expect(page.locator("thead")).to_contain_text("−1 to +1" if kind == "polarity" else figure)
    page.get_by_text("What the figures mean").press("Enter")
    expect(page.locator(".legend dt", has_text=figure)).to_be_visible()

    row.locator(".lead a").press("Tab")
    expect(row.locator(".near a").first).to_be_focused()


def test_only_a_list_of_five_terms_or_more_is_plotted(page, api):
    reply = api("terms", domain="Home", k=5)
    for count in (4, 5):
        short = reply | {"results": reply["results"][:count]}
        page.route("**/v1/terms?*", lambda route, _, short=short: route.fulfill(json=short), times=1)
        page.goto("about:blank")
        visit(page, "domain?domain=Home&kind=deviation")
        expect(page.locator("tbody tr")).to_have_count(count)
        expect(page.locator(".scatter", has_text="Distinctiveness")).to_have_count(int(count == 5))


def test_the_plot_leads_to_a_terms_evidence_and_back_returns_to_it(page, api):
    page.goto("#/domain?domain=Home&kind=deviation")
    expect(page.locator(".scatter .dot")).to_have_count(len(top_terms(api, domain="Home", k=200)))
    label = page.locator(".scatter .label").last
    word = label.text_content()
    label.click()
    expect(page.locator("tr.picked td.lead")).to_have_text(word)
    link = page.locator("td.lead a").last
    link.focus()
    place, word = link.bounding_box(), link.text_content()
    assert page.evaluate("() => scrollY") > 0
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(word)
    page.go_back()
    expect(link).to_have_text(word)
    expect(link).to_be_focused()
    assert link.bounding_box() == place


def test_two_domains_side_by_side(page, api):
    page.goto("#/domain?domain=Laptops&kind=deviation")
    page.get_by_label("Compare with").press_sequentially("novel\n")
    left, right = page.locator(".ranking").nth(0), page.locator(".ranking").nth(1)
    expect(left.locator("td.lead")).to_have_text(top_terms(api, domain="Laptops", against="Novels"))
    expect(right.locator("td.lead")).to_have_text(top_terms(api, domain="Novels", against="Laptops"))
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    assert re.fullmatch(r".*_laptops-\w+_against_novels-\w+\.csv", download(page, left).suggested_filename)

    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_role("group", name="Side").get_by_role("button", name="Novels").click()
    expect(left).to_be_hidden()
    expect(right.locator("h2")).to_be_in_viewport()
    page.get_by_role("button", name="Remove").click()
    expect(page.locator(".ranking")).to_have_count(1)


def test_each_side_is_named_as_it_is_counted(page, api):
    sizes = {domain["path"]: domain["reviews"] for domain in api("domains")["domains"]}
    inner, rest = sizes["Tech > Laptops"], sizes["Tech"] - sizes["Tech > Laptops"]
    visit(page, "domain?domain=Tech&against=Laptops&kind=meaning")
    expect(page.locator(".extent").first).to_contain_text(f"from {rest:,} reviews against {inner:,}")
    for kind in ("deviation", "topics"):
        visit(page, f"domain?domain=Tech&against=Laptops&kind={kind}")
        expect(page.locator(".sides h2")).to_have_text(
            ["The rest of Tech against Laptops", "Laptops against the rest of Tech"]
        )
    visit(page, "domain?domain=Tech&model=dse")
    page.get_by_label("Compare with").press_sequentially("Knives\n")
    expect(page.locator(".note")).to_contain_text(
        "“Knives” has no domain of its own in this model, and counts as Home"
    )
    expect(page.locator(".sides h2").first).to_have_text("Tech against Home")
    visit(page, "domain?domain=Tech&against=Laptops&model=dse")
    expect(page.locator(".note").last).to_have_text("Both sides are Tech, so there is nothing to compare.")
    visit(page, "domain?domain=Tech&against=Novles&kind=deviation")
    page.locator(".note").get_by_role("link", name="Novels").click()
    expect(page.locator(".sides h2").first).to_have_text("Tech against Novels")


def test_a_caption_fits_the_method(page):
    for model in ("hierarchical", "dse"):
        visit(page, f"domain?domain=Tech&model={model}")
        expect(page.locator(".lede")).to_contain_text("avoids")
        expect(page.locator("th.chart")).to_have_text("Distance")
        expect(page.locator(".ranking")).to_contain_text("keeps no sentences for these terms")


def test_a_chinese_example_marks_its_term(page):
    visit(page, "domain?domain=电脑&kind=deviation&model=chinese")
    row = page.locator("tbody tr").first
    expect(row.locator("q b").first).to_have_text(row.locator(".lead").text_content())


def test_the_tree_works_by_keyboard(page):
    page.goto("./")
    settle(page)
    items = page.get_by_role("treeitem")
    page.get_by_label("Find a domain").focus()
    for key in ("Tab", "End", "ArrowLeft", "ArrowLeft"):
        page.keyboard.press(key)
    expect(items).to_have_count(8)
    for key in ("ArrowRight", "ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("h1")).to_contain_text("Laptops")
    expect(page.get_by_role("treeitem", name="Laptops")).to_be_focused()


def test_a_thousand_domains_can_be_searched(page, api):
    assert len(api("domains", model="wide")["domains"]) > 1000
    page.goto("#/domain?model=wide")
    expect(page.get_by_role("treeitem")).to_have_count(41)
    search = page.get_by_label("Find a domain")
    search.press_sequentially("games\n")
    expect(page.locator("h1")).to_have_text("Games")

    search.fill("gamez")
    expect(page.locator("aside")).to_contain_text("No domain matches")
    search.press("Enter")
    expect(page.locator("main").get_by_role("link", name="Games", exact=True)).to_be_visible()
    expect(page.get_by_role("treeitem", name="Aisle 27")).to_be_visible()

    search.fill("SHELF 987")
    expect(page.locator(".tree .name")).to_have_text(["All reviews", "Aisle 27", "Shelf 987"])
    search.press("Enter")
    expect(page.locator("h1")).to_contain_text("Shelf 987")
    settle(page)
    page.get_by_role("link", name="Vocabulary").click()
    expect(page.locator(".notice")).to_contain_text("look at Aisle 27")
