// The small parts that several views share.

import { sideName } from "./catalog.js";
import { h, put } from "./dom.js";
import { capitalised } from "./format.js";
import { address } from "./route.js";

export const wordLink = (word) => h("a.word", { href: address("word", { word }), dir: "auto" }, word);

export const wordList = (words) =>
  h(
    "span.words",
    null,
    words.map((word) => [wordLink(word), " "]),
  );

export const domainLink = (node, text = node.short, fields = {}) =>
  h(
    "a",
    {
      href: address("domain", { domain: node.parent && node.id, ...fields }),
      title: node.label,
      dir: "auto",
    },
    text,
  );

/** To a topic's page in a domain, or with `exact` to a term's sentences. */
export const mentionsAddress = (node, word, fields = {}) =>
  address("mentions", { domain: node.parent && node.id, word, ...fields });

export const crumbs = (nodes, fields) =>
  h(
    "nav.crumbs",
    { "aria-label": "Path" },
    nodes.map((node) => domainLink(node, node.name, node.parent && fields)),
  );

export const sidesHeading = (node, other) =>
  h(
    "h2",
    null,
    h("bdi", null, capitalised(sideName(node, other))),
    h("span.versus", null, " against ", h("bdi", null, sideName(other, node))),
  );

/** Links of which one is current. Each choice is `[label, address, isCurrent]`. */
export function segments(label, choices) {
  const link = ([text, href, chosen], place) =>
    h("a", { href, id: `${label}-${place}`.replaceAll(" ", "-"), "aria-current": chosen && "true" }, text);
  return h("nav.segments", { "aria-label": label }, choices.map(link));
}

const definitions = (selector, pairs) =>
  h(
    selector,
    null,
    pairs
      .filter((pair) => pair?.[1])
      .map(([name, value]) => h("div", null, h("dt", null, name), h("dd", null, value))),
  );

/** Figures under their names. A pair with no figure is left out. */
export const facts = (pairs) => definitions("dl.facts", pairs);

/** The meaning of each figure in a view, as `[name, meaning]`. */
export const legend = (pairs) =>
  h("details.legend", null, h("summary", null, "What the figures mean"), definitions("dl", pairs));

export function chip(node, onclick) {
  const remove = h("button", { type: "button", "aria-label": `Remove ${node.label}`, onclick }, "×");
  return h("span.chip", { title: node.label }, h("span", { dir: "auto" }, node.short), remove);
}

/** `file` asks the server for it. */
export function downloadButton(file) {
  const status = h("span.refusal", { role: "status" });
  const onclick = async () => {
    put(button, "Preparing…");
    put(status);
    try {
      const content = await file();
      const href = URL.createObjectURL(content);
      h("a", { href, download: content.name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      put(status, error.message);
    }
    put(button, "Download CSV");
  };
  const button = h("button", { type: "button", onclick }, "Download CSV");
  return h("span.download", null, status, button);
}
