// The project's own files, for tests that hold the docs and the code to each other.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.ts";

const read = (path: string) => ({ path, text: readFileSync(join(root, path), "utf8") });

/** With paths from the project's root. */
export function filesIn(folder: string, pattern: RegExp) {
  const names = readdirSync(join(root, folder), { recursive: true, encoding: "utf8" });
  return names
    .filter((name) => pattern.test(name))
    .sort()
    .map((name) => read(join(folder, name)));
}

export const pages = () => [
  read("README.md"),
  read("CONTRIBUTING.md"),
  ...filesIn("examples", /\.md$/),
  ...filesIn("docs", /\.md$/),
];
