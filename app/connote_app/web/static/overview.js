// A card for each domain below another: how its reviews lean, and what stands out in them.

import { largest } from "./catalog.js";
import { domainLink, legend, mentionsAddress, wordLink } from "./controls.js";
import { h } from "./dom.js";
import { counted, share, whole } from "./format.js";
import { aboutRanking } from "./glossary.js";
import { bar } from "./marks.js";
import { address } from "./route.js";
import { notice, region, withCode } from "./states.js";
import { growing } from "./table.js";

const CARDS = 12;
const CHILDREN = 6;

/** A model that started from another also has that one's domains, perhaps with no review of its own. */
const reviewed = (node) => node.children.filter(({ reviews }) => reviews > 0);

export function overview(catalog) {
  if (!reviewed(catalog.root).length)
    return notice(
      "This model has one domain, so there is nothing to compare",
      withCode(
        "Train on reviews with a category column (`--domain COL`), or lower --min-reviews if the categories are small.",
      ),
      ["You can still ", h("a", { href: address("word") }, "look up a word"), "."],
    );
  const offer = catalog.has.topics
    ? "what its reviewers praise and complain about"
    : "the words that set it apart";
  const bars =
    catalog.root.positive_share == null
      ? ""
      : " Each bar is the share of its rated reviews that are positive.";
  return [
    h("p.lede", null, `A domain is a category of reviews. Choose one to see ${offer}.${bars}`),
    cardLegend(catalog),
    cards(catalog, catalog.root, "h2"),
  ];
}

export const subdomains = (catalog, node) =>
  reviewed(node).length > 0 &&
  h(
    "section.part",
    null,
    h("h2", null, "Within ", h("bdi", null, node.name)),
    cardLegend(catalog),
    cards(catalog, node, "h3"),
  );

function cardLegend(catalog) {
  const isRated = catalog.root.positive_share != null;
  const { label, about } = aboutRanking("deviation", catalog);
  return legend([
    isRated && [
      "Positive",
      "The share of rated reviews that their writers rated well, such as 4 or 5 stars of 5. The rest are neutral or negative.",
    ],
    isRated &&
      catalog.has.topics && [
        "Complaints and praise",
        "The leading topics with more complaints, or more praise, than is usual in the domain.",
      ],
    [label, about("the domain", "the rest of its parent")],
  ]);
}

function cards(catalog, node, level) {
  const list = h("div.cards");
  return [list, growing(list, largest(reviewed(node)), (child) => card(catalog, child, level), CARDS).more];
}

const positiveBar = ({ positive_share: positive }, unit = "") =>
  positive != null && bar(positive, 1, `${share(positive)}${unit}`, "positive");

function card(catalog, node, level) {
  const child = (each) =>
    h(
      "li",
      null,
      domainLink(each, each.name),
      positiveBar(each) || h("span.hint", null, counted(each.reviews, "review")),
    );
  const others = reviewed(node).length - CHILDREN;
  return h(
    "section.card.domain",
    null,
    h(
      "div.heading",
      null,
      h(level, null, domainLink(node)),
      h("span.hint", null, counted(node.reviews, "review")),
    ),
    positiveBar(node, " positive"),
    region("Loading…", () => highlights(catalog, node)),
    reviewed(node).length > 0 &&
      h(
        "ul.children",
        { "aria-label": "Subdomains" },
        largest(reviewed(node), CHILDREN).map(child),
        others > 0 && h("li", null, domainLink(node, `and ${whole(others)} more`)),
      ),
  );
}

async function highlights(catalog, node) {
  const row = (title, colour, links) =>
    links.length > 0 && [h("dt", null, title), h(`dd.tags.${colour}`, null, links)];
  const topics = async (kind, tone) => {
    const { results } = await catalog.get("topics", { domain: node.id, kind, k: 3 });
    return results.map(({ topic }) =>
      h("a", { href: mentionsAddress(node, topic, { tone }), dir: "auto" }, topic),
    );
  };
  const isJudged = catalog.has.topics && (await catalog.get("topics", { k: 1 })).usual;
  const [terms, praise = [], complaints = []] = await Promise.all([
    catalog.get("terms", { domain: node.id, k: isJudged ? 3 : 10, evidence: 0 }),
    ...(isJudged ? [topics("praise", "positive"), topics("complaints", "negative")] : []),
  ]);
  const rows = [
    row("Complaints", "negative", complaints),
    row("Praise", "positive", praise),
    row(
      "Vocabulary",
      "plain",
      terms.results.map(({ word }) => wordLink(word)),
    ),
  ];
  return rows.some(Boolean)
    ? h("dl.highlights", null, rows)
    : h("p.hint", null, terms.note ?? "Nothing stands out.");
}
