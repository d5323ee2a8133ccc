from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.web.conftest import FORMULA, MARKUP


def test_a_word_across_the_tree(page, api):
    page.goto("/")
    page.get_by_role("link", name="Word", exact=True).click()
    page.get_by_role("searchbox", name="Word").press_sequentially("Lightweight\n")
    uses = api.get("/v1/words", params={"word": "lightweight", "k": 6}).json()["domains"]
    rows = page.locator("tbody tr")
    expect(rows.locator("td.number")).to_have_text([f"{use['count']:,}" for use in uses])
    expect(page.locator(".badge")).to_have_count(sum(use["p_common"] < 0.5 for use in uses[1:]))
    expect(rows.last.locator(".words a")).to_have_text([near["word"] for near in uses[-1]["neighbors"]])
    expect(rows.filter(has=page.get_by_role("link", name=MARKUP)).locator("rect.positive")).to_be_visible()
    expect(rows.filter(has=page.get_by_role("link", name="Novels")).locator("rect.negative")).to_be_visible()

    page.get_by_role("link", name="Polarity").click()
    page.reload()
    expect(rows.last.locator("td.lead a")).to_have_attribute(
        "title", min(uses, key=lambda use: use["polarity"])["domain"]
    )
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    text = download.value.path().read_text("utf-8-sig")
    assert len(text.splitlines()) == len(uses) + 1
    assert f'"\'{FORMULA} > Novels"' in text


def test_an_unknown_word_gets_suggestions_and_stays_text(page):
    page.goto(f"/#/word?{urlencode({'word': MARKUP})}")
    expect(page.locator(".notice")).to_contain_text(f"does not know “{MARKUP}”")
    page.goto("/#/word?word=lightwieght")
    page.get_by_role("link", name="lightweight").click()
    expect(page.locator("h1")).to_have_text("lightweight")


def test_a_review_in_two_domains(page, api):
    text = f"😀😀 It is lightweight and predictable & the {MARKUP}\nis #1 for me this year, it is lightweight"
    page.goto("/#/review?domain=Laptops")
    page.get_by_role("textbox", name="Review").fill(text)
    page.get_by_label("Add a domain").press_sequentially("Novels\n")
    reviews = [{"text": text, "domain": domain} for domain in ("Laptops", "Novels")]
    results = api.post("/v1/sentiment", json={"reviews": reviews, "explain": True}).json()["results"]
    for _ in range(2):
        expect(page.locator(".verdict")).to_have_text([result["label"] for result in results])
        for card, result in zip(page.locator(".card").all(), results, strict=True):
            assert card.locator(".review").text_content() == text
            least = 0.2 * max(abs(span["weight"]) for span in result["explanation"])
            spans = sorted(result["explanation"], key=lambda span: span["start"])
            for tone, sign in (("positive", 1), ("negative", -1)):
                expect(card.locator(f".review mark.{tone}")).to_have_text(
                    [span["text"] for span in spans if sign * span["weight"] >= least]
                )
        page.reload()


def test_text_that_cannot_be_read_is_unknown(page):
    page.goto("/#/review?domain=Tech")
    expect(page.locator("main")).to_contain_text("Enter a review")
    page.get_by_role("textbox", name="Review").fill("😀 这把刀很锋利")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".verdict")).to_have_text("unknown")
    expect(page.locator(".gauge")).to_have_count(0)


def test_a_review_over_the_limit_is_explained_and_kept(page):
    page.goto("/#/review")
    page.get_by_role("textbox", name="Review").fill(text := "great " * 20_000)
    page.get_by_role("button", name="Score").click()
    expect(page.get_by_role("alert")).to_contain_text("Shorten the text")
    expect(page.get_by_role("textbox", name="Review")).to_have_value(text)
