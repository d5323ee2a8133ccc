import csv
import io
import re

import pytest
from playwright.sync_api import expect

import connote
from connote.export import write_terms
from tests.web.conftest import FORMULA, MARKUP, settle


def top_terms(api, **query):
    words = [term["word"] for term in api.get("/v1/terms", params=query).json()["results"]]
    assert words
    return words


def test_the_overview_leads_to_a_domain_whose_link_can_be_shared(page, api):
    page.goto("/")
    expect(page.get_by_role("treeitem")).to_have_count(10)
    expect(page.locator(".card .tags")).to_have_count(3)
    item = page.get_by_role("treeitem", name=MARKUP)
    reviews = next(
        each["reviews"] for each in api.get("/v1/domains").json()["domains"] if MARKUP in each["path"]
    )
    expect(item).to_have_text(f"{MARKUP}{reviews}")
    item.click()
    words = top_terms(api, domain=f"Tech > {MARKUP}")
    for _ in range(2):
        expect(page.locator("h1")).to_contain_text(MARKUP)
        expect(page.locator("td.lead")).to_have_text(words)
        expect(item).to_have_attribute("aria-selected", "true")
        page.reload()
    page.go_back()
    expect(page.locator(".card .tags")).to_have_count(3)


@pytest.mark.parametrize(("label", "kind"), [("Meaning", "meaning"), ("Polarity", "polarity")])
def test_each_ranking_shows_the_apis_terms_and_evidence(page, api, label, kind):
    page.goto("/#/domain?domain=Tech")
    page.get_by_role("link", name=label, exact=True).click()
    expect(page.locator("td.lead")).to_have_text(top_terms(api, domain="Tech", kind=kind))
    first = api.get("/v1/terms", params={"domain": "Tech", "kind": kind}).json()["results"][0]
    row = page.locator("tbody tr").first
    expect(row.locator(".near a")).to_have_text(first["neighbors"] + first["neighbors_against"])
    expect(row.locator("q").first).to_have_text(first["examples"][0])
    expect(page.get_by_role("link", name=label, exact=True)).to_be_focused()


def test_the_plot_leads_to_a_terms_evidence(page, api):
    page.goto("/#/domain?domain=Home")
    words = top_terms(api, domain="Home", k=500)
    expect(page.locator(".scatter .dot")).to_have_count(len(words))
    label = page.locator(".scatter .label").last
    word = label.text_content()
    label.click()
    expect(page.locator("tr.picked td.lead")).to_have_text(word)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(word)


def test_two_domains_side_by_side(page, api):
    page.goto("/#/domain?domain=Laptops")
    page.get_by_label("Compare with").press_sequentially("novel\n")
    left, right = page.locator(".ranking").nth(0), page.locator(".ranking").nth(1)
    expect(left.locator("td.lead")).to_have_text(top_terms(api, domain="Laptops", against="Novels"))
    expect(right.locator("td.lead")).to_have_text(top_terms(api, domain="Novels", against="Laptops"))
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    page.get_by_role("button", name="Remove").click()
    expect(page.locator(".ranking")).to_have_count(1)


def test_the_download_is_the_export_and_is_safe_in_a_spreadsheet(page, store, tmp_path):
    def cells(path):
        rows = csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline=""))
        return [
            [float(cell) if re.fullmatch(r"-?\d[\d.e-]*", cell) else cell for cell in row] for row in rows
        ]

    page.goto("/#/domain?domain=Novels")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    write_terms(connote.load(store=store), tmp_path / "terms.csv", "Novels", "deviation", 10_000)
    downloaded = cells(download.value.path())
    assert downloaded == cells(tmp_path / "terms.csv")
    assert downloaded[1][1] == f"'{FORMULA} > Novels"


def test_the_tree_works_by_keyboard(page):
    page.goto("/")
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
    assert len(api.get("/v1/domains", params={"model": "wide"}).json()["domains"]) > 1000
    page.goto("/#/domain?model=wide")
    expect(page.get_by_role("treeitem")).to_have_count(41)
    search = page.get_by_label("Find a domain")
    search.fill("nowhere")
    expect(page.locator("aside")).to_contain_text("No domain matches")
    search.fill("SHELF 987")
    expect(page.locator(".tree .name")).to_have_text(["All reviews", "Aisle 27", "Shelf 987"])
    search.press("Enter")
    expect(page.locator("h1")).to_contain_text("Shelf 987")
    settle(page)
    expect(page.locator(".notice")).to_contain_text("look at Aisle 27")
    page.goto("/#/word?word=the&model=wide")
    expect(page.locator("tbody tr")).to_have_count(50)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("tbody tr")).to_have_count(100)
