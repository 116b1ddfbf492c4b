import { buffer } from "node:stream/consumers";
import type { Config, TopLevelSpec } from "vega-lite";
import { FONT_FAMILY, Fonts } from "./fonts.ts";

const DOTS_PER_INCH = 300;
/** A figure of thousands of rows gets fewer dots an inch. */
const MAX_PIXELS = 40e6;

const CONFIG: Config = {
  font: FONT_FAMILY,
  padding: 3,
  view: { stroke: null },
  title: { anchor: "start", fontSize: 10, fontWeight: "normal", offset: 6 },
  axis: {
    labelFontSize: 8,
    titleFontSize: 9,
    titleFontWeight: "normal",
    gridColor: "#e6e6e6",
    gridWidth: 0.5,
    domainWidth: 0.6,
    tickWidth: 0.6,
    tickSize: 3,
  },
  axisYBand: { labelLimit: 260, ticks: false, labelPadding: 4 },
  axisYPoint: { labelLimit: 260, ticks: false, labelPadding: 4 },
  header: { labelFontSize: 8 },
  legend: {
    orient: "bottom",
    labelFontSize: 8,
    symbolSize: 40,
    labelLimit: 300,
    offset: 8,
    columnPadding: 10,
    rowPadding: 2,
  },
};

// The libraries take a second to load, which other commands should not pay.
let loading: Promise<Fonts> | undefined;

function loadFonts(): Promise<Fonts> {
  loading ??= Fonts.load();
  return loading;
}

/** One unit is a point, so the file has its size on paper. */
export async function renderSvg(spec: TopLevelSpec, title?: string): Promise<string> {
  const [vega, { compile }, fonts] = await Promise.all([import("vega"), import("vega-lite"), loadFonts()]);
  // Without a canvas, Vega would guess every width from the number of characters.
  const { textMetrics } = vega as unknown as {
    textMetrics: { width(item: { fontSize?: number }, text: unknown): number };
  };
  textMetrics.width = ({ fontSize = 11 }, text = "") =>
    fontSize * (fonts.typeset(String(text))?.width ?? String(text).length);
  const view = new vega.View(vega.parse(compile({ ...spec, title, config: CONFIG }).spec), { renderer: "none" });
  try {
    const svg = await view.toSVG();
    // XML has no way to write a control character.
    return `${svg.replace(/\p{Cc}/gu, " ").replace(/ width="([\d.]+)" height="([\d.]+)"/, ' width="$1pt" height="$2pt"')}\n`;
  } finally {
    view.finalize();
  }
}

const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };
const ANCHORS: Record<string, number> = { middle: 0.5, end: 1 };

/** Turns Vega's text into paths, unless our fonts lack it. The rasteriser cannot mix fonts in a label with ligatures. */
function outlineText(svg: string, fonts: Fonts): string {
  return svg.replace(/<text( [^>]*)>([^<]*)<\/text>/g, (whole, attributes: string, content: string) => {
    const set = fonts.typeset(content.replace(/&\w+;/g, (entity) => ENTITIES[entity] ?? entity));
    if (!set) return whole;
    const size = Number(/font-size="([\d.]+)/.exec(attributes)?.[1]);
    const start = -size * set.width * (ANCHORS[/text-anchor="(\w+)/.exec(attributes)?.[1] ?? ""] ?? 0);
    return `<g${attributes}><path transform="translate(${start}) scale(${size / 1000})" d="${set.path}"/></g>`;
  });
}

/** The PDF has its text as outlines, so it needs no fonts, whatever the script. */
export async function renderForPrint(svg: string): Promise<{ pdf: Buffer; png: Buffer }> {
  const [{ Resvg }, { default: Document }, { default: drawSvg }] = await Promise.all([
    import("@resvg/resvg-js"),
    import("pdfkit"),
    import("svg-to-pdfkit"),
  ]);
  const [width, height] = (/viewBox="0 0 ([\d.]+) ([\d.]+)"/.exec(svg) as string[]).slice(1).map(Number);
  const zoom = Math.min(DOTS_PER_INCH / 72, Math.sqrt(MAX_PIXELS / (width * height)));
  const outlined = outlineText(svg, await loadFonts());
  const image = new Resvg(outlined, {
    font: { loadSystemFonts: outlined.includes("<text") },
    dpi: 72,
    fitTo: { mode: "zoom", value: zoom },
    logLevel: "off",
  });
  const document = new Document({
    size: [width, height],
    margin: 0,
    info: { CreationDate: new Date(0), Creator: "morphgrid" },
  });
  drawSvg(document, image.toString(), 0, 0, { width, height, assumePt: true });
  document.end();
  return { pdf: await buffer(document), png: image.render().asPng() };
}
