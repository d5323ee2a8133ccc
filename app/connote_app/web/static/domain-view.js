// A domain's terms, alone or beside another's. The root, which has no terms, shows an overview.

import { get } from "./api.js";
import { largest } from "./catalog.js";
import { chip, domainLink, domainPicker, segments, wordLink } from "./controls.js";
import { h } from "./dom.js";
import { counted, whole } from "./format.js";
import { KINDS, ranking } from "./ranking.js";
import { address, go } from "./route.js";
import { notice, region } from "./states.js";

const CARDS = 12;

export async function domainView(catalog, query) {
  const asked = query.get("domain");
  const node = asked ? await catalog.resolve(asked) : catalog.root;
  const merged =
    asked &&
    !catalog.find(asked) &&
    h("p.hint", { role: "status" }, `In this version, “${asked}” counts as ${node.label}.`);
  if (!node.parent) return { title: "Domains", node, content: [merged, overview(catalog)] };
  const kind = KINDS.has(query.get("kind")) ? query.get("kind") : "deviation";
  const named = query.get("against") && (await catalog.resolve(query.get("against")));
  const other = named && named !== node ? named : null;
  const state = { domain: node.id, kind, against: other?.id };

  const onpick = ({ id }) => go("domain", { ...state, against: id });
  const comparison = other
    ? h(
        "span.row",
        null,
        h("span.hint", null, "Beside"),
        chip(other, () => onpick({})),
      )
    : domainPicker(catalog, { id: "against", label: "Compare with", without: [node], onpick });
  const kinds = [...KINDS].map(([each, { label }]) => [
    label,
    address("domain", { ...state, kind: each }),
    each === kind,
  ]);
  const content = [
    h(
      "nav.crumbs",
      { "aria-label": "Path" },
      node.ancestors.map((each) => domainLink(each, each.name, each.parent && kind)),
    ),
    h("h1", null, h("bdi", null, node.name), " ", h("small", null, counted(node.reviews, "review"))),
    merged,
    h("div.toolbar", null, segments("Ranking", kinds), comparison),
    h("p.lede", null, `${KINDS.get(kind).about}.`),
    h(
      "div.sides",
      null,
      ranking(catalog, node, kind, other),
      other?.parent && ranking(catalog, other, kind, node),
    ),
  ];
  return { title: other ? `${node.name} and ${other.name}` : node.name, node, kind, content };
}

function overview(catalog) {
  const { root, version, nodes } = catalog;
  const facts = [
    ["Reviews", whole(root.reviews)],
    ["Domains", whole(nodes.length - 1)],
  ];
  if (version)
    facts.push(
      ["Words", whole(version.words)],
      ["Method", version.method],
      ["Published", version.created.slice(0, 10)],
    );
  const shown = largest(root.children, CARDS);
  return [
    h("h1", null, "What each category says in its own way"),
    shown.length > 0 &&
      h(
        "p.lede",
        null,
        "Choose a domain to see the words that set it apart, in vocabulary, meaning and polarity.",
      ),
    h(
      "dl.facts",
      null,
      facts.map(([name, value]) => h("div", null, h("dt", null, name), h("dd", null, value))),
    ),
    shown.length
      ? h(
          "div.cards",
          null,
          shown.map((node) => summary(catalog, node)),
        )
      : notice(
          "This model has one domain, so there is nothing to compare",
          "Train on reviews with a category column (--domain COL), or lower --min-reviews if the categories are small.",
          ["You can still ", h("a", { href: address("word") }, "look up a word"), "."],
        ),
    root.children.length > CARDS &&
      h("p.hint", null, `These are the ${CARDS} largest. The tree has them all.`),
  ];
}

function summary(catalog, node) {
  const load = async () => {
    const { results, note } = await get("terms", {
      model: catalog.model,
      domain: node.id,
      k: 12,
      evidence: 0,
    });
    return results.length
      ? h(
          "p.tags",
          null,
          results.map(({ word }) => wordLink(word, { tabindex: -1 })),
        )
      : h("p.hint", null, note ?? "No term stands out.");
  };
  const below = node.children.length ? ` · ${counted(node.children.length, "subdomain")}` : "";
  return h(
    "section.card",
    null,
    h("h2", null, domainLink(node)),
    h("p.hint", null, counted(node.reviews, "review"), below),
    region("Loading…", load),
  );
}
