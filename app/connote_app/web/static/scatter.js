// Frequency against shift. It is drawn at its real width, so that labels stay legible on a phone.

import { h, put, svg } from "./dom.js";
import { compact, counted, decimal, signed } from "./format.js";

const MARGIN = { top: 28, right: 12, bottom: 40, left: 40 };
const LINE = 13;
const REACH = 24;
const ruler = document.createElement("canvas").getContext("2d");

/** `points` are `{word, count, shift, tone}`, strongest first. `onpick` gets the place of a clicked one. */
export function scatter(points, { title, onpick }) {
  const element = h("div.scatter");
  let drawn = 0;
  new ResizeObserver(
    ([
      {
        contentRect: { width, height },
      },
    ]) => {
      if (width && width !== drawn) put(element, plot(points, (drawn = width), height, title, onpick));
    },
  ).observe(element);
  return element;
}

function plot(points, width, height, title, onpick) {
  const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
  const counts = points.map((point) => Math.max(1, point.count));
  const shifts = points.map((point) => point.shift);
  const [least, most] = [Math.min(...counts) / 1.25, Math.max(...counts) * 1.6];
  const [low, high] = [Math.min(0, ...shifts) * 1.1, Math.max(0, ...shifts) * 1.06];
  const levels = evenTicks(low, high);
  const x = (count) => left + ((right - left) * Math.log(count / least)) / Math.log(most / least);
  const y = (shift) => bottom - ((bottom - top) * (shift - low)) / (high - low || 1);
  const dots = points.map((point, place) => ({ ...point, place, x: x(counts[place]), y: y(point.shift) }));
  const labels = placeLabels(dots, { left, right, top: top - 8, bottom }, Math.round(8 + width / 36));
  const labelled = new Set(labels.map(({ dot }) => dot));

  const ring = svg("circle.ring", { r: 7, visibility: "hidden" });
  const readout = svg("text.readout", { x: right, y: 12, "text-anchor": "end" });
  const nearest = (event) => {
    const frame = chart.getBoundingClientRect();
    const [across, down] = [event.clientX - frame.left, event.clientY - frame.top];
    const label = labels.find(({ box }) =>
      overlap(box, { left: across, right: across, top: down, bottom: down }),
    );
    const distance = (dot) => Math.hypot(dot.x - across, dot.y - down);
    const dot = dots.reduce((best, each) => (distance(each) < distance(best) ? each : best));
    return label?.dot ?? (distance(dot) <= REACH ? dot : null);
  };
  const point = (dot) => {
    const value = dot && (dot.tone ? signed : decimal)(dot.shift);
    put(readout, dot && `${dot.word} · ${counted(dot.count, "use")} · ${value}`);
    chart.classList.toggle("pointing", Boolean(dot));
    ring.setAttribute("transform", `translate(${dot?.x ?? 0} ${dot?.y ?? 0})`);
    ring.setAttribute("visibility", dot ? "visible" : "hidden");
  };
  const chart = svg(
    "svg",
    {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": `${title} against frequency, for ${counted(points.length, "term")}. The table below lists them.`,
      onpointermove: (event) => point(nearest(event)),
      onpointerleave: () => point(null),
      onclick: (event) => nearest(event) && onpick(nearest(event).place),
    },
    levels.map((level) => [
      svg(level ? "line.grid" : "line.axis", { x1: left, x2: right, y1: y(level), y2: y(level) }),
      svg(
        "text.tick",
        { x: left - 8, y: y(level) + 4, "text-anchor": "end" },
        String(level).replace("-", "−"),
      ),
    ]),
    logTicks(least, most, width / 70).map((count) => [
      svg("line.axis", { x1: x(count), x2: x(count), y1: bottom, y2: bottom + 4 }),
      svg("text.tick", { x: x(count), y: bottom + 17, "text-anchor": "middle" }, compact(count)),
    ]),
    svg("text.tick", { x: 0, y: 12 }, `↑ ${title}`),
    svg("text.tick", { x: right, y: height - 4, "text-anchor": "end" }, "Uses in this domain (log scale) →"),
    dots.toReversed().map((dot) => {
      const strong = labelled.has(dot);
      return svg(`circle.dot.${dot.tone ?? "plain"}`, {
        cx: dot.x,
        cy: dot.y,
        r: strong ? 3.5 : 2.5,
        class: strong && "strong",
      });
    }),
    labels.map(({ dot, box }) => svg("text.label", { x: box.left, y: box.bottom - 3 }, dot.word)),
    ring,
    readout,
  );
  return chart;
}

/** Name the strongest dots, each on the first side where it covers no other name and no strong dot. */
function placeLabels(dots, frame, most) {
  ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;
  const around = ({ x, y }) => ({ left: x - 3, right: x + 3, top: y - 3, bottom: y + 3 });
  const taken = dots.slice(0, most).map(around);
  const labels = [];
  for (const dot of dots.slice(0, most * 5)) {
    if (labels.length === most) break;
    // Dots that touch are hard to tell apart, so only the very strongest are both named.
    const touches = (label) => dot.place >= most / 3 && overlap(around(label.dot), around(dot));
    if (labels.some((label) => overlap(label.box, around(dot)) || touches(label))) continue;
    const width = ruler.measureText(dot.word).width;
    const sides = [
      [6, -LINE / 2],
      [-6 - width, -LINE / 2],
      [-width / 2, -LINE - 5],
      [-width / 2, 5],
    ];
    const box = sides
      .map(([dx, dy]) => ({
        left: dot.x + dx,
        right: dot.x + dx + width,
        top: dot.y + dy,
        bottom: dot.y + dy + LINE,
      }))
      .find((each) => inside(each, frame) && !taken.some((other) => overlap(each, other)));
    if (!box) continue;
    taken.push({ ...box, left: box.left - 4, right: box.right + 4 }, around(dot));
    labels.push({ dot, box });
  }
  return labels;
}

const overlap = (a, b) => a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
const inside = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;

export function evenTicks(least, most, count = 7) {
  const rough = (most - least || 1) / count;
  const step = [1, 2, 5, 10]
    .map((each) => each * 10 ** Math.floor(Math.log10(rough)))
    .find((each) => each >= rough);
  const first = Math.ceil(least / step);
  const length = Math.floor(most / step) - first + 1;
  return Array.from({ length }, (_, place) => Number(((first + place) * step).toPrecision(12)));
}

function logTicks(least, most, room) {
  const ticks = (digits) =>
    Array.from({ length: 12 }, (_, power) => digits.map((digit) => digit * 10 ** power))
      .flat()
      .filter((tick) => tick >= least && tick <= most);
  const choices = [[1, 2, 3, 4, 5, 6, 8], [1, 2, 5], [1, 3], [1]].map(ticks);
  return choices.find((each) => each.length <= Math.min(room, 9)) ?? choices.at(-1);
}
