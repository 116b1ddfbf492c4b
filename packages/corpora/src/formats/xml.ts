import { describeError, InputError, MAX_LINE_BYTES, readTextBytes } from "@morphgrid/common";
import sax from "sax";

export interface Element {
  /** Without a namespace prefix, in lower case. So are the names of attributes. */
  name: string;
  attributes: Record<string, string>;
  children: (Element | string)[];
  line: number;
  /** For a unit, the elements around it, nearest first. They have no children. */
  parent?: Element;
}

const MAX_DEPTH = 100;
/** A unit of WMT's XML is a whole document with all its systems' outputs. */
const MAX_UNIT_CHARACTERS = 32 * MAX_LINE_BYTES;

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1).toLowerCase();
}

/**
 * Streams the elements with these names, each as a small tree. Only XML's five entities and
 * character references are known: a DTD is not read, so nothing can expand or be fetched.
 */
export async function* readUnits(path: string, root: string, units: readonly string[]): AsyncGenerator<Element[]> {
  const parser = sax.parser(true, { position: true, strictEntities: true } as sax.SAXOptions);
  const fault = (cause: string): InputError => new InputError(`${path}:${parser.line + 1}: ${cause}.`);
  const open: Element[] = [];
  let finished: Element[] = [];
  let unit: { element: Element; start: number } | undefined;
  let sawRoot = false;

  parser.onerror = ({ message }) => {
    throw fault(`malformed XML at column ${parser.column} (${message.split("\n")[0].toLowerCase()})`);
  };
  parser.onopentag = (tag) => {
    const attributes = Object.fromEntries(
      Object.entries(tag.attributes).map(([key, value]) => [localName(key), String(value)]),
    );
    const element: Element = {
      name: localName(tag.name),
      attributes,
      children: [],
      line: parser.line + 1,
      parent: open.at(-1),
    };
    if (!sawRoot && element.name !== root)
      throw fault(`expected <${root}>, but the file starts with <${element.name}>`);
    sawRoot = true;
    if (unit) element.parent?.children.push(element);
    else if (units.includes(element.name)) unit = { element, start: parser.position };
    if (open.push(element) > MAX_DEPTH) throw fault(`elements are nested over ${MAX_DEPTH} deep`);
  };
  parser.ontext = parser.oncdata = (text) => unit && open.at(-1)?.children.push(text);
  parser.onclosetag = () => {
    if (open.pop() !== unit?.element || !unit) return;
    finished.push(unit.element);
    unit = undefined;
  };

  const decoder = new TextDecoder("utf-8", { fatal: true });
  function decode(bytes?: Buffer): string {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      const before = String(bytes ?? "").split("\uFFFD")[0];
      throw new InputError(
        `${path}:${parser.line + before.split("\n").length}: not valid UTF-8 text. Save the file as UTF-8.`,
      );
    }
  }
  try {
    for await (const bytes of readTextBytes(path)) {
      parser.write(decode(bytes));
      if (unit && parser.position - unit.start > MAX_UNIT_CHARACTERS)
        throw fault(`<${unit.element.name}> is over 32 MiB long`);
      yield finished;
      finished = [];
    }
  } catch (error) {
    throw error instanceof InputError ? error : fault(describeError(error));
  }
  parser.write(decode());
  if (open.length > 0) throw fault(`the file ends inside <${open.at(-1)?.name}>; is it cut short?`);
  if (!sawRoot) throw fault(`no <${root}> element`);
  parser.close();
}

export function childrenNamed(element: Element, name: string): Element[] {
  return element.children.filter((child): child is Element => typeof child !== "string" && child.name === name);
}

/** In TMX and XLIFF, these hold the markup of the original document, not its text. */
const NATIVE_CODES = ["bpt", "ept", "it", "ph", "ut", "x"];
const BREAKS = ["lb", "pb", "xlf:lb", "xlf:pb"];

/** What stands in the text for a code: a break, or the plain text that it declares. */
function standIn({ attributes, children }: Element): string {
  const declared = attributes["equiv-text"] ?? attributes.equiv ?? "";
  const isBreak =
    ["type", "ctype", "subtype"].some((name) => BREAKS.includes(attributes[name])) ||
    [declared, children[0]].some((code) => typeof code === "string" && /^(<br\b[^<>]*>|\\n|\s+)$/i.test(code));
  return isBreak ? "\n" : declared.replace(/^<.*>$/s, "");
}

export function textOf(element: Element | string | undefined): string {
  if (typeof element !== "object") return element ?? "";
  const { name, attributes, children } = element;
  if (attributes.mtype === "x-sdl-deleted") return "";
  // XLIFF 2 writes so the characters that XML forbids. All are control characters or none at all.
  if (name === "cp") return "\n";
  return NATIVE_CODES.includes(name) ? standIn(element) : children.map(textOf).join("");
}

/** An attribute of the element or of the nearest one around it. */
export function inherited(element: Element | undefined, name: string): string | undefined {
  return element && (element.attributes[name] ?? inherited(element.parent, name));
}
