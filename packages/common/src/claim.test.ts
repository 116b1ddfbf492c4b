import { utimesSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { folderWith } from "../../../tests/support/files.ts";
import { isClaimed, tryClaim } from "./claim.ts";

test("a claim excludes others until it is released", () => {
  const folder = folderWith();
  const claim = tryClaim(folder);
  expect([isClaimed(folder), tryClaim(folder)]).toEqual([true, undefined]);
  claim?.release();
  expect(isClaimed(folder)).toBe(false);
  expect(tryClaim(folder)).toBeDefined();
});

test("the claim of a dead process on this host is taken over at once", () => {
  const pid = execaSync("sh", ["-c", "echo $$"]).stdout;
  expect(tryClaim(folderWith({ "claim.1": `${hostname()} ${pid}` }))).toBeDefined();
});

test("a claim from another host holds until its heartbeat stops", () => {
  const folder = folderWith({ "claim.9": "elsewhere 1", "claim.10": "elsewhere 1" });
  expect(tryClaim(folder)).toBeUndefined();
  utimesSync(join(folder, "claim.10"), 1, 1);
  expect(tryClaim(folder)).toBeDefined();
});
