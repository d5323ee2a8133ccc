// Charts of one value, small enough for a table's cell. Each stands beside its number.

import { h, svg } from "./dom.js";
import { decimal, signed, tone } from "./format.js";

const mark = (...shapes) => svg("svg.mark", { "aria-hidden": "true" }, shapes);
const at = (fraction) => `${(100 * fraction).toFixed(2)}%`;
const figure = (chart, text) => h("span.figure", null, chart, h("span.value", null, text));
const upright = (name, x) => svg(`line.${name}`, { x1: x, x2: x, y1: 0, y2: "100%" });

export function bar(value, most, text = decimal(value), colour = "plain") {
  const width = at(Math.max(0, value) / (most || 1));
  return figure(
    mark(
      svg("rect.track", { y: 5, height: 6, rx: 3, width: "100%" }),
      svg(`rect.${colour}`, { y: 5, height: 6, rx: 3, width }),
    ),
    text,
  );
}

/** From -1 on the left to 1 on the right. `reference`, if given, is marked by a dashed line. */
export function divergingBar(value, reference = null) {
  const x = (each) => 0.5 + each / 2;
  const box = {
    x: at(x(Math.min(0, value))),
    width: at(Math.abs(value) / 2),
    y: 3,
    height: 10,
    rx: 2,
  };
  const shapes = [
    svg("line.grid", { x1: 0, x2: "100%", y1: 8, y2: 8 }),
    svg(`rect.${tone(value)}`, box),
    upright("axis", "50%"),
    reference != null && upright("reference", at(x(reference))),
  ];
  return figure(mark(shapes), signed(value));
}

/** From a hollow dot, the polarity elsewhere, to a full one, the polarity here. */
export function dumbbell(from, to) {
  const [start, end] = [from, to].map((each) => at(0.5 + 0.47 * each));
  const shapes = mark(
    svg("line.grid", { x1: 0, x2: "100%", y1: 8, y2: 8 }),
    upright("axis", "50%"),
    svg(`line.link.${tone(to - from)}`, { x1: start, x2: end, y1: 8, y2: 8 }),
    svg("circle.hollow", { cx: start, cy: 8, r: 3.5 }),
    svg(`circle.${tone(to - from)}`, { cx: end, cy: 8, r: 4 }),
  );
  return figure(shapes, `${signed(from)} → ${signed(to)}`);
}

/** A bar that grows from the middle of a pair: to the left if `colour` is negative. */
export function wing(value, most, colour) {
  const width = value / (most || 1);
  return mark(
    svg(`rect.${colour}`, {
      x: colour === "negative" ? at(1 - width) : 0,
      width: at(width),
      y: 2,
      height: 12,
      rx: 2,
    }),
  );
}
