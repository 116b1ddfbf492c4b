/// <reference lib="dom" />

/** Stands between a word's pieces. It is a soft hyphen, which nobody misses from a translation. */
export const CUT = "\u00ad";

export interface TestSetView {
  name: string;
  /** The sentences of the whole test set, of which the page may hold only the first. */
  total: number;
  sources?: string[];
  references?: string[];
  systems: { name: string; lines: string[] }[];
}

/** Runs in the browser. Its source is written into the page, so it can use nothing outside itself. */
export function startViewer(cut: string): void {
  const rowsAtOnce = 25;
  const views: TestSetView[] = JSON.parse(document.getElementById("translations")?.textContent ?? "[]");
  const root = document.getElementById("viewer") as HTMLElement;
  const form = root.querySelector("form") as HTMLFormElement;
  const [status, table, more] = ["p", "table", "button"].map((tag) => root.querySelector(tag) as HTMLElement);
  const [set, left, right] = ["set", "left", "right"].map((name) => form.elements.namedItem(name) as HTMLSelectElement);
  const [search, differing, cuts] = ["search", "differing", "cuts"].map(
    (name) => form.elements.namedItem(name) as HTMLInputElement,
  );
  let limit = rowsAtOnce;

  const plain = (text: string): string => text.replaceAll(cut, "");
  // So that a search finds Turkish words whichever kind of i it has.
  const folded = (text: string): string => plain(text).replace(/[İı]/g, "i").toLowerCase();
  const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}\p{M}\p{Cf}'’]+|\s+|./gsu) ?? [];

  function make(tag: string, ...children: (Node | string)[]): HTMLElement {
    const node = document.createElement(tag);
    node.append(...children);
    return node;
  }

  /** Marks the words that the other text lacks, or has fewer times. */
  function marked(line: string, other: string): (Node | string)[] {
    const counts = new Map<string, number>();
    for (const word of wordsOf(folded(other))) counts.set(word, (counts.get(word) ?? 0) + 1);
    return wordsOf(line).flatMap((word) => {
      const spare = counts.get(folded(word)) ?? 0;
      counts.set(folded(word), spare - 1);
      const pieces = word.split(cut).flatMap((piece, i) => (i > 0 && cuts.checked ? [make("i"), piece] : [piece]));
      return spare > 0 || word.trim() === "" ? pieces : [make("mark", ...pieces)];
    });
  }

  function draw(): void {
    const { sources, references, systems, total } = views[set.selectedIndex];
    const [a, b] = [left, right].map(({ selectedIndex }) => systems[selectedIndex]);
    const corpus = Object.entries({ Source: sources, Reference: references }).flatMap(([name, lines]) =>
      lines ? { name, lines } : [],
    );
    const found = [...a.lines.keys()].filter(
      (i) =>
        (!differing.checked || plain(a.lines[i]) !== plain(b.lines[i])) &&
        [...corpus, a, b].some(({ lines }) => folded(lines[i]).includes(folded(search.value))),
    );
    const rows = found.slice(0, limit).map((i) => {
      const outputs = [
        marked(a.lines[i], references?.[i] ?? b.lines[i]),
        marked(b.lines[i], references?.[i] ?? a.lines[i]),
      ];
      const cells = [[String(i + 1)], ...corpus.map(({ lines }) => [lines[i]]), ...outputs];
      return make("tr", ...cells.map((content) => Object.assign(make("td", ...content), { dir: "auto" })));
    });
    table.replaceChildren(
      make("tr", make("th", "Line"), ...[...corpus, a, b].map(({ name }) => make("th", name))),
      ...rows,
    );
    more.hidden = found.length <= limit;
    status.textContent = [
      `${found.length} of ${a.lines.length} sentences${a.lines.length < total ? `, which are the first of ${total}` : ""}.`,
      references
        ? "Marked words are not in the reference."
        : "This report lacks the sources and references, since it was made without the corpus. Marked words are not in the other output.",
    ].join(" ");
  }

  function offerSystems(): void {
    const { systems } = views[set.selectedIndex];
    for (const [i, select] of [left, right].entries()) {
      select.replaceChildren(...systems.map(({ name }) => make("option", name)));
      select.selectedIndex = Math.min(i, systems.length - 1);
    }
  }

  set.append(...views.map(({ name }) => make("option", name)));
  (set.parentElement as HTMLElement).hidden = views.length === 1;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    if (target === set) offerSystems();
    limit = rowsAtOnce;
    draw();
  });
  more.addEventListener("click", () => {
    limit += 4 * rowsAtOnce;
    draw();
  });
  offerSystems();
  draw();
}
