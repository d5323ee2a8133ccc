// One word across the tree.

import { get } from "./api.js";
import { largest } from "./catalog.js";
import { domainLink, segments, table, wordLink, wordList } from "./controls.js";
import { downloadButton } from "./csv.js";
import { h } from "./dom.js";
import { chance, counted, signed, whole } from "./format.js";
import { bar, divergingBar } from "./marks.js";
import { COMMON_HELP } from "./ranking.js";
import { address, go } from "./route.js";
import { notice, region } from "./states.js";

const FEW_USES = 5;
const NAMED = 4;
const ORDERS = new Map([
  ["tree", { label: "Tree", key: () => 0 }],
  ["split", { label: "Most distinct", key: (use) => use.p_common, needs: "p_common" }],
  ["polarity", { label: "Polarity", key: (use) => -use.polarity, needs: "polarity" }],
  ["uses", { label: "Uses", key: (use) => -use.count }],
]);

export function wordView(catalog, query) {
  const word = query.get("word")?.trim();
  const field = h("input", {
    type: "search",
    id: "word",
    value: word,
    required: true,
    maxlength: 200,
    autocapitalize: "off",
    "aria-label": "Word",
    placeholder: "Type a word",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    go("word", { word: field.value.trim(), order: query.get("order") });
  };
  const form = h(
    "form.row.search",
    { role: "search", onsubmit },
    field,
    h("button.primary", null, "Look up"),
  );
  if (!word) {
    const lede = h(
      "p.lede",
      null,
      "See where it keeps its common meaning, where it takes on another, and where it praises or blames.",
    );
    return {
      title: "Word",
      content: [
        h("h1", null, "Follow a word through the domains"),
        lede,
        form,
        region("", () => suggestions(catalog)),
      ],
    };
  }
  const load = async () => report(catalog, await get("words", { model: catalog.model, word, k: 6 }), query);
  return { title: word, content: [form, region("Looking it up…", load, (error) => unknown(error, word))] };
}

function report(catalog, reply, query) {
  const uses = reply.domains.map((use) => ({ ...use, node: catalog.byId.get(use.id) }));
  const overall = uses.find((use) => !use.node.parent);
  const often = uses.filter((use) => use.count >= FEW_USES || use === overall);
  const orders = [...ORDERS].filter(([, { needs }]) => !needs || uses.some((use) => use[needs] != null));
  const [order, { key }] = orders.find(([name]) => name === query.get("order")) ?? orders[0];
  const state = { word: reply.word, order, rare: query.get("rare") };
  const shown = (state.rare ? uses : often).toSorted((a, b) => key(a) - key(b));
  const rare = uses.length - often.length;
  const rows = () =>
    uses.map((use) => ({ ...reply, ...use, neighbors: use.neighbors.map(({ word }) => word).join(", ") }));

  const facts = [
    ["Uses", whole(reply.count)],
    ["Domains", `${whole(uses.length - 1)} of ${whole(catalog.nodes.length - 1)}`],
  ];
  if (reply.p_common != null) facts.push(["p(common)", chance(reply.p_common)]);
  if (overall?.polarity != null) facts.push(["Polarity", signed(overall.polarity)]);
  return [
    h("h1", { dir: "auto" }, reply.word),
    h(
      "p.lede",
      null,
      verdict(
        catalog,
        often.filter((use) => use !== overall),
      ),
    ),
    h(
      "dl.facts",
      null,
      facts.map(([name, value]) => h("div", null, h("dt", null, name), h("dd", null, value))),
    ),
    h(
      "section.card",
      null,
      h(
        "div.heading",
        null,
        segments(
          "Order",
          orders.map(([name, { label }]) => [
            label,
            address("word", { ...state, order: name }),
            name === order,
          ]),
        ),
        downloadButton(
          "connote-word",
          ["model", "word", "domain", "count", "p_common", "polarity", "neighbors"],
          rows,
        ),
      ),
      table("The word in each domain", columns(shown, overall, order === "tree"), shown, 50),
      reply.p_common != null &&
        h(
          "p.hint",
          null,
          "A domain splits where p(common) is under 0.5: the word is used there unlike in the rest of its parent.",
        ),
      overall?.polarity != null &&
        h(
          "p.hint",
          null,
          "Polarity runs from blame on the left to praise on the right. The dashed line is the word’s polarity in all reviews.",
        ),
      rare > 0 &&
        h(
          "p.hint",
          null,
          `Under ${FEW_USES} uses, too few to judge by, in ${counted(rare, "domain")}. `,
          h(
            "a",
            { id: "rare", href: address("word", { ...state, rare: state.rare ? null : "1" }) },
            state.rare ? "Hide" : "Show",
          ),
        ),
    ),
  ];
}

const within = ({ parent }) => parent?.parent && h("span.hint", null, " (", h("bdi", null, parent.name), ")");
const splits = (use) => use.node.parent && use.p_common != null && use.p_common < 0.5;

function verdict(catalog, uses) {
  if (catalog.nodes.length === 1) return "This model has one domain, so a word cannot split.";
  if (!uses.length) return "No domain uses it often enough to say where it splits.";
  if (uses[0].p_common == null)
    return "This model’s method does not estimate where a word splits. Compare its nearest words instead.";
  if (catalog.version?.method === "dse")
    return "The dse method gives a word one p(common) for all domains. Compare its nearest words to see where it differs.";
  const own = uses.filter(splits).toSorted((a, b) => a.p_common - b.p_common || b.count - a.count);
  if (!own.length) return "It keeps its common meaning: no domain uses it in a clearly different way.";
  const names = own
    .slice(0, NAMED)
    .map(({ node }, place) => [place ? ", " : "", domainLink(node, node.name, "meaning"), within(node)]);
  return [
    "It has a use of its own in ",
    names,
    own.length > NAMED && ` and ${whole(own.length - NAMED)} more`,
    ".",
  ];
}

function columns(uses, overall, indented) {
  const strongest = Math.max(1, ...uses.map((use) => Math.abs(use.polarity)));
  const name = (use) =>
    h(
      "span.indented",
      { "--depth": indented ? use.node.ancestors.length : 0 },
      domainLink(use.node, use.node.name),
      !indented && within(use.node),
      splits(use) && [" ", h("span.badge", null, "splits")],
    );
  return [
    { name: "lead.domain", title: "Domain", cell: name },
    { name: "number", title: "Uses", cell: (use) => whole(use.count) },
    {
      name: "chart",
      title: "p(common)",
      help: COMMON_HELP,
      cell: (use) => (use.p_common == null ? null : bar(use.p_common, 1, chance(use.p_common))),
    },
    {
      name: "wide",
      title: "Polarity",
      cell: (use) => (use.polarity == null ? null : divergingBar(use.polarity, strongest, overall?.polarity)),
    },
    {
      name: "evidence",
      title: "Nearest words",
      cell: (use) => wordList(use.neighbors.map(({ word }) => word)),
    },
  ];
}

/** Words worth a look, from the model itself. The view works without them, so a refusal is passed over. */
async function suggestions(catalog) {
  for (const kind of ["meaning", "deviation"]) {
    const ask = ({ id }) =>
      get("terms", { model: catalog.model, domain: id, kind, k: 3, evidence: 0 }).catch(() => ({
        results: [],
      }));
    const replies = await Promise.all(largest(catalog.nodes.slice(1), 5).map(ask));
    const words = new Set(replies.flatMap(({ results }) => results.map(({ word }) => word)));
    if (words.size)
      return [
        h("p.hint", null, "Or start from a word that stands out somewhere:"),
        h(
          "p.tags",
          null,
          [...words].map((word) => wordLink(word)),
        ),
      ];
  }
  return null;
}

function unknown(error, word) {
  if (error.code !== "unknown_word") return null;
  const advice = /\s/.test(word)
    ? "Look up one word at a time."
    : "Check the spelling. Words that are very rare in the reviews are left out.";
  const near =
    error.candidates.length > 0 &&
    h(
      "span.tags",
      null,
      "Did you mean",
      error.candidates.map((each) => wordLink(each)),
    );
  return notice(`The model does not know “${word}”`, advice, near);
}
