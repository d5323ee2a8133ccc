// What a domain's reviewers praise and complain about: a summary, and all its topics.

import { downloadButton, mentionsAddress, segments, sidesHeading } from "./controls.js";
import { h } from "./dom.js";
import { periodName, share, whole } from "./format.js";
import { bar } from "./marks.js";
import { changed, go } from "./route.js";
import { notice, region, unsupported } from "./states.js";
import { SIDES, change, phraseList, topicLegend, topicTable } from "./topic-table.js";
import { sparkline } from "./trend.js";

const SUMMARISED = 5;
const ORDERS = { discussed: "Discussed", complaints: "Complaints", praise: "Praise", rising: "Rising" };

const aboutOrder = ({ kind, since }) =>
  ({
    discussed: "The topics that the most reviews mention.",
    complaints: "The topics with more than the usual share of complaints. Large topics rank higher.",
    praise: "The topics with more than the usual share of praise. Large topics rank higher.",
    rising: since && `The topics with more complaints since ${periodName(since)} than chance would explain.`,
  })[kind];

export const allTopics = (catalog, query) =>
  catalog.get("topics", { ...query, k: catalog.most("topics", "k") });

const withoutTopics = (node) =>
  unsupported(
    "This model has no topics",
    node.parent && h("a", { href: changed({ kind: "deviation" }) }, "See the vocabulary instead"),
  );

const orderOf = (query, orders) => orders.find((each) => each === query.get("order")) ?? orders[0];

const orderSegments = (orders, chosen) =>
  segments(
    "Order",
    orders.map((order) => [ORDERS[order], changed({ order }), order === chosen]),
  );

export function topicReport(catalog, node, query) {
  const load = async () => {
    const ask = (kind) =>
      allTopics(catalog, { domain: node.id, kind, since: kind === "rising" ? query.get("since") : null });
    const discussed = await ask("discussed");
    if (!discussed.results.length) return notice("No topic stands out", discussed.note);
    const others = discussed.usual ? ["complaints", "praise", ...(discussed.period ? ["rising"] : [])] : [];
    const replies = [discussed, ...(await Promise.all(others.map(ask)))];
    const order = orderOf(query, ["discussed", ...others]);
    const reply = replies.find(({ kind }) => kind === order);
    const file = () => catalog.file("topics.csv", { domain: node.id, kind: order, since: reply.since });
    return [
      h(
        "p.lede",
        null,
        discussed.usual
          ? "What reviewers praise and complain about. Each mention is judged by its own words, not by the review’s stars."
          : "What reviewers discuss. This model was trained without ratings, so it cannot tell praise from complaints.",
        catalog.has.examples &&
          h("span.on-screen", null, " Choose a topic or a count to read its sentences."),
      ),
      others.length > 0 &&
        h(
          "div.summaries",
          null,
          replies.slice(1).map((each) => summary(each, node)),
        ),
      h(
        "section.card.topics",
        null,
        h(
          "div.heading",
          null,
          h("h2", null, "Topics"),
          others.length > 0 && orderSegments(["discussed", ...others], order),
          order === "rising" && sincePicker(reply, discussed),
          downloadButton(file),
        ),
        reply.results.length > 0
          ? [h("p.hint.order", null, aboutOrder(reply)), topicLegend(reply), topicTable(reply, node)]
          : h("p.hint", null, reply.note),
      ),
    ];
  };
  return region("Reading the topics…", load, withoutTopics(node));
}

const COMPARED_BY = { discussed: "mention", complaints: "complain about", praise: "praise" };
const COMPARED = Object.keys(COMPARED_BY);

export function topicIntroduction(query) {
  const order = orderOf(query, COMPARED);
  const about = `The topics that one side’s reviews ${COMPARED_BY[order]} more often than the other’s.`;
  return [h("p.lede", null, about), h("div.toolbar", null, orderSegments(COMPARED, order))];
}

export function topicComparison(catalog, node, other, query) {
  const asked = { domain: node.id, against: other.id, kind: orderOf(query, COMPARED) };
  const head = h("div.heading", null, sidesHeading(node, other));
  const load = async () => {
    const reply = await allTopics(catalog, asked);
    if (!reply.results.length) return notice("No topic stands out", reply.note);
    head.append(downloadButton(() => catalog.file("topics.csv", asked)));
    return [topicLegend(reply), topicTable(reply, node)];
  };
  return h(
    "section.card.topics.compared",
    null,
    head,
    region("Reading the topics…", load, withoutTopics(node)),
  );
}

function summary({ kind, results, usual, since, note }, node) {
  const isRising = kind === "rising";
  const field = isRising ? "complaints" : kind;
  const { tone, verb } = SIDES[field];
  const about = isRising
    ? since && `The share of all reviews that complain about it, before and since ${periodName(since)}.`
    : `Of the reviews that mention it, the share that ${verb}. Across all topics it is ${share(usual[field])}. Large topics rank higher.`;
  const item = (topic) =>
    h(
      "li",
      null,
      h("a", { href: mentionsAddress(node, topic.topic, { tone }), dir: "auto" }, topic.topic),
      isRising
        ? h("span.value", null, change(topic))
        : bar(
            topic[field],
            topic.reviews,
            [share(topic[field], topic.reviews), h("span.elsewhere", null, ` of ${whole(topic.reviews)}`)],
            tone,
          ),
      phraseList(topic, [tone], 2),
      isRising && sparkline(topic.trend, field),
    );
  return h(
    `section.card.summary.${tone}`,
    null,
    h("h2", null, isRising ? "Rising complaints" : ORDERS[kind]),
    results.length
      ? [h("p.hint", null, about), h("ol", null, results.slice(0, SUMMARISED).map(item))]
      : h("p.hint", null, note),
  );
}

function sincePicker({ since }, { results }) {
  const firstMonth = (period) =>
    period.replace(/Q(\d)/, (_, quarter) => String(3 * quarter - 2).padStart(2, "0"));
  const months = new Set([
    ...results[0].trend.slice(1).map(({ period }) => firstMonth(period)),
    ...(since ? [since] : []),
  ]);
  const option = (month) =>
    h("option", { value: month, selected: month === since }, `Since ${periodName(month)}`);
  const onchange = ({ target }) => go(changed({ since: target.value }));
  return h(
    "select",
    { id: "since", "aria-label": "Rising since", onchange },
    [...months].sort().reverse().map(option),
  );
}
