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


def test_a_rising_complaint_leads_to_its_sentences(page, api):
    visit(page, "domain?domain=Laptops&order=rising")
    page.locator(".topics td a.negative", has_text="→").first.click()
    topic = api("topics", domain="Laptops", kind="rising")["results"][0]
    expect(page.locator("main")).to_contain_text(f"sample of 10 from {topic['complaints']} reviews")


def test_a_large_count_stays_on_one_line_and_clear_of_its_bar(page, api):
    reply = api("topics", domain="Laptops")
    reply["results"][0] |= {"complaints": 123_456, "praise": 123_456}
    page.route("**/v1/topics?domain=*&kind=discussed*", lambda route: route.fulfill(json=reply))
    visit(page, "domain?domain=Laptops")
    large, small = (page.locator(".wings a.negative").nth(place) for place in range(2))
    expect(large).to_have_text("123,456")
    assert large.bounding_box()["height"] == small.bounding_box()["height"]
    assert large.evaluate("link => link.scrollWidth <= link.clientWidth")


def test_two_domains_topics_are_compared_by_share(page, api):
    visit(page, "domain?domain=Laptops&against=Novels")
    for card, (one, other) in zip(
        page.locator(".compared").all(), [("Laptops", "Novels"), ("Novels", "Laptops")], strict=True
    ):
        reply = api("topics", domain=one, against=other, k=15)
        expect(card.locator(".lead a")).to_have_text([topic["topic"] for topic in reply["results"]])
        expect_share(card.locator(".pair").first, reply["results"][0]["reviews"] / reply["reviews"])
    page.get_by_role("link", name="Complaints", exact=True).click()
    expect(page.locator(".lede")).to_contain_text("complain about more often")


def test_a_term_leads_to_its_sentences(page, api):
    visit(page, "domain?domain=Knives&kind=deviation")
    word = api("terms", domain="Knives")["results"][0]["word"]
    page.get_by_role("link", name="All sentences").first.click()
    examples = api("examples", domain="Knives", word=word, exact=True)["results"]
    expect(page.locator(".sentences q")).to_have_text([each["text"] for each in examples])


def test_a_report_names_its_list_and_says_how_much_of_it_is_printed(page, api):
    visit(page, "domain?domain=Home&kind=deviation")
    total = len(api("terms", domain="Home", k=200)["results"])
    parts = [page.get_by_role("heading", name="Vocabulary"), page.get_by_text(f"the first 20 of {total}.")]
    for media, is_visible in (("screen", False), ("print", True)):
        page.emulate_media(media=media)
        for part in parts:
            expect(part).to_be_visible(visible=is_visible)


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
