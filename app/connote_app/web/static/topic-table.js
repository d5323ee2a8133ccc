// The table of a domain's topics, and what its figures mean.

import { legend, mentionsAddress } from "./controls.js";
import { h } from "./dom.js";
import { counted, periodName, share, whole } from "./format.js";
import { wing } from "./marks.js";
import { table } from "./table.js";
import { drawnSpan, highest, sparkline } from "./trend.js";

const ROWS = 15;
export const SIDES = {
  complaints: { tone: "negative", verb: "complain" },
  praise: { tone: "positive", verb: "praise it" },
};

export const change = ({ earlier, recent }) =>
  `${share(earlier.complaints, earlier.total)} → ${share(recent.complaints, recent.total)}`;

/** A line for each tone. */
export function phraseList({ phrases }, tones, count) {
  const line = (tone) => {
    const chosen = phrases.filter((phrase) => phrase.tone === tone).slice(0, count);
    return (
      chosen.length > 0 &&
      h(
        `span.phrases.${tone}`,
        null,
        chosen.map(({ text }) => [h("q", { dir: "auto" }, text), " "]),
      )
    );
  };
  const lines = tones.map(line).filter(Boolean);
  return lines.length ? lines : null;
}

export function topicTable(reply, node) {
  const { results, kind, usual } = reply;
  const most = Math.max(...results.flatMap((topic) => [topic.praise, topic.complaints]));
  const link = (topic, field, text = whole(topic[field])) => {
    const { tone, verb } = SIDES[field];
    const label = `${topic.topic}: ${text} ${verb}`;
    return h(`a.${tone}`, { href: mentionsAddress(node, topic.topic, { tone }), "aria-label": label }, text);
  };
  const balance = (topic) =>
    h(
      "span.wings",
      { "--digits": whole(most).length },
      link(topic, "complaints"),
      wing(topic.complaints, most, "negative"),
      wing(topic.praise, most, "positive"),
      link(topic, "praise"),
    );
  const name = ({ topic, words }) => [
    h("a.word", { href: mentionsAddress(node, topic), dir: "auto" }, topic),
    h(
      "span.elsewhere.forms",
      { dir: "auto" },
      words
        .filter((word) => word !== topic)
        .slice(0, 3)
        .join(", "),
    ),
  ];
  const field = { discussed: "reviews", rising: "complaints" }[kind] ?? kind;
  const pair = (above, below) =>
    h("span.pair", null, h("span", null, above), h("span.elsewhere", null, below));
  const trended = !usual ? "reviews" : kind === "praise" ? "praise" : "complaints";
  const top = Math.max(...results.map(({ trend }) => highest(trend, trended)));
  const titles = { reviews: "Mentions", complaints: "Complaints", praise: "Praise" };
  const columns = [
    { name: "lead", title: "Topic", cell: name },
    reply.against
      ? {
          name: "number",
          title: `Reviews that ${SIDES[field]?.verb ?? "mention it"}`,
          cell: (topic) =>
            pair(
              share(topic[field], reply.reviews),
              `vs ${share(topic.against[field], topic.against.total)}`,
            ),
        }
      : {
          name: "number",
          title: "Reviews",
          cell: (topic) => pair(whole(topic.reviews), share(topic.reviews, reply.reviews)),
        },
    kind === "rising"
      ? { name: "number", title: "Before → since", cell: (topic) => link(topic, "complaints", change(topic)) }
      : {
          name: "balance",
          title: "Complaints and praise",
          head: h("span.wings", null, h("span", null, "Complaints"), " ", h("span", null, "Praise")),
          cell: (topic) => usual && balance(topic),
        },
    {
      name: "evidence",
      title: "What they say",
      cell: (topic) => phraseList(topic, ["negative", "positive"], 3),
    },
    {
      name: "spark",
      title: `${titles[trended]} over time`,
      cell: (topic) => (reply.against ? null : sparkline(topic.trend, trended, top)),
    },
  ];
  return table(`Topics of ${node.name}`, columns, results, ROWS);
}

export function topicLegend({ kind, usual, period, since, against, reviews, results: [{ trend }] }) {
  const all = counted(reviews, "review");
  const counts =
    kind === "rising"
      ? [
          "Before → since",
          `The share of all reviews that complain about it, before and since ${periodName(since)}.`,
        ]
      : [
          "Complaints and praise",
          "How many of those reviews complain about it, and how many praise it. A review may do both, or only name it. The longest bar is this list’s largest count.",
        ];
  return legend([
    ["Topic", "A thing that reviewers judge, with its other names."],
    against
      ? ["Shares", `Of this side’s ${all}, and after “vs”, of the other side’s.`]
      : ["Reviews", `How many mention the topic, and their share of all ${all}.`],
    usual && counts,
    usual && [
      "What they say",
      "Phrases that several people used of it: complaints after −, and praise after +.",
    ],
    !against && ["Over time", aboutLines(trend, period)],
  ]);
}

function aboutLines(trend, period) {
  if (!period) return "These reviews have no dates, so there are no trends.";
  const span = drawnSpan(trend);
  return span
    ? `The share of each ${period}’s reviews, from ${span}. All lines have the same scale, and the peak is a line’s highest point.`
    : `Too few ${period}s have enough reviews to draw a trend.`;
}
