// One word or phrase across the tree.

import { largest } from "./catalog.js";
import {
  domainLink,
  downloadButton,
  facts,
  legend,
  mentionsAddress,
  segments,
  wordLink,
  wordList,
} from "./controls.js";
import { h } from "./dom.js";
import { counted, percent, signed, whole } from "./format.js";
import { ABOUT_NEAREST, ABOUT_POLARITY, COMMON, aboutCommon, commonIsShared } from "./glossary.js";
import { bar, divergingBar } from "./marks.js";
import { address, changed, go } from "./route.js";
import { notice, region } from "./states.js";
import { table } from "./table.js";
import { ENOUGH_USES, headline, isJudged, polarityVaries, splits } from "./word-headline.js";

const FEW_USES = 5;
const NEAREST = 6;
/** Above any probability: a domain with too few uses to judge by is not called distinct. */
const LAST = 2;
const ORDERS = new Map([
  ["tree", { label: "Tree", key: () => 0 }],
  [
    "split",
    { label: "Most distinct", key: (use) => (isJudged(use) ? use.p_common : LAST), needs: "p_common" },
  ],
  ["polarity", { label: "Polarity", key: (use) => -use.polarity, needs: "polarity" }],
  ["uses", { label: "Uses", key: (use) => -use.count }],
]);

export const lookUp = (catalog, word) => catalog.get("words", { word, k: NEAREST });

export function wordView(catalog, query) {
  const word = query.get("word")?.trim();
  const field = h("input", {
    type: "search",
    id: "word",
    value: word,
    required: true,
    autocapitalize: "off",
    "aria-label": "Word or phrase",
    placeholder: "Type a word or a phrase",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    go(address("word", { word: field.value.trim(), order: query.get("order") }));
  };
  const form = h(
    "form.row.search",
    { role: "search", onsubmit },
    field,
    h("button.primary", { id: "look-up" }, "Look up"),
  );
  const onreturn = () => form.reset();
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
      onreturn,
    };
  }
  const load = async () => report(catalog, await lookUp(catalog, word), query);
  return {
    title: word,
    content: [form, region("Looking it up…", load, (error) => unknown(catalog, error, word))],
    onreturn,
  };
}

function report(catalog, reply, query) {
  const uses = reply.domains.map((use) => ({
    ...use,
    word: reply.word,
    node: catalog.byId.get(use.id),
    p_common: commonIsShared(catalog) ? null : use.p_common,
  }));
  const overall = uses.find((use) => !use.node.parent);
  const heading = [h("h1", { dir: "auto" }, reply.word), h("p.headline", null, headline(catalog, uses))];
  if (!overall.count) return [heading, h("p", null, "Nearest words: ", nearestWords(overall))];
  const byDomain = { p_common: overall.p_common != null, polarity: polarityVaries(uses) };
  const often = uses.filter((use) => use.count >= FEW_USES || use === overall);
  const orders = [...ORDERS].filter(([, { needs }]) => !needs || byDomain[needs]);
  const [order, { key }] = orders.find(([name]) => name === query.get("order")) ?? orders[0];
  const withRare = query.get("rare");
  const shown = (withRare ? uses : often).toSorted((a, b) => key(a) - key(b));
  const rare = uses.length - often.length;
  return [
    heading,
    facts([
      ["Uses", whole(reply.count)],
      catalog.nodes.length > 1 && [
        "Domains that use it",
        `${whole(uses.length - 1)} of ${whole(catalog.nodes.length - 1)}`,
      ],
      reply.p_common != null && [
        COMMON,
        [percent(reply.p_common), h("small", null, " likely, across domains")],
      ],
      (byDomain.polarity || overall.polarity) && [
        "Polarity",
        [signed(overall.polarity), h("small", null, " from −1, blame, to +1, praise")],
      ],
    ]),
    h(
      "section.card",
      null,
      h(
        "div.heading",
        null,
        segments(
          "Order",
          orders.map(([name, { label }]) => [label, changed({ order: name }), name === order]),
        ),
        downloadButton(() => catalog.file("words.csv", { word: reply.word, k: NEAREST })),
      ),
      legend([
        ["Uses", "How many times it occurs. A domain’s count includes the domains within it."],
        byDomain.p_common && aboutCommon(catalog, "in the rest of the parent domain"),
        byDomain.p_common && [
          `${COMMON} in all reviews`,
          "The chance that any one use of it has the sense that the domains share.",
        ],
        byDomain.p_common && [
          "Own use",
          `Marks a domain that is under 50%, with at least ${ENOUGH_USES} uses to judge by.`,
        ],
        byDomain.polarity && [
          ABOUT_POLARITY[0],
          `${ABOUT_POLARITY[1]} The dashed line is its polarity in all reviews.`,
        ],
        ABOUT_NEAREST,
      ]),
      rare > 0 &&
        h(
          "p.hint",
          null,
          `It has under ${FEW_USES} uses, too few to judge by, in ${counted(rare, "domain")}. `,
          h("a", { id: "rare", href: changed({ rare: withRare ? null : "1" }) }, withRare ? "Hide" : "Show"),
        ),
      table(
        "The word in each domain",
        columns(catalog, byDomain.polarity ? overall.polarity : null, order === "tree"),
        shown,
        50,
        (use) => (order === "tree" ? use.node.ancestors.length : 0),
      ),
    ),
  ];
}

