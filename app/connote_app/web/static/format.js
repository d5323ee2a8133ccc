// Numbers and names, as they are shown.

export const whole = (value) => value.toLocaleString("en");
export const counted = (value, noun) => `${whole(value)} ${noun}${value === 1 ? "" : "s"}`;
export const compact = (value) => value.toLocaleString("en", { notation: "compact" });
export const decimal = (value) => value.toFixed(Math.abs(value) >= 100 ? 0 : Math.abs(value) >= 10 ? 1 : 2);

export function signed(value) {
  const size = decimal(Math.abs(value));
  return Number(size) === 0 ? size : `${value < 0 ? "−" : "+"}${size}`;
}

// A model is never certain, so rounding must not make it look so.
export const percent = (share) =>
  share > 0.99 ? ">99%" : share < 0.01 ? "<1%" : `${Math.round(share * 100)}%`;
export const chance = (value) => (value > 0.99 ? ">0.99" : value < 0.01 ? "<0.01" : value.toFixed(2));

export const tone = (value) => (value < 0 ? "negative" : "positive");

/** For searching: case and accents do not count. */
export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
