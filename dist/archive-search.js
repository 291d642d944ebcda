// lib/checkout/packages/archive-search.ts
import { hash } from "node:crypto";
import { appendFileSync, readdirSync, readFileSync as readFileSync2, statSync } from "node:fs";
import { join } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { unzipSync } from "fflate";

// lib/system/entries.ts
var SMALL_BYTES = 1024 * 1024;
var hasCode = (error, ...codes) => error instanceof Error && "code" in error && codes.includes(String(error.code));
function unlessUnreadable(look) {
  try {
    return look();
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP")) return void 0;
    throw error;
  }
}
var signatureOf = ({ size, mtimeMs, ctimeMs, ino }) => `${size}:${mtimeMs}:${ctimeMs}:${ino}`;

// lib/system/secrets.ts
var literally = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

// lib/system/write-whole.ts
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
var contentsOf = (path) => existsSync(path) ? readFileSync(path, "latin1") : "";

// lib/checkout/packages/archive-search.ts
var ARCHIVE = /\.(jar|zip)$/;
var CODE = /\.(class|[cm]?js)$/;
var { places, words, notesPath } = workerData;
var anyWord = new RegExp(`(?<!\\w)(${words.map(literally).join("|")})(?!\\w)`, "g");
var notes = new Map(
  contentsOf(notesPath).matchAll(/^(\w{40}) ([01]*)\.$/gm).map(([, key, marks]) => [key, marks])
);
var archivesAt = (path) => ARCHIVE.test(path) && statSync(path, { throwIfNoEntry: false })?.isFile() ? [path] : (unlessUnreadable(() => readdirSync(path, { withFileTypes: true })) ?? []).filter((entry) => entry.isDirectory() || entry.name.endsWith(".jar")).filter(({ name }) => name !== ".git" && name !== "node_modules").flatMap(({ name }) => archivesAt(join(path, name)));
function codeIn(archive) {
  try {
    return Object.values(
      unzipSync(readFileSync2(archive), { filter: ({ name }) => CODE.test(name) })
    );
  } catch {
    return [];
  }
}
function marksOf(archive) {
  const entry = statSync(archive, { throwIfNoEntry: false });
  const key = hash("sha1", JSON.stringify([archive, entry && signatureOf(entry), words]));
  const noted = notes.get(key);
  if (noted) return noted;
  const found = new Set(
    codeIn(archive).flatMap((bytes) => Buffer.from(bytes).toString("latin1").match(anyWord) ?? [])
  );
  const marks = words.map((word) => Number(found.has(word))).join("");
  appendFileSync(notesPath, `${key} ${marks}.
`);
  return marks;
}
var all = [...new Set(places.flatMap(archivesAt))].map(marksOf);
parentPort?.postMessage(words.filter((_, index) => all.some((marks) => marks[index] === "1")));