const nearestWords = (use) => wordList(use.neighbors.map(({ word }) => word));

/** Without an `overallPolarity`, there is no column of polarities. */
function columns(catalog, overallPolarity, indented) {
  const name = (use) =>
    h(
      "span.indented",
      null,
      domainLink(use.node, indented ? use.node.name : use.node.short, { word: use.word }),
      splits(use) && [" ", h("span.badge", null, "own use")],
    );
  const count = ({ count, node, word }) =>
    catalog.has.examples === "all"
      ? h(
          "a",
          {
            href: mentionsAddress(node, word, { exact: "1" }),
            "aria-label": `${counted(count, "use")}: read the sentences`,
          },
          whole(count),
        )
      : whole(count);
  return [
    { name: "lead.domain", title: "Domain", cell: name },
    { name: "number", title: "Uses", cell: count },
    {
      name: "chart",
      title: COMMON,
      cell: (use) => (use.p_common == null ? null : bar(use.p_common, 1, percent(use.p_common))),
    },
    {
      name: "wide",
      title: "Polarity (−1 to +1)",
      cell: (use) => (overallPolarity == null ? null : divergingBar(use.polarity, overallPolarity)),
    },
    { name: "evidence", title: "Nearest words", cell: nearestWords },
  ];
}

/** Words worth a look, from the model itself. The view works without them, so a refusal is passed over. */
async function suggestions(catalog) {
  for (const kind of ["meaning", "deviation"]) {
    const ask = ({ id }) =>
      catalog.get("terms", { domain: id, kind, k: 3, evidence: 0 }).catch(() => ({ results: [] }));
    const replies = await Promise.all(largest(catalog.nodes.slice(1), 5).map(ask));
    const words = new Set(replies.flatMap(({ results }) => results.map(({ word }) => word)));
    if (words.size)
      return [
        h("p.hint", null, "Or start from a word that stands out somewhere:"),
        h("p.tags", null, [...words].map(wordLink)),
      ];
  }
  return null;
}

function unknown(catalog, error, word) {
  if (error.code !== "unknown_word") return null;
  const advice = /\s/.test(word)
    ? "A phrase is known only if many reviews use it. Try its words one at a time."
    : "Check the spelling. Words that are very rare in the reviews are left out.";
  const tags = (label, words) => words.length > 0 && h("span.tags", null, label, words.map(wordLink));
  // Like the suggestions, a guess is an extra: where none can be made, nothing is missing.
  const guess = async () => {
    const { results } = await catalog
      .get("neighbors", { word, guess: true, k: NEAREST })
      .catch(() => ({ results: [] }));
    return tags(
      "Guessed from its spelling, it is near",
      results.map((each) => each.word),
    );
  };
  return notice(
    `The model does not know “${word}”`,
    advice,
    tags("Did you mean", error.candidates),
    region("", guess),
  );
}
