import re

from playwright.sync_api import expect

from tests.web.conftest import expect_share, settle, visit


def test_a_domain_opens_on_its_praise_and_complaints(page, api):
    visit(page, "domain?domain=Laptops")
    for summary, kind in zip(page.locator(".summary").all(), ("complaints", "praise", "rising"), strict=True):
        topics = api("topics", domain="Laptops", kind=kind, k=5)["results"]
        assert topics
        expect(summary.locator("li > a")).to_have_text([topic["topic"] for topic in topics])

    topics = api("topics", domain="Laptops", k=15)["results"]
    rows = page.locator(".topics tbody tr")
    expect(rows.locator(".lead a")).to_have_text([topic["topic"] for topic in topics])
    expect(rows.locator("a.negative")).to_have_text([str(topic["complaints"]) for topic in topics])
    expect(rows.locator("a.positive")).to_have_text([str(topic["praise"]) for topic in topics])
    place, topic = max(enumerate(topics), key=lambda pair: pair[1]["complaints"])
    row, most = rows.nth(place), max(max(each["complaints"], each["praise"]) for each in topics)
    width = float(row.locator("rect.negative").get_attribute("width").rstrip("%"))
    assert abs(width - 100 * topic["complaints"] / most) < 0.1
    phrase = next(each["text"] for each in topic["phrases"] if each["tone"] == "negative")
    expect(row.locator(".phrases.negative q").first).to_have_text(phrase)
    peak = max(point["complaints"] / point["total"] for point in topic["trend"] if point["total"] >= 20)
    expect_share(row.locator(".sparkline"), peak)


def test_a_count_leads_to_its_sentences_by_tone(page, api):
    visit(page, "domain?domain=Laptops&order=complaints")
    topic = api("topics", domain="Laptops", kind="complaints")["results"][0]
    page.locator(".topics a.negative").first.click()
    expect(page.locator("h1")).to_have_text(f"{topic['topic']} in Laptops")
    examples = api("examples", domain="Laptops", word=topic["topic"], tone="negative", k=20)["results"]
    expect(page.locator(".sentences q")).to_have_text([each["text"] for each in examples[:10]])
    expect(page.locator("main")).to_contain_text(f"sample of 10 from {topic['complaints']} reviews")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".sentences mark")).to_have_text([e["text"][e["start"] : e["end"]] for e in examples])
    first = examples[0]
    expect(page.locator(".sentences .hint").first).to_have_text(
        f"negative · in a review rated {first['rating']:g} of 5 · {first['date']} · {first['source']}"
    )
    page.get_by_text("The counts").click()
    expect(page.locator(".counts td:nth-child(3)")).to_have_text(
        [str(p["complaints"]) for p in topic["trend"]]
    )

    page.get_by_role("link", name="All", exact=True).click()
    expect(page.locator("main")).to_contain_text(f"sample of 10 from {topic['reviews']} reviews")


def test_rising_complaints_since_a_chosen_month(page, api):
    visit(page, "domain?domain=Laptops&order=rising")
    for since, name in (("2025-10", "Oct 2025"), ("2025-07", "Jul 2025")):
        page.get_by_label("Rising since").select_option(since)
        recent = api("topics", domain="Laptops", kind="rising", since=since)["results"][0]["recent"]
        share = 100 * recent["complaints"] / recent["total"]
        expect(page.locator(".summary").last).to_contain_text(f"since {name}")
        assert (
            abs(float(re.search(r"→ ([\d.]+)%", page.locator(".topics tbody").inner_text())[1]) - share)
            <= 0.501
        )


def test_two_domains_topics_are_compared_by_share(page, api):
    visit(page, "domain?domain=Laptops&against=Novels")
    for card, (one, other) in zip(
        page.locator(".compared").all(), [("Laptops", "Novels"), ("Novels", "Laptops")], strict=True
    ):
        reply = api("topics", domain=one, against=other, k=15)
        expect(card.locator(".lead a")).to_have_text([topic["topic"] for topic in reply["results"]])
        expect_share(card.locator(".pair").first, reply["results"][0]["reviews"] / reply["reviews"])


def test_a_term_leads_to_its_sentences(page, api):
    visit(page, "domain?domain=Knives&kind=deviation")
    word = api("terms", domain="Knives")["results"][0]["word"]
    page.get_by_role("link", name="All sentences").first.click()
    examples = api("examples", domain="Knives", word=word, exact=True)["results"]
    expect(page.locator(".sentences q")).to_have_text([each["text"] for each in examples])


def test_a_domain_prints_as_a_report(page):
    page.emulate_media(color_scheme="dark")
    page.goto("#/domain?domain=Laptops")
    settle(page)
    page.emulate_media(media="print")
    expect(page.locator("header, aside, button, input, .segments").locator("visible=true")).to_have_count(0)
    for part in (".summary", ".topics tbody tr", ".legend dd", ".source"):
        expect(page.locator(part).first).to_be_visible()
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert 1 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 2
