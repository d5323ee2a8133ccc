// A domain's topics or terms, alone or beside another's. The root opens on an overview of its domains.

import { sideName } from "./catalog.js";
import { chip, crumbs, facts, segments } from "./controls.js";
import { h } from "./dom.js";
import { capitalised, onScale, share, whole } from "./format.js";
import { KINDS, aboutRanking } from "./glossary.js";
import { domainPicker, missingDomain, nameNote } from "./names.js";
import { overview, subdomains } from "./overview.js";
import { ranking, rankingIntroduction } from "./ranking.js";
import { changed, go } from "./route.js";
import { notice } from "./states.js";
import { topicComparison, topicIntroduction, topicReport } from "./topics.js";
import { wordHere } from "./word-here.js";

export async function domainView(catalog, query) {
  const found = await catalog.resolve(query.get("domain") || catalog.root.id);
  if (!found.node) return missingDomain(found, (domain) => changed({ domain }));
  const { node } = found;
  const kinds = kindsOf(catalog, node);
  const [kind] = kinds.find(([each]) => each === query.get("kind")) ?? usualKind(catalog, kinds);
  const canCompare = kind !== "domains" && catalog.nodes.length > 1;
  const beside = canCompare && query.get("against") ? await catalog.resolve(query.get("against")) : null;
  const other = beside?.node === node ? null : beside?.node;
  const word = query.get("word");

  const choices = kinds.map(([each, label]) => [label, changed({ kind: each }), each === kind]);
  const content = [
    node.parent && crumbs(node.ancestors, { kind }),
    h(
      "div.heading",
      null,
      h("h1", null, h("bdi", null, node.name)),
      h("button", { type: "button", onclick: () => print() }, "Print report"),
    ),
    nameNote(found),
    figures(catalog, node),
    h("div.toolbar", null, segments("View", choices), canCompare && comparisonControl(catalog, node, other)),
    beside && nameNote(beside, (against) => changed({ against })),
    beside?.node === node &&
      h("p.note", { role: "status" }, `Both sides are ${node.label}, so there is nothing to compare.`),
    word && wordHere(catalog, node, word),
    body(catalog, { node, other, kind, word }, query),
    h("p.source", null, source(catalog)),
  ];
  return {
    title: other ? `${node.name} and ${other.name}` : node.name,
    node,
    kind: node.parent && kind,
    content,
  };
}

function kindsOf(catalog, node) {
  const topics = ["topics", "Topics"];
  if (!node.parent) return [["domains", "Domains"], topics];
  return [topics, ...KINDS.map((kind) => [kind, aboutRanking(kind, catalog).label])];
}

/** The first that has something to show. */
const usualKind = (catalog, kinds) =>
  kinds.find(
    ([kind]) =>
      ({ domains: catalog.root.children.some(({ reviews }) => reviews > 0), topics: catalog.has.topics })[
        kind
      ] !== false,
  ) ?? kinds[0];

function figures({ scale, nodes }, { reviews, positive_share: positive, mean_rating: mean, parent }) {
  return facts([
    ["Reviews", whole(reviews)],
    !parent && nodes.length > 1 && ["Domains", whole(nodes.length - 1)],
    positive != null && ["Positive reviews", share(positive)],
    mean != null && ["Mean rating", [mean.toFixed(1), h("small", null, onScale(scale))]],
  ]);
}

function comparisonControl(catalog, node, other) {
  const onpick = (against) => go(changed({ against }));
  return other
    ? h(
        "span.row",
        null,
        h("span.hint", null, "Beside"),
        chip(other, () => onpick(null)),
      )
    : domainPicker(catalog, { id: "against", label: "Compare with", without: [node], onpick });
}

function body(catalog, { node, other, kind, word }, query) {
  if (!node.reviews)
    return notice(
      "This domain has no reviews in this model",
      "It comes from the model that this one started from, and can still score a review.",
    );
  if (kind === "domains") return overview(catalog);
  if (kind === "topics" && !other)
    return [topicReport(catalog, node, query), node.parent && subdomains(catalog, node)];
  if (kind === "topics")
    return [
      topicIntroduction(query),
      sides(node, other, (one, two) => topicComparison(catalog, one, two, query)),
    ];
  const draw = (one, two) => ranking(catalog, one, kind, two, word);
  // The root has no ranking of its own.
  if (other?.parent)
    return [rankingIntroduction(catalog, kind, "one domain", "the other"), sides(node, other, draw)];
  return [
    rankingIntroduction(catalog, kind, node.short, sideName(other ?? node.parent, node)),
    draw(node, other),
  ];
}

/** Two cards beside each other. Where they do not fit, one is shown at a time. */
function sides(node, other, draw) {
  const pairs = [
    [node, other],
    [other, node],
  ];
  const cards = pairs.map((pair) => draw(...pair));
  const choose = (chosen) =>
    cards.forEach((card, place) => {
      card.classList.toggle("behind", place !== chosen);
      buttons[place].ariaPressed = place === chosen;
    });
  const buttons = pairs.map((pair, place) =>
    h(
      "button",
      { type: "button", dir: "auto", onclick: () => choose(place) },
      capitalised(sideName(...pair)),
    ),
  );
  choose(0);
  return h(
    "div.comparison",
    null,
    h("div.segments", { role: "group", "aria-label": "Side" }, buttons),
    h("div.sides", null, cards),
  );
}

function source({ model, version }) {
  if (!version) return `From the Connote model ${model}.`;
  const { created, reviews, words, method } = version;
  return `From the Connote model ${model}, published on ${created.slice(0, 10)}: ${whole(reviews)} reviews, ${whole(words)} terms, method ${method}.`;
}
