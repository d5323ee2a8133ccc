// Lists that grow a step at a time.

import { h, put } from "./dom.js";
import { whole } from "./format.js";

/**
 * Fills `list` with `draw(item, place)`. Returns `more`, which goes under the list,
 * and `reveal(place)`, which gives an item's element.
 */
export function growing(list, items, draw, step) {
  const drawn = list.children;
  const more = h("button.more", {
    type: "button",
    onclick: () => reveal(drawn.length).querySelector("a")?.focus(),
  });
  const extent = h("p.hint.on-paper");
  function reveal(place) {
    const end = Math.min(items.length, (Math.floor(place / step) + 1) * step);
    for (let next = drawn.length; next < end; next++) list.append(draw(items[next], next));
    put(more, `Show more (${whole(items.length - drawn.length)} left)`);
    put(extent, `These are the first ${whole(drawn.length)} of ${whole(items.length)}.`);
    more.hidden = extent.hidden = drawn.length === items.length;
    return drawn[place];
  }
  reveal(0);
  return { more: [more, extent], reveal };
}

/**
 * Each column is `{name, title, cell}`, and one for which `cell` is always null is left out.
 * `head` may stand in for the title above the column. `depth` gives an item's level in a tree.
 */
export function table(label, columns, items, step, depth) {
  const shown = columns.filter(({ cell }) => items.some((item, place) => cell(item, place) != null));
  const body = h("tbody");
  const row = (item, place) =>
    h(
      "tr",
      { "--depth": depth?.(item) },
      shown.map(({ name, title, cell }) => h(`td.${name}`, { "data-title": title }, cell(item, place))),
    );
  const { more, reveal } = growing(body, items, row, step);
  const heads = shown.map(({ name, title, head }) => h(`th.${name}`, { scope: "col" }, head ?? title));
  const element = h(
    "div.table",
    null,
    h("table", { "aria-label": label }, h("thead", null, h("tr", null, heads)), body),
    more,
  );
  return Object.assign(element, { reveal });
}
