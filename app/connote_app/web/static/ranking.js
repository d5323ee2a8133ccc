// One ranking of one domain's terms: the plot, and the table of evidence.

import { sideName, sideReviews } from "./catalog.js";
import { downloadButton, legend, mentionsAddress, sidesHeading, wordLink, wordList } from "./controls.js";
import { h } from "./dom.js";
import { counted, percent, tone, whole } from "./format.js";
import { ABOUT_NEAREST, ABOUT_POLARITY, COMMON, aboutCommon, aboutRanking } from "./glossary.js";
import { bar, dumbbell } from "./marks.js";
import { quoteWith } from "./quotes.js";
import { changed } from "./route.js";
import { scatter } from "./scatter.js";
import { notice, region, unsupported, withCode } from "./states.js";
import { table } from "./table.js";

const ROWS = 20;
/** Fewer dots make no picture, and would push their own rows out of sight. */
const LEAST_PLOTTED = 5;

export function rankingIntroduction(catalog, kind, here, there) {
  const { label, about, figure, meaning } = aboutRanking(kind, catalog);
  return [
    h("h2.on-paper", null, label),
    h("p.lede", null, about(here, there)),
    legend([
      [figure, meaning],
      kind === "polarity" && ABOUT_POLARITY,
      ["Uses", "How many times the word occurs here, and after “vs”, on the other side."],
      aboutCommon(catalog, "on the other side"),
      ABOUT_NEAREST,
    ]),
  ];
}

/** `followed` is a word to point out. */
export function ranking(catalog, node, kind, other, followed) {
  const query = { domain: node.id, kind, against: other?.id };
  const against = other ?? node.parent;
  const { label, figure } = aboutRanking(kind, catalog);
  const head = h("div.heading", null, sidesHeading(node, against));

  const load = async () => {
    const most = catalog.most("terms", "evidence"); // So every row that is shown has its evidence.
    const { results, note } = await catalog.get("terms", { ...query, k: most, evidence: most });
    if (!results.length) return nothing(node, note);
    head.append(downloadButton(() => catalog.file("terms.csv", query)));
    const list = table(
      `${label} of ${node.name}`,
      columns(catalog, results, { node, against, kind, figure }),
      results,
      ROWS,
    );
    const pick = (place) => {
      list.querySelector(".picked")?.classList.remove("picked");
      const row = list.reveal(place);
      row.classList.add("picked");
      return row;
    };
    const onpick = (place) => {
      const row = pick(place);
      row.scrollIntoView({ block: "center" });
      row.querySelector("a").focus({ preventScroll: true });
    };
    const isCut = results.length === most;
    const extent = isCut ? `The top ${most} terms` : counted(results.length, "term");
    const sizes = `${counted(sideReviews(node, against), "review")} against ${whole(sideReviews(against, node))}`;
    return [
      note && h("p.hint", null, note),
      followed && standing(followed, results, onpick),
      h(
        "p.hint.extent",
        null,
        `${extent}, from ${sizes}. `,
        isCut && h("span.on-screen", null, "The download has every term. "),
        aboutSentences(catalog, results),
      ),
      results.length >= LEAST_PLOTTED && plot(results, kind, { title: figure, onpick }),
      list,
    ];
  };
  const vocabulary = h("a", { href: changed({ kind: "deviation" }) }, "See the vocabulary instead");
  return h(
    "section.card.ranking",
    null,
    head,
    region("Ranking the terms…", load, unsupported("This ranking is not available", vocabulary)),
  );
}

function standing(word, terms, onpick) {
  const place = terms.findIndex((term) => term.word === word);
  const show = h("button", { type: "button", onclick: () => onpick(place) }, "Go to its row");
  return h(
    "p.hint",
    null,
    place < 0 ? `“${word}” is not among these terms.` : [`“${word}” is number ${place + 1} here. `, show],
  );
}

function aboutSentences(catalog, terms) {
  const quoted = terms.filter((term) => term.examples.length).length;
  if (catalog.has.examples === "all" || quoted === terms.length) return null;
  const extent = quoted ? `sentences for only ${quoted} of these terms` : "no sentences for these terms";
  return withCode(`This model keeps ${extent}. Training with --keep-text keeps them all.`);
}

function plot(terms, kind, options) {
  const points = terms.map((term) => pointOf(term, kind));
  return [
    scatter(points, options),
    h(
      "p.hint",
      null,
      kind === "polarity" && "Above 0 is more positive here, below it more negative. ",
      h("span.on-screen", null, "Select a dot for its evidence."),
    ),
  ];
}

function pointOf({ word, count, score, polarity, polarity_against: elsewhere }, kind) {
  const shift = kind === "polarity" ? polarity - elsewhere : score;
  return { word, count, shift, tone: kind === "polarity" ? tone(shift) : null };
}

function columns(catalog, terms, { node, against, kind, figure }) {
  const top = Math.max(...terms.map((term) => term.score));
  const near = (side, words) => [
    h("span.side", { dir: "auto" }, side),
    words.length ? wordList(words) : h("span.hint", null, "too few uses to tell"),
  ];
  const isInside = node.ancestors.includes(against);
  const evidence = (term) => [
    h(
      "div.near",
      null,
      near("here", term.neighbors),
      near(isInside ? "elsewhere" : sideName(against, node), term.neighbors_against),
    ),
    term.examples.length > 0 && examples(term),
    catalog.has.examples === "all" &&
      h(
        "a.onward",
        {
          href: mentionsAddress(node, term.word, { exact: "1" }),
          "aria-label": `All sentences with ${term.word}`,
        },
        "All sentences",
      ),
  ];
  return [
    { name: "rank", title: "#", cell: (_, place) => String(place + 1) },
    { name: "lead", title: "Term", cell: (term) => wordLink(term.word) },
    kind === "polarity"
      ? {
          name: "wide",
          title: "Polarity (−1 to +1), other side → here",
          cell: (term) => dumbbell(term.polarity_against, term.polarity),
        }
      : { name: "chart", title: figure, cell: (term) => bar(term.score, top) },
    {
      name: "number",
      title: "Uses",
      cell: (term) =>
        h(
          "span.pair",
          null,
          h("span", null, whole(term.count)),
          h("span.elsewhere", null, `vs ${whole(term.count_against)}`),
        ),
    },
    {
      name: "number",
      title: COMMON,
      cell: (term) => (term.p_common == null ? null : percent(term.p_common)),
    },
    { name: "evidence", title: "Nearest words", cell: evidence },
  ];
}

function examples({ word, examples }) {
  const [first, ...others] = examples
    .toSorted((a, b) => a.length - b.length)
    .map((text) => quoteWith(word, text));
  return others.length
    ? h("details.examples", null, h("summary", null, first), others)
    : h("div.examples", null, first);
}

function nothing({ parent }, note) {
  const wider =
    parent.parent &&
    h("a", { href: changed({ domain: parent.id }) }, `look at ${parent.name}, which has more reviews`);
  return notice("No term stands out", note ?? "No word differs by more than chance would explain.", [
    "Try another ranking, or ",
    wider || "compare with another domain",
    ".",
  ]);
}
