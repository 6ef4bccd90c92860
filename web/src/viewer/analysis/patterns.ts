// Patterns, in the syntax that RE2 and JavaScript share.
import { faultOf } from "../../shared/query";
import type { Profile } from "../data/profile";

/** Lookaround, backreferences, and RE2's classes, quotes and anchors, where no backslash hides them. */
const UNSHARED = /^(?:[^\\]|\\.)*?(\(\?<?[=!]|\\[1-9ACQkpPz]|\[:\^?[a-z]+:\])/;

/** Throws for what the command line would refuse, or read otherwise. */
function compileStrictly(pattern: string, flags = ""): RegExp {
  const unshared = UNSHARED.exec(pattern)?.[1];
  if (unshared) throw new Error(`${unshared} is not common to the page and the command line`);
  return pattern.startsWith("(?i)")
    ? new RegExp(pattern.slice(4), `${flags}i`)
    : new RegExp(pattern, flags);
}

export function faultOfPattern(pattern: string): string | undefined {
  try {
    compileStrictly(pattern);
    return undefined;
  } catch (error) {
    return faultOf(error);
  }
}

/** One that has a fault matches nothing. */
export function compilePattern(pattern: string, flags = ""): RegExp {
  return faultOfPattern(pattern) ? /(?!)/g : compileStrictly(pattern, flags);
}

/** Matches just this name. */
export function exactly(name: string): string {
  return `^${name.replace(/[\\^$.|?*+()[\]{}]/g, "\\$&")}$`;
}

/** The name, if the pattern came from `exactly`. */
export function describePattern(pattern: string): string {
  const name = pattern.slice(1, -1).replace(/\\(.)/g, "$1");
  return exactly(name) === pattern ? name : pattern;
}

/** `KEY=PATTERN`. */
export function splitLabel(text: string): [key: string, pattern: string] | undefined {
  const [, key, pattern = ""] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  return key === undefined ? undefined : [key, pattern];
}

/** `PATTERN=TEXT`, split at the last equals sign that has no backslash before it. */
export function splitRenaming(text: string): [pattern: string, replacement: string] | undefined {
  const [, pattern, replacement = ""] = /^(.*[^\\])=(.*)$/s.exec(text) ?? [];
  return pattern === undefined ? undefined : [pattern, replacement.replaceAll("\\=", "=")];
}

export function compileRenaming(text: string): (name: string) => string {
  const [source = "(", replacement = ""] = splitRenaming(text) ?? [];
  const pattern = compilePattern(source, "g");
  return (name) => {
    let [renamed, end] = ["", -1];
    for (const match of name.matchAll(pattern)) {
      // Unlike JavaScript, RE2 finds no empty match where another has just ended.
      if (match[0] === "" && match.index === end) continue;
      renamed +=
        name.slice(Math.max(end, 0), match.index) +
        replacement.replace(/\\([\d\\])/g, (_, sign: string) =>
          sign === "\\" ? sign : (match[Number(sign)] ?? ""),
        );
      end = match.index + match[0].length;
    }
    return renamed + name.slice(Math.max(end, 0));
  };
}

/** Gives 1 for the index of a string that passes, and tests each only once. String 0 never passes. */
export function stringMarker(
  strings: readonly string[],
  test: (text: string) => boolean,
): (index: number) => number {
  const verdicts = new Int8Array(strings.length).fill(-1, 1);
  return (index) =>
    verdicts[index]! >= 0 ? verdicts[index]! : (verdicts[index] = Number(test(strings[index]!)));
}

/** 1 for each frame that any pattern matches. As in pprof, its file or its module may. */
export function matchFrames(
  { frames, strings }: Profile,
  patterns: readonly string[],
  namesOnly = false,
): Uint8Array {
  const marks = new Uint8Array(frames.name.length);
  if (patterns.length === 0) return marks;
  const compiled = patterns.map((pattern) => compilePattern(pattern));
  const matches = stringMarker(
    strings,
    (text) => text !== "" && compiled.some((pattern) => pattern.test(text)),
  );
  return marks.map(
    (_, frame) =>
      matches(frames.name[frame]!) |
      (namesOnly ? 0 : matches(frames.file[frame]!) | matches(frames.module[frame]!)),
  );
}

/** 1 for each stack that has a marked frame. */
export function stacksWith({ stacks }: Profile, marks: Uint8Array): Uint8Array {
  const found = new Uint8Array(stacks.parent.length);
  for (let stack = 1; stack < found.length; stack++)
    found[stack] = found[stacks.parent[stack]!]! | marks[stacks.frame[stack]!]!;
  return found;
}
