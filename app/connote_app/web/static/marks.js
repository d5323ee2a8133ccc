// Charts of one value, small enough for a table's cell. Each stands beside its number.

import { h, svg } from "./dom.js";
import { decimal, signed, tone } from "./format.js";

const mark = (...shapes) => svg("svg.mark", { "aria-hidden": "true" }, shapes);
const share = (fraction) => `${(100 * fraction).toFixed(2)}%`;
const figure = (chart, text) => h("span.figure", null, chart, h("span.value", null, text));
const upright = (name, x) => svg(`line.${name}`, { x1: x, x2: x, y1: 0, y2: "100%" });

export function bar(value, most, text = decimal(value)) {
  const width = share(Math.max(0, value) / (most || 1));
  return figure(
    mark(
      svg("rect.track", { y: 5, height: 6, rx: 3, width: "100%" }),
      svg("rect.plain", { y: 5, height: 6, rx: 3, width }),
    ),
    text,
  );
}

/** Left of the axis is negative. `reference`, if given, is marked by a dashed line. */
export function divergingBar(value, most, reference = null) {
  const x = (each) => 0.5 + each / (2 * most);
  const box = {
    x: share(x(Math.min(0, value))),
    width: share(Math.abs(value) / (2 * most)),
    y: 3,
    height: 10,
    rx: 2,
  };
  const shapes = [
    svg(`rect.${tone(value)}`, box),
    upright("axis", "50%"),
    reference != null && upright("reference", share(x(reference))),
  ];
  return figure(mark(shapes), signed(value));
}

/** From a hollow dot, the polarity elsewhere, to a full one, the polarity here. */
export function dumbbell(from, to, most) {
  const [start, end] = [from, to].map((each) => share(0.5 + (0.45 * each) / most));
  const shapes = mark(
    svg("line.grid", { x1: 0, x2: "100%", y1: 8, y2: 8 }),
    upright("axis", "50%"),
    svg(`line.link.${tone(to - from)}`, { x1: start, x2: end, y1: 8, y2: 8 }),
    svg("circle.hollow", { cx: start, cy: 8, r: 3.5 }),
    svg(`circle.${tone(to - from)}`, { cx: end, cy: 8, r: 4 }),
  );
  return figure(shapes, `${signed(from)} → ${signed(to)}`);
}
