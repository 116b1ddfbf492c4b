import { element, escapeHtml } from "./html.ts";

const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white; max-width: 66rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.5rem; font-size: 1.3rem; border-bottom: 1px solid #ddd; }
h3 { margin: 1.5rem 0 0.5rem; font-size: 1rem; }
nav a { margin-right: 1rem; white-space: nowrap; }
a { color: #0072b2; }
figure { margin: 1.5rem 0; }
figure svg { zoom: 1.25; max-width: 100%; height: auto; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; border-block: 2px solid; }
th, td { padding: 0.2rem 0.6rem; text-align: left; vertical-align: top; }
th { border-bottom: 1px solid; }
td a { font-size: 0.75rem; }
.number { text-align: right; white-space: nowrap; }
td .marks { display: inline-block; width: 0; font-size: 0.8em; }
.note, figcaption { color: #555; font-size: 0.85rem; margin: 0.3rem 0; overflow-wrap: anywhere; }
summary { cursor: pointer; }
.steps { font-size: 0.8rem; scroll-margin-top: 3rem; margin-bottom: 1rem; }
.steps pre { white-space: pre-wrap; overflow-wrap: anywhere; }
.steps td { white-space: nowrap; }
.steps td:last-child { white-space: normal; font-family: monospace; }
#viewer form { display: flex; flex-wrap: wrap; gap: 0.5rem 1rem; }
#viewer select { max-width: 18rem; }
#viewer table { width: 100%; table-layout: fixed; margin-bottom: 0.5rem; }
#viewer th:first-child { width: 2.5rem; }
#viewer td { border-bottom: 1px solid #eee; overflow-wrap: anywhere; }
#viewer mark { background: #fbe3b3; }
#viewer i::before { content: "·"; color: #0072b2; font-weight: bold; font-style: normal; }
`;

/** The page can load nothing and send nothing. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/** One file that needs nothing else to be read. `sections` has HTML by heading; empty ones are left out. */
export function renderPage(title: string, sections: Record<string, string>): string {
  const parts = Object.entries(sections).flatMap(([heading, html]) =>
    html ? { heading, html, id: `${heading.toLowerCase().replace(/\W+/g, "-")}-section` } : [],
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
${element("title", title)}
<style>${STYLE}</style>
${element("h1", title)}
<nav>${parts.map(({ heading, id }) => `<a href="#${id}">${escapeHtml(heading)}</a>`).join("\n")}</nav>
${parts.map(({ heading, html, id }) => `<h2 id="${id}">${escapeHtml(heading)}</h2>\n${html}`).join("\n")}
</html>
`;
}
