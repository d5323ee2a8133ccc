// Review text with parts of it marked.

import { h } from "./dom.js";

const UNSPACED =
  "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}ー";
const SPACED_LETTER = `[[\\p{L}\\p{N}]--[${UNSPACED}]]`;
/** Anywhere but between two letters of a script that has spaces. */
const EDGE = `(?:(?<!${SPACED_LETTER})|(?!${SPACED_LETTER}))`;

/** A sentence with a term marked wherever it stands, however its parts are joined. */
export function quoteWith(term, text) {
  const parts = term.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  const pattern = new RegExp(`${EDGE}(${parts.join("[^\\p{L}\\p{N}]?")})${EDGE}`, "iv");
  const pieces = parts.length ? text.split(pattern) : [text];
  return h(
    "q",
    { dir: "auto" },
    pieces.map((piece, place) => (place % 2 ? h("b", null, piece) : piece)),
  );
}

/**
 * The characters from `from` to `to`, with each of `spans` passed through `wrap`. Offsets count code points,
 * so `characters` is a list. A span that overlaps an earlier one is passed over.
 */
export function marked(characters, spans, wrap, from = 0, to = characters.length) {
  const between = (start, end) => characters.slice(start, end).join("");
  const pieces = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (span.start < from || span.end > to) continue;
    pieces.push(between(from, span.start), wrap(span, between(span.start, span.end)));
    from = span.end;
  }
  return [pieces, between(from, to)];
}
