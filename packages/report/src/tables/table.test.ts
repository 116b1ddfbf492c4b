import { expect, test } from "vitest";
import { htmlTable } from "../page/html.ts";
import { signed, TABLE_FORMATS, type Table } from "./table.ts";

const table: Table = {
  columns: [{ title: "cell" }, { title: "delta", format: signed(2) }],
  rows: [
    ["=1+1", -1.5],
    ["<b>_&|%\\", null],
    ["中文", 2],
  ],
};

test("text lines up by display width", () => {
  expect(TABLE_FORMATS.text(table)).toBe("cell      delta\n=1+1      -1.50\n<b>_&|%\\\n中文      +2.00\n");
});

test("labels stay text in every format, and numbers stay numbers", () => {
  expect(TABLE_FORMATS.csv(table)).toContain("'=1+1,-1.5\n");
  expect(TABLE_FORMATS.markdown(table)).toContain(String.raw`\<b\>\_\&\|%\\`);
  expect(TABLE_FORMATS.latex(table)).toContain(String.raw`\textless{}b\textgreater{}\_\&\textbar{}\%\textbackslash{}`);
  expect(htmlTable(table)).not.toContain("<b>");
});
