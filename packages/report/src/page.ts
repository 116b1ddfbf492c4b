import { displayRows, type Table } from "./table.ts";

const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2rem; font-size: 1.15rem; }
svg { max-width: 100%; height: auto; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; border-block: 2px solid; }
th, td { padding: 0.2rem 0.6rem; text-align: left; vertical-align: top; }
th { border-bottom: 1px solid; }
.number { text-align: right; white-space: nowrap; }
.note { color: #555; font-size: 0.85rem; margin: 0.3rem 0; overflow-wrap: anywhere; }
`;

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

function htmlTable(table: Table): string {
  const rows = displayRows(table).map((row, r) => {
    const tag = r === 0 ? "th" : "td";
    const cells = row.map(
      (text, i) => `<${tag}${table.columns[i].format ? ' class="number"' : ""}>${escapeHtml(text)}</${tag}>`,
    );
    return `<tr>${cells.join("")}</tr>`;
  });
  const notes = (table.notes ?? []).map((note) => `<p class="note">${escapeHtml(note)}</p>`);
  return [`<div class="scroll"><table>`, ...rows, "</table></div>", ...notes].join("\n");
}

export interface Page {
  title: string;
  verdicts: string[];
  /** SVG markup, in which Vega has escaped all text. */
  figure: string;
  tables: Record<string, Table>;
}

/** One file that needs nothing else to be read. */
export function renderPage({ title, verdicts, figure, tables }: Page): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<style>${STYLE}</style>
<h1>${escapeHtml(title)}</h1>
<ul>
${verdicts.map((verdict) => `<li>${escapeHtml(verdict)}</li>`).join("\n")}
</ul>
${figure}
${Object.entries(tables)
  .map(([heading, table]) => `<h2>${escapeHtml(heading)}</h2>\n${htmlTable(table)}`)
  .join("\n")}
</html>
`;
}
