import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "./files.ts";
import { python } from "./python.ts";

/** The bytes of a zip, tar.gz or xz file, made by Python's own libraries. */
export function archive(kind: "zip" | "tar.gz" | "xz", files: Record<string, string>): Buffer {
  const path = join(folderWith(), "archive");
  python(
    `
import io, lzma, tarfile, zipfile
files, path, result = data["files"].items(), data["path"], None
if data["kind"] == "zip":
    with zipfile.ZipFile(path, "w") as out:
        for name, text in files: out.writestr(name, text, zipfile.ZIP_DEFLATED if len(text) > 99 else zipfile.ZIP_STORED)
elif data["kind"] == "xz":
    with open(path, "wb") as out: out.write(b"".join(lzma.compress(text.encode()) for _, text in files))
else:
    with tarfile.open(path, "w:gz") as out:
        for name, text in files:
            info = tarfile.TarInfo(name)
            info.size = len(text.encode())
            out.addfile(info, io.BytesIO(text.encode()))`,
    { kind, files, path },
  );
  return readFileSync(path);
}
