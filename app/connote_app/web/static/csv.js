// Saves rows as a CSV file that is safe in a spreadsheet, by the same rule as `connote export`.

import { h } from "./dom.js";

const FORMULA = /^(?:[\t\r\n]|[\s\p{Z}\p{Cc}\p{Cf}]*[=+\-@＝＋－＠])/u;
const NUMBER = /^ *[+-]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][+-]?\d+)?%? *$/;

function cell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${FORMULA.test(value) && !NUMBER.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

/** `rows` returns the objects, perhaps after a request. */
export function downloadButton(name, columns, rows) {
  const status = h("span.refusal", { role: "status" });
  const onclick = async () => {
    try {
      const lines = [columns, ...(await rows()).map((row) => columns.map((column) => row[column]))];
      const text = lines.map((line) => `${line.map(cell).join(",")}\n`).join("");
      const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
      h("a", { href, download: `${name}.csv` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      status.textContent = "";
    } catch (error) {
      status.textContent = error.message;
    }
  };
  return h("span.download", null, status, h("button", { type: "button", onclick }, "Download CSV"));
}
