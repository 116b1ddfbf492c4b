import { canonicalJson, sha256 } from "@morphgrid/common";
import type { Labels } from "@morphgrid/results";
import { displayRows, isBold, marksOf, type Table, type Value } from "../tables/table.ts";

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

export function element(tag: string, text: string, className?: string): string {
  return `<${tag}${className ? ` class="${className}"` : ""}>${escapeHtml(text)}</${tag}>`;
}

export function list(items: readonly string[]): string {
  return `<ul>\n${items.map((item) => element("li", item)).join("\n")}\n</ul>`;
}

/** Where the page says what is behind a cell's numbers. */
export function anchorOf(labels: Labels): string {
  return `cell-${sha256(canonicalJson(labels)).slice(0, 10)}`;
}

function htmlValue(text: string, value: Value): string {
  const marks = marksOf(value);
  const plain = text.slice(0, text.length - marks.length);
  return (isBold(value) ? element("b", plain) : escapeHtml(plain)) + (marks && element("span", marks, "marks"));
}

export function htmlTable(table: Table): string {
  const [titles, ...rows] = displayRows(table);
  const classOf = (column: number): string => (table.columns[column].format ? ' class="number"' : "");
  const body = rows.map((row, r) => {
    const cells = row.map((text, i) => `<td${classOf(i)}>${htmlValue(text, table.rows[r][i])}</td>`);
    const source = table.cells
      ? `<td><a href="#${anchorOf(table.cells[r])}" title="Settings, data and versions">details</a></td>`
      : "";
    return `<tr>${cells.join("")}${source}</tr>`;
  });
  return [
    '<div class="scroll"><table>',
    `<tr>${titles.map((title, i) => `<th${classOf(i)}>${escapeHtml(title)}</th>`).join("")}${table.cells ? "<th></th>" : ""}</tr>`,
    ...body,
    "</table></div>",
    ...(table.notes ?? []).map((note) => element("p", note, "note")),
  ].join("\n");
}
