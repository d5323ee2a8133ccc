// One domain's reading of a text: its tone, its sentences and topics, and the words that drove it.

import { domainLink, legend, mentionsAddress } from "./controls.js";
import { h } from "./dom.js";
import { onScale, percent, share, signed, tone as toneOf } from "./format.js";
import { marked } from "./quotes.js";

export const MARKINGS = { sentences: "Sentences", words: "Words" };
const DRIVERS = 6;
/** Under this share of the strongest word's weight, a highlight is only clutter. */
const FAINT = 0.2;

export function markingKey(catalog, marking) {
  const sample = (tone, text = tone) => [h(`mark.${tone}`, null, text), " "];
  const topics = catalog.has.topics
    ? [h("b", null, "Topics"), " are in bold."]
    : "This model has no topics to mark.";
  return marking === "words"
    ? h(
        "p.hint",
        null,
        sample("positive", "towards positive"),
        sample("negative", "towards negative"),
        "A deeper shade moved the score more.",
      )
    : h(
        "p.hint",
        null,
        sample("positive"),
        sample("negative"),
        sample("mixed"),
        "A neutral sentence has no mark. ",
        topics,
      );
}

export const reviewLegend = (results) =>
  legend([
    [
      "Tone",
      "Positive, negative, neutral (no clear opinion) or mixed (both clear praise and clear blame). A mixed review may still lean far to one side.",
    ],
    [
      "Likely to be positive",
      "The lean: the chance that its writer would rate it well rather than badly. The dot shows it, from 0% on the left to 100% on the right.",
    ],
    results.some(({ rating }) => rating != null) && [
      "Predicted rating",
      "The rating that such a text has on average in this domain.",
    ],
    [
      "Strongest words",
      "How far each moved the lean, in log-odds: +1 takes 50% to 73%, and −1 takes it to 27%.",
    ],
  ]);

export function reviewCard(node, result, { text, marking, strongest }) {
  const { tone, probability, coverage, explanation, targets = [] } = result;
  const head = h("div.heading", null, h("h2", null, domainLink(node)), h(`span.verdict.${tone}`, null, tone));
  if (tone === "unknown") {
    const advice = "Try a longer review, in the language that it was trained on.";
    return h(
      "section.card",
      null,
      head,
      h(
        "p.hint",
        null,
        `The model knows ${share(coverage)} of the words, too few to score the text. ${advice}`,
      ),
    );
  }
  const figures = [`${percent(probability)} likely to be a positive review`];
  if (result.rating != null)
    figures.push(`predicted rating ${result.rating.toFixed(1)}${onScale(result.scale)}`);
  if (coverage < 0.995) figures.push(`${share(coverage)} of words known`);
  const ranked = explanation.toSorted((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
  const telling = ranked.filter(({ weight }) => Math.abs(weight) >= FAINT * Math.abs(ranked[0].weight));
  const driver = ({ text, weight }) =>
    h("li", null, h("bdi", null, text), " ", h(`span.${toneOf(weight)}`, null, signed(weight)));
  const topic = ({ topic, tone }) =>
    h(
      "li",
      null,
      h("a", { href: mentionsAddress(node, topic), dir: "auto" }, topic),
      " ",
      h(`span.${tone}`, null, tone),
    );
  const distinct = new Map(targets.map((target) => [`${target.tone} ${target.topic}`, target]));
  return h(
    "section.card",
    null,
    head,
    h("div.gauge", { "aria-hidden": "true", "--at": `${probability * 100}%` }),
    h("p.hint", null, figures.join(" · ")),
    h(
      "p.review",
      { dir: "auto", tabindex: text.length > 300 ? 0 : null },
      marking === "words"
        ? byWord([...text], telling, strongest)
        : bySentence([...text], result.sentences, targets),
    ),
    list("Topics", [...distinct.values()].map(topic)),
    list(
      "Strongest words, with their push towards positive (+) or negative (−)",
      telling.slice(0, DRIVERS).map(driver),
    ),
  );
}

const list = (title, items) =>
  items.length > 0 && h("div.drivers", null, h("p.hint", null, title), h("ul", null, items));

function bySentence(characters, sentences, targets) {
  const sentence = ({ start, end, tone }) => {
    const words = marked(
      characters,
      targets,
      (target, name) => h(`b.${target.tone}`, null, name),
      start,
      end,
    );
    return h(
      ["neutral", "unknown"].includes(tone) ? "span" : `mark.${tone}`,
      { title: tone, "--shade": "10%" },
      words,
    );
  };
  return marked(characters, sentences, sentence);
}

/** Where spans overlap, their weights add up. */
function byWord(characters, spans, strongest) {
  const cuts = [...new Set(spans.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  const pieces = cuts.slice(1).map((end, place) => {
    const start = cuts[place];
    const weight = spans.reduce(
      (sum, span) => sum + (span.start <= start && end <= span.end ? span.weight : 0),
      0,
    );
    return { start, end, weight };
  });
  const shaded = ({ weight }, piece) => {
    const shade = `${Math.round(8 + 34 * Math.min(1, Math.abs(weight) / strongest))}%`;
    return weight ? h(`mark.${toneOf(weight)}`, { title: signed(weight), "--shade": shade }, piece) : piece;
  };
  return marked(characters, pieces, shaded);
}
