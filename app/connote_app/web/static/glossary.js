// What each ranking of terms and each figure means. A figure has one name wherever it appears.
// A ranking's `about` takes the names of its two sides.

const RANKINGS = {
  deviation: {
    label: "Vocabulary",
    figure: "Distinctiveness",
    about: (here, there) => `Words that belong to ${here} far more than to ${there}.`,
    meaning:
      "How much a word is this domain’s own. It grows with how one-sided its use is, and with the number of reviews behind it. It has no unit: compare it only within one list.",
  },
  meaning: {
    label: "Meaning",
    figure: "Shift in meaning",
    about: (here, there) => `Words that mean something else in ${here} than in ${there}.`,
    meaning:
      "How much the words around it differ between the two sides, in standard deviations beyond chance. Above 3 is strong.",
  },
  polarity: {
    label: "Polarity",
    figure: "Shift in polarity",
    about: (here, there) => `Words that praise or blame differently in ${here} than in ${there}.`,
    meaning:
      "Its polarity here, less its polarity on the other side. The list starts with the shifts that have the most evidence.",
  },
};

/** The papers' methods rank every word, by other measures and with no test against chance. */
const UNTESTED = "This model’s method does not test its rankings against chance.";
const BY_METHOD = {
  hierarchical: {
    deviation: {
      figure: "Distance",
      about: (here, there) =>
        `Words that ${here} treats unlike ${there}: it favours them, avoids them or uses them in another way. Their uses show which.`,
      meaning: `How far apart the word’s vectors are on the two sides. ${UNTESTED}`,
    },
  },
  dse: {
    deviation: {
      figure: "Distance",
      about: (here, there) =>
        `Words whose use in ${here} is farthest from their use in ${there}. Some may be words that it avoids.`,
      meaning: `How far apart the word’s vectors are on the two sides, times the chance that it differs between domains at all. ${UNTESTED}`,
    },
    polarity: { meaning: `Its polarity here, less its polarity on the other side. ${UNTESTED}` },
  },
};

export const KINDS = Object.keys(RANKINGS);

export const aboutRanking = (kind, catalog) => ({
  ...RANKINGS[kind],
  ...BY_METHOD[catalog.version?.method]?.[kind],
});

/** The `dse` method gives a word one `p_common` for all domains. */
export const commonIsShared = (catalog) => catalog.version?.method === "dse";

export const COMMON = "Used alike";
export const aboutCommon = (catalog, where) => [
  COMMON,
  commonIsShared(catalog)
    ? "The chance that the word is used alike in all domains (p_common). This model’s method gives one figure for all."
    : `The chance that the word is used here as it is ${where} (p_common). Under 50%, its sense or its feeling is this domain’s own.`,
];
export const ABOUT_POLARITY = [
  "Polarity",
  "How the word feels, from −1 (it blames) through 0 (neutral) to +1 (it praises).",
];
export const ABOUT_NEAREST = [
  "Nearest words",
  "The words that reviewers use in the most similar way. They show which sense is meant.",
];
