from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import connote
from tests.web.conftest import visit
from tests.web.servers import MARKUP


def test_a_word_across_the_tree(page, api):
    page.goto("./")
    page.get_by_role("link", name="Word", exact=True).click()
    page.get_by_role("searchbox", name="Word").press_sequentially("Lightweight\n")
    uses = api("words", word="lightweight", k=6)["domains"]
    rows = page.locator("tbody tr")
    expect(rows.locator("td.number")).to_have_text([f"{use['count']:,}" for use in uses])
    expect(page.locator(".badge")).to_have_count(sum(use["p_common"] < 0.5 for use in uses[1:]))
    expect(rows.last.locator(".words a")).to_have_text([near["word"] for near in uses[-1]["neighbors"]])
    expect(rows.filter(has=page.get_by_role("link", name=MARKUP)).locator("rect.positive")).to_be_visible()
    expect(rows.filter(has=page.get_by_role("link", name="Novels")).locator("rect.negative")).to_be_visible()
    expect(page.locator(".headline")).to_contain_text("Its feeling changes: it praises in")

    page.get_by_role("link", name="Polarity").click()
    page.reload()
    harshest = min(uses, key=lambda use: use["polarity"])
    expect(rows.last.locator("td.lead a")).to_have_attribute("title", harshest["domain"])


def test_a_headline_claims_nothing_from_a_few_uses_or_from_one_shared_figure(page, api):
    def thinned(route):
        """The real reply, as it would be for a rare word."""
        reply = route.fetch().json()
        route.fulfill(json=reply | {"domains": [use | {"count": 8} for use in reply["domains"]]})

    assert min(use["p_common"] for use in api("words", word="lightweight")["domains"][1:]) < 0.5
    page.route("**/v1/words?*", thinned, times=1)
    visit(page, "word?word=lightweight")
    expect(page.locator(".headline")).to_contain_text("no domain has the 20 that it takes")
    expect(page.locator(".badge")).to_have_count(0)

    visit(page, "word?word=lightweight&model=dse")
    expect(page.locator(".headline")).to_contain_text("one figure for all domains")
    expect(page.locator(".badge, th.chart")).to_have_count(0)


def test_a_domain_with_few_uses_does_not_lead_the_most_distinct(page, api):
    reply = api("words", word="lightweight")
    rare, first, *_ = sorted(reply["domains"][1:], key=lambda use: use["p_common"])
    rare["count"] = 8
    page.route("**/v1/words?*", lambda route: route.fulfill(json=reply))
    visit(page, "word?word=lightweight&order=split")
    expect(page.locator("td.lead a").first).to_have_attribute("title", first["domain"])


@pytest.mark.parametrize(
    ("word", "claim"), [("screen", "no polarity"), ("love", "one polarity for all domains")]
)
def test_one_polarity_for_all_domains_is_not_shown_as_each_domains_own(page, api, word, claim):
    assert len({use["polarity"] for use in api("words", word=word)["domains"]}) == 1
    visit(page, f"word?word={word}")
    expect(page.locator(".headline")).to_contain_text(f"The model gives it {claim}.")
    expect(page.locator("th.wide")).to_have_count(0)
    expect(page.locator(".facts dt", has_text="Polarity")).to_have_count(int(word == "love"))


def test_a_word_known_only_from_an_earlier_model_says_so_and_has_its_neighbours(page, api, store):
    with connote.load("updated", store) as model:
        word = model.tables.words[model.tables.counts.argmin()]
    (root,) = api("words", word=word, k=6, model="updated")["domains"]
    assert root["count"] == 0
    visit(page, f"word?{urlencode({'word': word, 'model': 'updated'})}")
    expect(page.locator(".headline")).to_contain_text("None of this model’s reviews use it")
    expect(page.locator(".words a")).to_have_text([each["word"] for each in root["neighbors"]])


def test_a_words_link_to_a_domain_keeps_the_word(page, api):
    visit(page, "word?word=lightweight")
    page.locator("tbody").get_by_role("link", name="Novels").click()
    use = next(each for each in api("words", word="lightweight")["domains"] if "Novels" in each["domain"])
    expect(page.locator(".note")).to_contain_text(f"lightweight has {use['count']} uses here")
    visit(page, "domain?domain=Tech&kind=polarity&word=lightweight")
    page.get_by_role("button", name="Go to its row").click()
    expect(page.locator("tr.picked .lead")).to_have_text("lightweight")


def test_a_phrase_can_be_looked_up(page, api):
    visit(page, "word?word=Memory-Foam")
    expect(page.locator("h1")).to_have_text("memory foam")
    expect(page.locator(".facts dd").first).to_have_text(f"{api('words', word='memory foam')['count']:,}")


def test_an_unknown_word_gets_suggestions_and_a_guess_and_stays_text(page, api):
    page.goto(f"#/word?{urlencode({'word': MARKUP})}")
    expect(page.locator(".notice")).to_contain_text(f"does not know “{MARKUP}”")
    page.goto("#/word?word=lightwieght")
    near = [each["word"] for each in api("neighbors", word="lightwieght", guess=True, k=6)["results"]]
    expect(page.locator(".tags", has_text="Guessed").locator("a")).to_have_text(near)
    page.locator(".tags", has_text="Did you mean").get_by_role("link", name="lightweight", exact=True).click()
    expect(page.locator("h1")).to_have_text("lightweight")


def test_showing_rare_domains_keeps_the_readers_place(page):
    page.set_viewport_size({"width": 1280, "height": 500})
    visit(page, "word?word=the&model=wide")
    expect(page.locator("tbody tr")).to_have_count(50)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("tbody tr")).to_have_count(100)
    link = page.locator("#rare")
    link.evaluate("link => link.scrollIntoView()")
    link.click()
    expect(link).to_have_text("Hide")
    expect(link).to_be_focused()
    assert abs(link.bounding_box()["y"]) < 2


def test_the_table_keeps_its_levels_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page, "word?word=sharp")
    root, parent, leaf = (page.locator("td.lead a").nth(place).bounding_box()["x"] for place in range(3))
    assert root < parent < leaf
