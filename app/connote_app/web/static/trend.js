// A topic over time, as a share of each period's reviews.

import { h, svg } from "./dom.js";
import { periodName, share, whole } from "./format.js";
import { evenTicks } from "./scatter.js";
import { table } from "./table.js";

/** In a thinner period, one review would draw a spike. */
const LEAST_REVIEWS = 20;
const SERIES = {
  complaints: { label: "Complaints", colour: "negative" },
  praise: { label: "Praise", colour: "positive" },
  reviews: { label: "Mentions", colour: "plain" },
};

/** The periods that can be drawn, each with its place `x` from 0 to 1. Gaps in time stay gaps. */
function timeline(trend) {
  const month = ({ period }) => {
    const [year, part] = period.split("-");
    return 12 * year + (part.startsWith("Q") ? 3 * part.slice(1) : Number(part));
  };
  const points = trend.filter(({ total }) => total >= LEAST_REVIEWS);
  if (points.length < 2) return [];
  const [first, last] = [points[0], points.at(-1)].map(month);
  return points.map((point) => ({ ...point, x: (month(point) - first) / (last - first) }));
}

/** It stretches to fill its parent. */
function lines(points, fields, top) {
  const line = (field) => {
    const corners = points
      .map((point) => `${point.x},${1 - point[field] / point.total / (top || 1)}`)
      .join(" ");
    const { colour } = SERIES[field];
    return [
      fields.length === 1 && svg(`polygon.${colour}`, { points: `0,1 ${corners} 1,1` }),
      svg(`polyline.${colour}`, { points: corners }),
    ];
  };
  return svg(
    "svg.lines",
    { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" },
    fields.map(line),
  );
}

/** Such as "Jan 2023 to Dec 2025". Null if there is too little to draw. */
export function drawnSpan(trend) {
  const names = timeline(trend).map(({ period }) => periodName(period));
  return names.length ? `${names[0]} to ${names.at(-1)}` : null;
}

export const highest = (trend, field) =>
  Math.max(0, ...timeline(trend).map((point) => point[field] / point.total));

/** `top` is the share at its upper edge. Null if there is too little to draw. */
export function sparkline(trend, field, top = highest(trend, field)) {
  const points = timeline(trend);
  if (!points.length) return null;
  const peak = points.reduce((best, each) =>
    each[field] / each.total >= best[field] / best.total ? each : best,
  );
  const caption = peak[field] ? `peak ${share(peak[field], peak.total)}, ${periodName(peak.period)}` : "none";
  return h("span.sparkline", null, lines(points, [field], top), h("span.elsewhere", null, caption));
}

export function trendChart(trend, period) {
  const points = timeline(trend);
  if (!trend.length) return null;
  const fields = trend[0].complaints == null ? ["reviews"] : ["complaints", "praise"];
  const columns = [
    {
      name: "lead",
      title: period === "month" ? "Month" : "Quarter",
      cell: (point) => periodName(point.period),
    },
    { name: "number", title: "All reviews", cell: (point) => whole(point.total) },
    ...fields.map((field) => ({
      name: "number",
      title: SERIES[field].label,
      cell: (point) => whole(point[field]),
    })),
  ];
  const thin =
    points.length < trend.length ? ` A ${period} with under ${LEAST_REVIEWS} reviews is not drawn.` : "";
  return [
    h(
      "p.hint",
      null,
      `As a share of each ${period}’s reviews.${thin} `,
      fields.map((field) => h(`span.key.${SERIES[field].colour}`, null, SERIES[field].label)),
    ),
    points.length > 0 && chart(points, fields),
    h(
      "details.counts",
      null,
      h("summary", null, "The counts"),
      table("Counts over time", columns, trend, trend.length),
    ),
  ];
}

function chart(points, fields) {
  const top =
    1.05 * Math.max(0.01, ...points.flatMap((point) => fields.map((field) => point[field] / point.total)));
  const level = (value) => h("span.level", { "--at": value / top }, h("span", null, share(value)));
  const named = new Set([0, 0.5, 1].map((x) => points.find((point) => point.x >= x)));
  const date = ({ x, period }) => (x === 1 || x < 0.7) && h("span.date", { "--at": x }, periodName(period));
  return h(
    "div.trend",
    { role: "img", "aria-label": "The trend. Its counts follow." },
    evenTicks(0, top, 5).map(level),
    [...named].map(date),
    lines(points, fields, top),
  );
}
