// Patterns, in the syntax that RE2 and JavaScript share.
import type { Profile } from "../data/profile";

/** One that is malformed matches nothing. */
export function compilePattern(pattern: string, ignoresCase = false): RegExp {
  try {
    return pattern.startsWith("(?i)")
      ? new RegExp(pattern.slice(4), "i")
      : new RegExp(pattern, ignoresCase ? "i" : "");
  } catch {
    return /(?!)/;
  }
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

/** 1 for each frame that any pattern matches. As in pprof, its file or its module may. */
export function matchFrames(
  { frames, strings }: Profile,
  patterns: readonly string[],
  namesOnly = false,
): Uint8Array {
  const marks = new Uint8Array(frames.name.length);
  if (patterns.length === 0) return marks;
  const compiled = patterns.map((pattern) => compilePattern(pattern));
  const verdicts = new Int8Array(strings.length).fill(-1, 1);
  const matches = (text: number): number => {
    if (verdicts[text]! < 0)
      verdicts[text] = Number(compiled.some((pattern) => pattern.test(strings[text]!)));
    return verdicts[text]!;
  };
  return marks.map(
    (_, frame) =>
      matches(frames.name[frame]!) |
      (namesOnly ? 0 : matches(frames.file[frame]!) | matches(frames.module[frame]!)),
  );
}
