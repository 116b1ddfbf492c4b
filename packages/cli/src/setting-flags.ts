import type { Command } from "commander";
import { z } from "zod";
import { anyNumber, choiceOption } from "./options.ts";

/** A flag for each setting of a method, so that a new method needs no code here. */
export function addSettingFlags(command: Command, schema: z.ZodObject, files: Record<string, string> = {}): void {
  const { properties = {} } = z.toJSONSchema(schema, { io: "input" });
  for (const [key, property] of Object.entries(properties)) {
    const flag = `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (typeof property === "boolean" || command.options.some(({ long }) => long === flag)) continue;
    const { type, description = "", default: standard } = property;
    const shown = typeof standard === "number" || typeof standard === "string" ? ` (default: ${standard})` : "";
    const help = description.replace(/^.(?![A-Z])/, (letter) => letter.toLowerCase()) + shown;
    const value = key in files ? "file" : "text";
    if (property.enum) command.addOption(choiceOption(`${flag} <name>`, help, property.enum.map(String)));
    else if (type === "boolean") command.option(flag, help);
    else if (type === "string") command.option(`${flag} <${value}>`, help);
    else if (type === "array") command.option(`${flag} <${value}...>`, help);
    else command.option(`${flag} <n>`, help, anyNumber);
  }
}
