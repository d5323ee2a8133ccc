def test_a_complaint_leads_to_its_sentences(client, sample_model):
    asked = {"domain": "Bedding", "kind": "complaints", "k": 3}
    topics = client.get("/v1/topics", params=asked).json()["results"]
    assert topics == sample_model.topics(**asked)["results"]
    asked = {"word": topics[0]["topic"], "domain": "Bedding", "tone": "negative"}
    reply = client.get("/v1/examples", params=asked).json()
    assert reply["total"] == topics[0]["complaints"]
    assert [each["tone"] for each in reply["results"]] == ["negative"] * 3


def test_a_date_that_cannot_be_read_is_the_callers_fault(client):
    reply = client.get("/v1/topics", params={"kind": "rising", "since": "soon"})
    assert reply.status_code in (400, 422) and reply.json()["error"]["param"] == "since"


def test_sentiment_marks_topics(client):
    body = {"reviews": ["The zipper broke."], "domain": "Bedding", "topics": True}
    (target,) = client.post("/v1/sentiment", json=body).json()["results"][0]["targets"]
    assert (target["topic"], target["tone"]) == ("zipper", "negative")
