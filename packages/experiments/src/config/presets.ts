import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { InputError, listFolder, shippedPath } from "@morphgrid/common";
import { outlineSchema, SETTING_KEYS } from "./schema.ts";
import { validate } from "./validate.ts";
import { readYaml, type Source } from "./yaml-file.ts";

export function presetNames(): string[] {
  return listFolder(shippedPath("configs")).flatMap((file) => /^(.*)\.yaml$/.exec(file)?.[1] ?? []);
}

/** Loads what files extend, each once. */
export class Presets {
  readonly #chains = new Map<string, Source[]>();
  readonly #names = presetNames();

  /** The user's own files that have been extended. */
  get paths(): string[] {
    return [...this.#chains.keys()].filter((path) => !path.startsWith(shippedPath("configs")));
  }

  /** The files under `source`, outermost first. Only their settings count, not their grids. */
  async chain(source: Source, children: readonly string[] = []): Promise<Source[]> {
    const name = source.value.extends ?? (source.value.task === "reinflection" ? "words" : "tiny");
    const shipped = this.#names.includes(name as string);
    const path = shipped ? shippedPath("configs", `${name}.yaml`) : resolve(source.folder(["extends"]), String(name));
    const known = this.#chains.get(path);
    if (known) return known;
    const where = source.where(["extends"]);
    if (children.includes(path)) throw new InputError(`${where}: ${name} ends up extending itself.`);
    if (!existsSync(path)) {
      throw new InputError(
        `${where}: extends "${name}", which is neither a preset (${this.#names.join(", ")}) nor a file.`,
      );
    }
    const file = await readYaml(shipped ? path : relative(".", path));
    validate(outlineSchema, file.value, file.where);
    const parents = shipped && !file.value.extends ? [] : await this.chain(file, [...children, path]);
    const chain = [...parents, onlySettings(file)];
    this.#chains.set(path, chain);
    return chain;
  }
}

export function onlySettings(source: Source): Source {
  return {
    ...source,
    value: Object.fromEntries(Object.entries(source.value).filter(([key]) => SETTING_KEYS.includes(key))),
  };
}
