from playwright.sync_api import expect

from tests.web.conftest import visit
from tests.web.servers import MARKUP


def scored(server, text, *domains):
    reviews = [{"text": text, "domain": domain} for domain in domains]
    body = {"reviews": reviews, "explain": True, "sentences": True, "topics": True}
    return server.client.post("/v1/sentiment", json=body).json()["results"]


def test_a_review_has_its_tone_and_its_sentences_and_topics_marked(page, server):
    text = "😀 I love the bright screen. I bought this laptop in March. The charger is awful and broke."
    page.goto("#/review?domain=Laptops")
    page.get_by_role("textbox", name="Review").fill(text)
    page.get_by_role("button", name="Score").click()
    (result,) = scored(server, text, "Laptops")
    expect(page.locator(".verdict")).to_have_text(result["tone"])
    expect(page.locator(".card")).to_contain_text(f"rating {result['rating']:.1f} on a scale of 1 to 5")
    assert page.locator(".review").text_content() == text
    for tone in ("positive", "negative"):
        sentences = [
            text[each["start"] : each["end"]] for each in result["sentences"] if each["tone"] == tone
        ]
        assert sentences
        expect(page.locator(f".review mark.{tone}")).to_have_text(sentences)
    expect(page.locator(".review b")).to_have_text([target["text"] for target in result["targets"]])
    topic = result["targets"][0]["topic"]
    page.locator(".drivers").get_by_role("link", name=topic, exact=True).first.click()
    expect(page.locator("h1")).to_have_text(f"{topic} in Laptops")


def test_the_words_that_moved_a_score_in_two_domains(page, server):
    text = f"😀😀 It is lightweight and predictable & the {MARKUP}\nis #1 for me this year, it is lightweight"
    page.goto("#/review?domain=Laptops")
    page.get_by_role("textbox", name="Review").fill(text)
    page.get_by_label("Add a domain").press_sequentially("Novels\n")
    page.get_by_role("link", name="Words").click()
    results = scored(server, text, "Laptops", "Novels")
    for _ in range(2):
        expect(page.locator("main")).to_contain_text("A deeper shade")
        for card, result in zip(page.locator(".card").all(), results, strict=True):
            assert card.locator(".review").text_content() == text
            least = 0.2 * max(abs(span["weight"]) for span in result["explanation"])
            spans = sorted(result["explanation"], key=lambda span: span["start"])
            for tone, sign in (("positive", 1), ("negative", -1)):
                expect(card.locator(f".review mark.{tone}")).to_have_text(
                    [span["text"] for span in spans if sign * span["weight"] >= least]
                )
        page.reload()


def test_scores_are_only_shown_under_their_own_text(page):
    visit(page, "review?domain=Tech&text=I+love+it")
    field, verdict = page.get_by_role("textbox", name="Review"), page.locator(".verdict")
    expect(verdict).to_have_text("positive")
    field.fill("I hate it")
    expect(verdict).to_be_hidden()
    page.route("**/v1/sentiment*", lambda route: route.abort(), times=1)
    field.press("Control+Enter")
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    field.fill("This laptop is terrible")
    expect(page.get_by_role("button", name="Try again")).to_be_hidden()
    field.press("Control+Enter")
    expect(page.locator(".review")).to_have_text("This laptop is terrible")
    page.go_back()
    page.go_back()
    expect(field).to_have_value("I love it")
    expect(verdict).to_be_visible()
    expect(verdict).to_have_text("positive")


def test_an_unscored_review_outlasts_another_view(page):
    visit(page, "review")
    page.get_by_role("textbox", name="Review").fill("Half a thought")
    page.get_by_role("link", name="Domains").click()
    expect(page.locator("h1")).to_have_text("All reviews")
    page.get_by_role("link", name="Review", exact=True).click()
    expect(page.get_by_role("textbox", name="Review")).to_have_value("Half a thought")


def test_no_domain_name_blocks_a_score_or_is_dropped(page):
    visit(page, "review?domain=Laptops&domain=Garden&text=I+love+it")
    expect(page.locator(".note").first).to_contain_text("has no domain “Garden”")
    expect(page.locator(".card h2")).to_have_text(["Laptops"])
    page.get_by_label("Add a domain").fill("knives")
    page.get_by_role("button", name="Score").click()
    expect(page.locator(".card h2")).to_have_text(["Laptops", "Knives"])
    page.get_by_label("Add a domain").fill("Novles")
    page.get_by_role("button", name="Score").click()
    page.locator(".note").get_by_role("link", name="Novels").click()
    expect(page.locator(".card h2")).to_have_text(["Laptops", "Knives", "Novels"])


def test_text_that_cannot_be_read_is_unknown(page):
    page.goto("#/review?domain=Tech")
    expect(page.locator("main")).to_contain_text("Enter a review")
    page.get_by_role("textbox", name="Review").fill("这把刀很锋利")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".verdict")).to_have_text("unknown")
    expect(page.locator(".gauge")).to_have_count(0)


def test_a_review_over_the_limit_is_explained_and_kept(page):
    page.goto("#/review")
    page.get_by_role("textbox", name="Review").fill(text := "great " * 20_000)
    page.get_by_role("button", name="Score").click()
    expect(page.get_by_role("alert")).to_contain_text("Shorten the text")
    expect(page.get_by_role("textbox", name="Review")).to_have_value(text)
