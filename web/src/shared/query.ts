// What a person types into a search box.

export interface Query {
  matches(text: string): boolean;
  /** Text is found in any form of a name. A pattern sees only the first, so its anchors mean what they say. */
  matchesName(forms: readonly string[]): boolean;
  /** Why a pattern is malformed. It then matches nothing. */
  fault?: string;
}

/** A browser's message repeats the pattern before it says what is wrong. */
export function faultOf(error: unknown): string {
  return String(error).replace(/^.*: /s, "");
}

/** Plain text is found anywhere. The ellipsis of a label that was cut short is not part of it. */
export function compileQuery(text: string, isPattern: boolean, matchesCase = false): Query {
  if (!isPattern) {
    // Few can type the ellipsis of a shortened name.
    const folded = (one: string): string =>
      (matchesCase ? one : one.toLowerCase()).replaceAll("\u2026", "...");
    const wanted = folded(text).replace(/(.)\.{3}$/, "$1");
    const matches = (other: string): boolean => folded(other).includes(wanted);
    return { matches, matchesName: (forms) => forms.some(matches) };
  }
  try {
    const pattern = new RegExp(text, matchesCase ? "" : "i");
    return {
      matches: (other) => pattern.test(other),
      matchesName: ([whole = ""]) => pattern.test(whole),
    };
  } catch (error) {
    return { matches: () => false, matchesName: () => false, fault: faultOf(error) };
  }
}
