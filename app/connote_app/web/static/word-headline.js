// What can be said of a word in a sentence or two, from the domains that use it enough.

import { domainLink } from "./controls.js";
import { counted, signed, whole } from "./format.js";
import { commonIsShared } from "./glossary.js";

export const ENOUGH_USES = 20;
const NAMED = 4;
/** A polarity nearer to 0 than this is neither praise nor blame. */
const FELT = 0.1;
/** A polarity from n uses is uncertain by about 1/√n. The ends of many domains must lie this many times that apart. */
const BEYOND_CHANCE = 2.5;

export const isJudged = (use) => use.node.parent && use.count >= ENOUGH_USES;
export const splits = (use) => isJudged(use) && use.p_common != null && use.p_common < 0.5;

/** A topic has no polarity, and any other word that describes nothing has one for all domains. */
export const polarityVaries = (uses) => uses.some(({ polarity }) => polarity !== uses[0].polarity);

export function headline(catalog, uses) {
  if (!uses[0].count)
    return "None of this model’s reviews use it. It is known from the model that this one started from.";
  if (catalog.nodes.length === 1)
    return "This model has one domain, so a word cannot differ between domains.";
  const judged = uses.filter(isJudged);
  if (!judged.length)
    return `It has ${counted(uses[0].count, "use")}, and no domain has the ${ENOUGH_USES} that it takes to say whether it differs there.`;
  const [first, second] = [
    sense(catalog, judged),
    polarityVaries(uses) ? feeling(judged) : oneFeeling(uses[0]),
  ];
  return judged.some(splits) ? [first, " ", second] : [second, second && " ", first];
}

const place = ({ node, word }, kind) => domainLink(node, node.short, { kind, word });

function sense(catalog, uses) {
  if (uses[0].p_common == null) {
    const lack = commonIsShared(catalog)
      ? "gives a word one figure for all domains"
      : "does not estimate where a word differs";
    return `This model’s method ${lack}. Compare its nearest words instead.`;
  }
  const own = uses.filter(splits).toSorted((a, b) => a.p_common - b.p_common || b.count - a.count);
  if (!own.length) return `No domain with ${ENOUGH_USES} uses or more gives it a clearly different sense.`;
  const names = own.slice(0, NAMED).map((use) => place(use, "meaning"));
  if (own.length > NAMED) names.push(`${whole(own.length - NAMED)} more`);
  const joined = names.map((name, at) => [at > 0 && (at < names.length - 1 ? ", " : " and "), name]);
  return ["It has a use of its own in ", joined, "."];
}

function oneFeeling({ polarity }) {
  if (polarity == null) return null;
  return `The model gives it ${polarity ? "one polarity for all domains" : "no polarity"}.`;
}

function feeling(uses) {
  const felt = uses.filter(({ polarity }) => polarity != null);
  if (!felt.length) return null;
  const doubt = ({ count }) => 1 / Math.sqrt(count);
  const kindest = felt.reduce((a, b) => (b.polarity - doubt(b) > a.polarity - doubt(a) ? b : a));
  const harshest = felt.reduce((a, b) => (b.polarity + doubt(b) < a.polarity + doubt(a) ? b : a));
  const gap = kindest.polarity - harshest.polarity;
  const named = (use) => [place(use, "polarity"), ` at ${signed(use.polarity)}`];
  if (gap < 2 * FELT || gap < BEYOND_CHANCE * Math.hypot(doubt(kindest), doubt(harshest))) return null;
  if (kindest.polarity >= FELT && harshest.polarity <= -FELT)
    return ["Its feeling changes: it praises in ", named(kindest), ", and blames in ", named(harshest), "."];
  return [
    "Its feeling varies: it is most positive in ",
    named(kindest),
    ", and least in ",
    named(harshest),
    ".",
  ];
}
