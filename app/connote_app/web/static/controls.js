// The small parts that several views share.

import { h, put } from "./dom.js";
import { whole } from "./format.js";
import { address } from "./route.js";

export const wordLink = (word, attributes) =>
  h("a.word", { href: address("word", { word }), dir: "auto", ...attributes }, word);

export const wordList = (words) =>
  h(
    "span.words",
    null,
    words.map((word) => [wordLink(word, { tabindex: -1 }), " "]),
  );

export const domainLink = (node, text = node.short, kind = null) =>
  h(
    "a",
    { href: address("domain", { domain: node.parent && node.id, kind }), title: node.label, dir: "auto" },
    text,
  );

/** Links of which one is current. Each choice is `[label, address, isCurrent]`. */
export function segments(label, choices) {
  const link = ([text, href, chosen]) =>
    h("a", { href, id: `choice-${text}`.replaceAll(" ", "-"), "aria-current": chosen && "true" }, text);
  return h("nav.segments", { "aria-label": label }, choices.map(link));
}

export function chip(node, onclick) {
  const remove = h("button", { type: "button", "aria-label": `Remove ${node.label}`, onclick }, "×");
  return h("span.chip", { title: node.label }, h("span", { dir: "auto" }, node.short), remove);
}

/** A field that completes a domain's path. The browser's own list works by keyboard and on phones. */
export function domainPicker(catalog, { id, label, without, onpick }) {
  const offered = (node) => !without.includes(node);
  const pick = (loosely) => {
    const text = field.value.trim();
    const matches = catalog.search(text).filter(offered);
    const node = [catalog.find(text), loosely && matches.length === 1 && matches[0]].find(
      (each) => each && offered(each),
    );
    if (text && node) {
      field.value = "";
      onpick(node);
    } else if (text && loosely) {
      field.setCustomValidity(
        matches.length
          ? "Several domains match. Choose one from the list."
          : "No other domain has that name.",
      );
      field.reportValidity();
    }
  };
  const field = h("input", {
    id,
    list: `${id}-list`,
    placeholder: `${label}…`,
    "aria-label": label,
    autocomplete: "off",
    oninput: (event) => {
      field.setCustomValidity("");
      if (!event.inputType || event.inputType === "insertReplacementText") pick(false); // Chosen, not typed.
    },
    onkeydown: (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      pick(true);
    },
  });
  const options = catalog.nodes.filter(offered).map((node) => h("option", { value: node.label }));
  return h("span.picker", null, field, h("datalist", { id: `${id}-list` }, options));
}

/**
 * A table that grows by `step` rows at a time. Each column is `{name, title, help, cell}`,
 * and one for which `cell` is always null is left out. `reveal(place)` returns an item's row.
 */
export function table(label, columns, items, step) {
  const shown = columns.filter(({ cell }) => items.some((item, place) => cell(item, place) != null));
  const body = h("tbody");
  const more = h("button.more", {
    type: "button",
    onclick: () => reveal(body.rows.length).querySelector("a")?.focus(),
  });
  const row = (item, place) =>
    h(
      "tr",
      null,
      shown.map(({ name, title, cell }) => h(`td.${name}`, { "data-title": title }, cell(item, place))),
    );
  function reveal(place) {
    const end = Math.min(items.length, (Math.floor(place / step) + 1) * step);
    for (let next = body.rows.length; next < end; next++) body.append(row(items[next], next));
    put(more, `Show more (${whole(items.length - body.rows.length)} left)`).hidden =
      body.rows.length === items.length;
    return body.rows[place];
  }
  reveal(0);
  const head = shown.map(({ name, title, help }) => h(`th.${name}`, { scope: "col", title: help }, title));
  const element = h(
    "div.table",
    null,
    h("table", { "aria-label": label }, h("thead", null, h("tr", null, head)), body),
    more,
  );
  return Object.assign(element, { reveal });
}
