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

/** A counted share. Small ones keep a decimal, and only none and all are 0% and 100%. */
export function share(part, total = 1) {
  const value = total ? (100 * part) / total : 0;
  if (value > 0 && value < 0.1) return "<0.1%";
  if (value > 99 && value < 100) return ">99%";
  return `${value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 1 : 0 })}%`;
}

export const onScale = (scale) => (scale ? ` on a scale of ${scale[0]} to ${scale[1]}` : "");

/** "2024-07" is "Jul 2024", and "2024-Q3" is "Q3 2024". */
export function periodName(period) {
  const [year, part] = period.split("-");
  const month = () => new Date(2000, part - 1).toLocaleString("en", { month: "short" });
  return `${part.startsWith("Q") ? part : month()} ${year}`;
}

export const capitalised = (text) =>
  text.replace(/^(the|all) /, (word) => word[0].toUpperCase() + word.slice(1));

export const tone = (value) => (value < 0 ? "negative" : "positive");

/** For searching: case and accents do not count. */
export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
