import { type Profile, profileSchema } from "@morphgrid/pipeline";
import { validate } from "./validate.ts";
import { readYaml } from "./yaml-file.ts";

export async function loadProfile(path?: string): Promise<Profile> {
  if (!path) return profileSchema.parse({});
  const file = await readYaml(path);
  return validate(profileSchema, file.value, file.where);
}
