// The proof of one topic or term in one domain: its counts, its trend, and the sentences themselves.

import { crumbs, facts, legend, mentionsAddress, segments, wordLink, wordList } from "./controls.js";
import { h, put } from "./dom.js";
import { counted, share, whole } from "./format.js";
import { bar } from "./marks.js";
import { missingDomain, nameNote } from "./names.js";
import { marked } from "./quotes.js";
import { changed } from "./route.js";
import { notice, region, unsupported, withCode } from "./states.js";
import { allTopics } from "./topics.js";
import { trendChart } from "./trend.js";

const PAGE = 10;
const TONES = [
  [null, "All"],
  ["negative", "Complaints"],
  ["positive", "Praise"],
  ["neutral", "Neutral"],
];

export async function mentionsView(catalog, query) {
  const found = await catalog.resolve(query.get("domain") || catalog.root.id);
  if (!found.node) return missingDomain(found, (domain) => changed({ domain }));
  const { node } = found;
  const word = query.get("word") ?? "";
  const exact = Boolean(query.get("exact"));
  const topics = catalog.has.topics ? await allTopics(catalog, { domain: node.id }) : null;
  const topic = exact
    ? null
    : topics?.results.find(({ words, topic }) => topic === word || words.includes(word));
  const [tone] = TONES.find(([each]) => each === query.get("tone")) ?? TONES[0];
  const tones = TONES.map(([each, label]) => [
    label,
    mentionsAddress(node, word, { tone: each, exact: exact && "1" }),
    each === tone,
  ]);
  const name = topic?.topic ?? word;
  const content = [
    crumbs([...node.ancestors, node]),
    h(
      "h1",
      null,
      h("bdi", null, name),
      " ",
      h("small", null, "in ", h("bdi", null, node.parent ? node.short : "all reviews")),
    ),
    nameNote(found),
    h(
      "p.lede",
      null,
      topic?.words.length > 1
        ? ["Counted together: ", wordList(topic.words)]
        : ["See ", wordLink(name), " in every domain."],
    ),
    topic && figures(topic, topics),
    topics?.usual !== null && catalog.has.examples && toneLegend(topic),
    h(
      "div.proof",
      null,
      h(
        "section.card",
        null,
        h(
          "div.heading",
          null,
          h("h2", null, "Sentences"),
          catalog.has.examples && topics?.usual !== null && segments("Tone", tones),
        ),
        sentences(catalog, node, { word, tone, exact }),
      ),
      topic && h("div.beside", null, trend(topic, topics), phrases(topic)),
    ),
  ];
  return { title: `${name} in ${node.name}`, node, content };
}

function figures({ reviews, complaints, praise }, domain) {
  const figure = (count, total, of) =>
    count != null && [whole(count), h("small", null, ` (${share(count, total)} of ${of})`)];
  return facts([
    ["Reviews that mention it", figure(reviews, domain.reviews, "all")],
    ["Complain", figure(complaints, reviews, "those")],
    ["Praise it", figure(praise, reviews, "those")],
  ]);
}

const toneLegend = (topic) =>
  legend([
    topic && [
      "Complain, praise",
      "A review may do both, or only name it, so the shares need not add up to 100%.",
    ],
    [
      "Tone",
      `The model’s reading of ${topic ? "the words around the marked one" : "the sentence"}. It can be wrong, and can differ from the rating that the writer gave the whole review.`,
    ],
  ]);

const trend = (topic, { period }) =>
  topic.trend.length > 0 &&
  h("section.card", null, h("h2", null, "Over time"), trendChart(topic.trend, period));

function phrases({ phrases }) {
  const most = Math.max(...phrases.map(({ reviews }) => reviews));
  const item = ({ text, tone, reviews }) =>
    h(
      "li",
      null,
      h(`span.phrases.${tone}`, null, h("q", { dir: "auto" }, text)),
      bar(reviews, most, whole(reviews), tone),
    );
  return (
    phrases.length > 0 &&
    h(
      "section.card",
      null,
      h("h2", null, "What they say"),
      h("p.hint", null, "The number of reviews with each phrase."),
      h("ul.children", null, phrases.map(item)),
    )
  );
}

function sentences(catalog, node, asked) {
  const list = h("ol.sentences");
  const extent = h("p.hint", { role: "status" });
  const rest = h("div");
  const load = async () => {
    const offset = list.children.length;
    const { results, total, note } = await catalog.get("examples", {
      ...asked,
      domain: node.id,
      k: PAGE,
      offset,
    });
    list.append(...results.map((example) => sentence(catalog, node, example)));
    const shown = list.children.length;
    const sample =
      shown < total
        ? `A fair sample of ${whole(shown)} from ${counted(total, "review")}`
        : `From ${counted(shown, "review")}`;
    put(
      extent,
      shown ? `${sample}, one sentence from each. ` : !note && "No review here mentions it in that way.",
      note && withCode(note),
    );
    if (offset) list.children[offset]?.focus({ preventScroll: true });
    return (
      results.length === PAGE &&
      shown !== total &&
      h("button.more", { type: "button", onclick: more }, "Show more")
    );
  };
  const explain = (error) =>
    error.code === "unknown_word"
      ? notice(`The model does not know “${asked.word}”`)
      : unsupported("This model keeps no sentences")(error);
  const more = () => put(rest, region("Finding the sentences…", load, explain));
  return [extent, list, more()];
}

function sentence(catalog, node, example) {
  const { text, tone, label, date, source, domain } = example;
  const review =
    example.rating == null
      ? label && `in a ${label} review`
      : `in a review rated ${example.rating}${catalog.scale ? ` of ${catalog.scale[1]}` : ""}`;
  const details = [review, date, domain !== node.path && catalog.find(domain)?.name, source].filter(Boolean);
  return h(
    "li",
    { tabindex: -1 },
    h(
      "q",
      { dir: "auto" },
      marked([...text], [example], (_, mention) => h(`mark.${tone}`, null, mention)),
    ),
    h(
      "p.hint",
      null,
      tone && tone !== "unknown" && [h(`span.verdict.${tone}`, null, tone), " · "],
      details.join(" · "),
    ),
  );
}
