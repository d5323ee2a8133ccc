// A text's sentiment in each chosen domain.

import { largest } from "./catalog.js";
import { chip, segments } from "./controls.js";
import { h, put } from "./dom.js";
import { domainPicker, nameNote } from "./names.js";
import { MARKINGS, markingKey, reviewCard, reviewLegend } from "./review-card.js";
import { changed, go } from "./route.js";
import { region, unsupported } from "./states.js";

const MAX_DOMAINS = 12;
const DRAFT = "connote-draft";

/** What was typed over the address's text and not yet scored. It lasts as long as the tab. */
function draftOver(text) {
  const draft = JSON.parse(sessionStorage.getItem(DRAFT));
  return draft?.over === text ? draft.typed : text;
}

export async function reviewView(catalog, query) {
  const text = query.get("text") ?? "";
  const names = query.getAll("domain");
  const found = await Promise.all(names.slice(0, MAX_DOMAINS).map((name) => catalog.resolve(name)));
  const named = new Set(found.map(({ node }) => node).filter(Boolean));
  const nodes = named.size ? [...named] : [catalog.root, ...largest(catalog.root.children, 3)];
  const ids = nodes.map(({ id }) => id);
  const marking = query.get("mark") === "words" ? "words" : "sentences";

  const field = h(
    "textarea",
    { id: "text", rows: 4, required: true, dir: "auto", placeholder: "Paste or type a review" },
    text,
  );
  const score = (domain) => {
    sessionStorage.removeItem(DRAFT);
    go(changed({ domain, text: field.value }));
  };
  const picker = domainPicker(catalog, {
    id: "add",
    label: "Add a domain",
    without: nodes,
    onpick: (name) => score([...ids, name]),
  });
  const onsubmit = (event) => {
    event.preventDefault();
    score([...ids, picker.typed()]);
  };
  const without = (node) => (ids.length > 1 ? ids.filter((id) => id !== node.id) : [catalog.root.id]);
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
        nodes.map((node) => chip(node, () => score(without(node)))),
        nodes.length < Math.min(MAX_DOMAINS, catalog.nodes.length) && picker,
      ),
      h("button.primary", { id: "score" }, "Score"),
    ),
  );

  const cannotScore = (error) => {
    const explanation = unsupported(
      "This model cannot score reviews",
      "The other two views work with this model.",
    )(error);
    if (explanation) put(form);
    return explanation;
  };
  const scores = region(text ? "Scoring…" : "", () => scored(catalog, nodes, text, marking), cannotScore);
  const edited = h(
    "p.note",
    { role: "status" },
    "The text has changed. Choose Score, or press Ctrl+Enter, to score it.",
  );
  const showFor = (typed) => {
    // A text area turns every kind of line ending into one.
    scores.hidden = Boolean(text) && typed.replace(/\r\n?/g, "\n") !== text.replace(/\r\n?/g, "\n");
    edited.hidden = !scores.hidden;
  };
  const onreturn = () => showFor((field.value = draftOver(text)));
  field.addEventListener("input", () => {
    showFor(field.value);
    sessionStorage.setItem(DRAFT, JSON.stringify({ over: text, typed: field.value }));
  });
  field.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit(),
  );
  onreturn();

  const content = [
    h("h1", null, "Score a review"),
    h("p.lede", null, "The same words can praise one product and dismiss another."),
    form,
    found.map((each) => nameNote(each, (name) => changed({ domain: [...ids, name] }))),
    names.length > MAX_DOMAINS &&
      h("p.note", null, `Only the first ${MAX_DOMAINS} domains of this address are shown.`),
    edited,
    scores,
  ];
  return { title: "Review", content, onreturn };
}

/** With no text yet, an empty review finds out whether the model can score at all, before anything is typed. */
async function scored(catalog, nodes, text, marking) {
  const { results } = await catalog.post("sentiment", {
    reviews: nodes.map(({ id }) => ({ text, domain: id })),
    explain: true,
    sentences: true,
    topics: catalog.has.topics,
  });
  if (!text)
    return h(
      "p.hint",
      null,
      "Enter a review and choose Score, or press Ctrl+Enter. Add domains to see where it reads differently.",
    );
  const strongest = Math.max(
    ...results.flatMap(({ explanation }) => explanation.map(({ weight }) => Math.abs(weight))),
  );
  const choices = Object.entries(MARKINGS).map(([mark, label]) => [
    label,
    changed({ mark }),
    mark === marking,
  ]);
  return [
    results.some(({ tone }) => tone !== "unknown") && [
      h("div.toolbar.marking", null, segments("Marks", choices), markingKey(catalog, marking)),
      reviewLegend(results),
    ],
    h(
      "div.cards.scores",
      null,
      results.map((result, place) => reviewCard(nodes[place], result, { text, marking, strongest })),
    ),
  ];
}
