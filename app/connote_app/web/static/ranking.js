// One ranking of one domain's terms: the plot, and the table of evidence.

import { get } from "./api.js";
import { table, wordLink, wordList } from "./controls.js";
import { downloadButton } from "./csv.js";
import { h } from "./dom.js";
import { chance, counted, tone, whole } from "./format.js";
import { bar, dumbbell } from "./marks.js";
import { address } from "./route.js";
import { scatter } from "./scatter.js";
import { notice, region, withCode } from "./states.js";

export const KINDS = new Map([
  [
    "deviation",
    {
      label: "Vocabulary",
      axis: "Deviation",
      about: "Words that belong to this domain far more than to the others",
    },
  ],
  [
    "meaning",
    {
      label: "Meaning",
      axis: "Shift in meaning",
      about: "Words that are used elsewhere too, but mean something else here",
    },
  ],
  [
    "polarity",
    { label: "Polarity", axis: "Shift in polarity", about: "Words that praise or blame differently here" },
  ],
]);
export const COMMON_HELP =
  "The chance that the word is used here as in the rest of the parent domain, or in the domain beside it. Under 0.5, its use is the domain’s own.";

const PLOTTED = 500;
const EVIDENCE = 200;
const ALL = 10_000;
const CSV =
  "model domain against kind rank word score count count_against p_common polarity polarity_against direction neighbors neighbors_against examples";

export function ranking(catalog, node, kind, other) {
  const query = { model: catalog.model, domain: node.id, kind, against: other?.id, evidence: EVIDENCE };
  const against = other ?? node.parent;
  const versus = !node.ancestors.includes(against)
    ? against.short
    : against.parent
      ? `the rest of ${against.name}`
      : "all other reviews";
  const head = h(
    "div.heading",
    null,
    h("h2", null, h("bdi", null, node.short), h("span.versus", null, " against ", h("bdi", null, versus))),
  );

  const load = async () => {
    const { results, note } = await get("terms", { ...query, k: PLOTTED });
    if (!results.length) return nothing(node, kind, note);
    head.append(
      downloadButton(`${node.id}-${kind}`, CSV.split(" "), async () =>
        csvRows(await get("terms", { ...query, k: ALL })),
      ),
    );
    const list = table(
      `${KINDS.get(kind).label} of ${node.name}`,
      columns(results, kind, against),
      results,
      20,
    );
    const onpick = (place) => {
      list.querySelector(".picked")?.classList.remove("picked");
      const row = list.reveal(place);
      row.classList.add("picked");
      row.scrollIntoView({ block: "center" });
      row.querySelector("a").focus({ preventScroll: true });
    };
    const extent = results.length === PLOTTED ? `The top ${PLOTTED} terms` : counted(results.length, "term");
    const sides = kind === "polarity" ? " Above the line is more positive here, below it more negative." : "";
    return [
      note && h("p.hint", null, note),
      scatter(
        results.map((term) => pointOf(term, kind)),
        { title: KINDS.get(kind).axis, onpick },
      ),
      h("p.hint", null, `${extent}.${sides} Select a dot for its evidence.`),
      list,
    ];
  };
  return h(
    "section.card.ranking",
    null,
    head,
    region("Ranking the terms…", load, (error) => unsupported(error, node, other)),
  );
}

function pointOf({ word, count, score, polarity, polarity_against: elsewhere }, kind) {
  const shift = kind === "polarity" ? polarity - elsewhere : score;
  return { word, count, shift, tone: kind === "polarity" ? tone(shift) : null };
}

function columns(terms, kind, against) {
  const top = Math.max(...terms.map((term) => term.score));
  const strongest = Math.max(
    1,
    ...terms.flatMap((term) => [term.polarity, term.polarity_against]).map(Math.abs),
  );
  const pair = (here, elsewhere) =>
    h("span.pair", null, h("span", null, here), elsewhere && h("span.elsewhere", null, elsewhere));
  const near = (side, words) =>
    words?.length > 0 && [h("span.side", { title: side, dir: "auto" }, side), wordList(words)];
  const evidence = (term) => [
    h(
      "div.near",
      null,
      near("here", term.neighbors),
      near(against.parent ? against.name : "overall", term.neighbors_against),
    ),
    term.examples?.length > 0 && examples(term),
  ];
  return [
    { name: "rank", title: "#", cell: (_, place) => String(place + 1) },
    { name: "lead", title: "Term", cell: (term) => wordLink(term.word) },
    kind === "polarity"
      ? {
          name: "wide",
          title: "Polarity, elsewhere → here",
          cell: (term) => dumbbell(term.polarity_against, term.polarity, strongest),
        }
      : { name: "chart", title: "Score", cell: (term) => bar(term.score, top) },
    {
      name: "number",
      title: "Uses",
      help: "Here, and below that on the other side",
      cell: (term) =>
        pair(whole(term.count), term.count_against != null && `vs ${whole(term.count_against)}`),
    },
    {
      name: "number",
      title: "p(common)",
      help: COMMON_HELP,
      cell: (term) => (term.p_common == null ? null : chance(term.p_common)),
    },
    { name: "evidence", title: "Nearest words", cell: (term) => (term.neighbors ? evidence(term) : null) },
  ];
}

function examples({ word, examples: [first, ...others] }) {
  const pattern = new RegExp(
    `(?<![\\p{L}\\p{N}])(${word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")})(?![\\p{L}\\p{N}])`,
    "iu",
  );
  const quote = (text) =>
    h(
      "q",
      { dir: "auto" },
      text.split(pattern).map((part, place) => (place % 2 ? h("b", null, part) : part)),
    );
  return others.length
    ? h("details.examples", null, h("summary", null, quote(first)), others.map(quote))
    : h("div.examples", null, quote(first));
}

const csvRows = (reply) =>
  reply.results.map((term, place) => ({
    ...reply,
    ...term,
    rank: place + 1,
    neighbors: term.neighbors?.join(", "),
    neighbors_against: term.neighbors_against?.join(", "),
    examples: term.examples?.join("\n"),
  }));

function nothing(node, kind, note) {
  const { parent } = node;
  const wider =
    parent.parent &&
    h(
      "a",
      { href: address("domain", { domain: parent.id, kind }) },
      `look at ${parent.name}, which has more reviews`,
    );
  return notice("No term stands out", note ?? "No word differs by more than chance would explain.", [
    "Try another ranking, or ",
    wider || "compare with another domain",
    ".",
  ]);
}

function unsupported(error, node, other) {
  if (error.code !== "unsupported_by_model") return null;
  const vocabulary = h(
    "a",
    { href: address("domain", { domain: node.id, against: other?.id }) },
    "See the vocabulary instead",
  );
  return notice("This ranking is not available", withCode(error.message), vocabulary);
}
