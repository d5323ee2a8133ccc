// A text's sentiment in each chosen domain, with the words that drove it.

import { post } from "./api.js";
import { largest } from "./catalog.js";
import { chip, domainLink, domainPicker } from "./controls.js";
import { h, put } from "./dom.js";
import { percent, signed, tone } from "./format.js";
import { go } from "./route.js";
import { notice, region, withCode } from "./states.js";

const MAX_DOMAINS = 12;
const DRIVERS = 6;
/** Under this share of the strongest word's weight, a highlight is only clutter. */
const FAINT = 0.2;

export async function reviewView(catalog, query) {
  const text = query.get("text") ?? "";
  const named = await Promise.all(
    query
      .getAll("domain")
      .slice(0, MAX_DOMAINS)
      .map((name) => catalog.resolve(name)),
  );
  const nodes = named.length ? [...new Set(named)] : [catalog.root, ...largest(catalog.root.children, 3)];

  const field = h(
    "textarea",
    { id: "text", rows: 4, required: true, dir: "auto", placeholder: "Paste or type a review" },
    text,
  );
  const show = (chosen) => go("review", { domain: chosen.map(({ id }) => id), text: field.value });
  const onsubmit = (event) => {
    event.preventDefault();
    show(nodes);
  };
  field.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit(),
  );
  const without = (node) => (nodes.length > 1 ? nodes.filter((each) => each !== node) : [catalog.root]);
  const picker = {
    id: "add",
    label: "Add a domain",
    without: nodes,
    onpick: (node) => show([...nodes, node]),
  };
  const form = h(
    "form",
    { onsubmit },
    h("label", { for: "text" }, "Review"),
    field,
    h(
      "div.toolbar",
      null,
      h(
        "div.row.chips",
        { role: "group", "aria-label": "Domains" },
        nodes.map((node) => chip(node, () => show(without(node)))),
        nodes.length < Math.min(MAX_DOMAINS, catalog.nodes.length) && domainPicker(catalog, picker),
      ),
      h("button.primary", { id: "score" }, "Score"),
    ),
  );

  // With no text yet, an empty review finds out whether the model can score at all, before anything is typed.
  const load = async () => {
    const { results } = await post("sentiment", {
      model: catalog.model,
      explain: true,
      reviews: nodes.map(({ id }) => ({ text, domain: id })),
    });
    if (!text)
      return h(
        "p.hint",
        null,
        "Enter a review and choose Score, or press Ctrl+Enter. Add domains to see where it reads differently.",
      );
    const strongest = Math.max(
      ...results.flatMap(({ explanation = [] }) => explanation.map(({ weight }) => Math.abs(weight))),
    );
    return [
      h(
        "div.cards.scores",
        null,
        results.map((result, place) => card(nodes[place], result, text, strongest)),
      ),
      strongest > 0 &&
        h(
          "p.hint",
          null,
          h("mark.positive", null, "Towards positive"),
          " ",
          h("mark.negative", null, "towards negative"),
          " A deeper shade moved the score more.",
        ),
    ];
  };
  const unsupported = (error) => {
    if (error.code !== "unsupported_by_model") return null;
    put(form);
    return notice(
      "This model cannot score reviews",
      withCode(error.message),
      "The other two views work with this model.",
    );
  };
  const lede = h("p.lede", null, "The same words can praise one product and dismiss another.");
  return {
    title: "Review",
    content: [h("h1", null, "Score a review"), lede, form, region(text ? "Scoring…" : "", load, unsupported)],
  };
}

function card(node, { label, probability, rating, coverage, explanation = [] }, text, strongest) {
  const head = h(
    "div.heading",
    null,
    h("h2", null, domainLink(node)),
    h(`span.verdict.${label}`, null, label),
  );
  if (label === "unknown") {
    const known = `It knows ${Math.round(coverage * 100)}% of the words.`;
    return h(
      "section.card",
      null,
      head,
      h(
        "p.hint",
        null,
        `The model cannot read enough of this text to score it. ${known} Try a longer review, in the language that it was trained on.`,
      ),
    );
  }
  const figures = [`${percent(probability)} likely positive`];
  if (rating != null) figures.push(`predicted rating ${rating.toFixed(1)}`);
  if (coverage < 0.995) figures.push(`${Math.round(coverage * 100)}% of words known`);
  const ranked = explanation.toSorted((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
  const telling = ranked.filter(({ weight }) => Math.abs(weight) >= FAINT * Math.abs(ranked[0].weight));
  const drivers = telling.slice(0, DRIVERS);
  return h(
    "section.card",
    null,
    head,
    h("div.gauge", { "aria-hidden": "true", "--at": `${probability * 100}%` }),
    h("p.hint", null, figures.join(" · ")),
    h(
      "p.review",
      { dir: "auto", tabindex: text.length > 500 ? 0 : null },
      highlighted(text, telling, strongest),
    ),
    h(
      "ul.drivers",
      { "aria-label": "Strongest words" },
      drivers.map((span) =>
        h(
          "li",
          null,
          h("bdi", null, span.text),
          " ",
          h(`span.${tone(span.weight)}`, null, signed(span.weight)),
        ),
      ),
    ),
  );
}

/** Offsets count code points. Where spans overlap, their weights add up. */
function highlighted(text, spans, strongest) {
  const characters = [...text];
  const cuts = [...new Set([0, characters.length, ...spans.flatMap(({ start, end }) => [start, end])])].sort(
    (a, b) => a - b,
  );
  return cuts.slice(1).map((to, place) => {
    const from = cuts[place];
    const piece = characters.slice(from, to).join("");
    const weight = spans.reduce(
      (sum, span) => sum + (span.start <= from && to <= span.end ? span.weight : 0),
      0,
    );
    const shade = `${Math.round(8 + 34 * Math.min(1, Math.abs(weight) / strongest))}%`;
    return weight ? h(`mark.${tone(weight)}`, { title: signed(weight), "--shade": shade }, piece) : piece;
  });
}
