import { InputError, isBlank, mapValues, readWhole, suggest } from "@morphgrid/common";
import { findHeader, findLayout, toPair } from "./layout.ts";
import type { Pair, ReadOptions } from "./reader.ts";
import { SAMPLE_LINES } from "./table.ts";

/** Unpacked, about what a sheet of sentences takes at Excel's limit of a million rows. */
const MAX_BYTES = 500e6;

/** The reader cuts references to characters beyond U+FFFF short, as openpyxl writes those of Adlam or emoji. So they are written out. */
async function withoutLongReferences(path: string): Promise<Buffer> {
  const { unzipSync, zipSync } = await import("fflate");
  let size = 0;
  const parts = unzipSync(await readWhole(path, MAX_BYTES), {
    filter({ name, originalSize }) {
      if (!/\.(xml|rels)$/.test(name)) return false;
      size += originalSize;
      if (size > MAX_BYTES) throw new InputError(`${path}: over the limit of 500 MB of text. Save it as CSV.`);
      return true;
    },
  });
  const spelt = (bytes: Uint8Array): Buffer =>
    Buffer.from(
      Buffer.from(bytes)
        .toString()
        .replace(/&#(\d{5,7}|x[\da-f]{5,6});/gi, (all, code) =>
          Number(`0${code}`) > 0xffff ? String.fromCodePoint(Number(`0${code}`)) : all,
        ),
    );
  return Buffer.from(zipSync(mapValues(parts, spelt), { level: 0 }));
}

function cellText(value: unknown): string {
  return value instanceof Date ? value.toISOString().replace("T00:00:00.000Z", "") : String(value ?? "");
}

/** An Excel workbook. Its sheet is the one named as in `book.xlsx#Sheet1`, the only one, or the only one with a header. */
export async function* readWorkbook(path: string, options: ReadOptions): AsyncGenerator<Pair[]> {
  const { default: readSheets } = await import("read-excel-file/node");
  const [, file = path, wanted] = /^(.*?\.xlsx)#(.+)$/is.exec(path) ?? [];
  const all = await withoutLongReferences(file)
    .then((bytes) => readSheets(bytes, { trim: false }))
    .catch((error) => {
      if (error instanceof InputError) throw error;
      throw new InputError(`${file}: not an Excel workbook, or one that is damaged or has a password.`);
    });
  const names = all.map(({ sheet }) => sheet);
  if (wanted && !names.includes(wanted))
    throw new InputError(`${file} has no sheet "${wanted}". ${suggest(wanted, names)}`);
  const sheets = all
    .map(({ sheet, data }) => ({ sheet, rows: data.map((row) => row.map(cellText)) }))
    .filter(({ sheet, rows }) => (wanted ? sheet === wanted : rows.some((row) => !row.every(isBlank))));
  const headed = sheets.filter(({ rows }) => findHeader(rows, options.languages) >= 0);
  const chosen = headed.length > 0 ? headed : sheets;
  if (chosen.length > 1)
    throw new InputError(
      `${file} has the sheets ${chosen.map(({ sheet }) => sheet).join(", ")}. Name one, as in "${file}#${chosen[0].sheet}".`,
    );
  for (const { rows } of chosen) {
    const layout = findLayout(path, rows.slice(0, SAMPLE_LINES), options);
    // A cell has no separator to lose, so a note beside a row is no fault.
    yield rows
      .slice(layout.skip)
      .map((row, i) => toPair(path, layout.skip + i + 1, row.slice(0, layout.width), layout));
  }
}
