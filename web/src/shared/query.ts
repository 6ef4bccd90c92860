// What a person types into a search box. Case does not matter.

export interface Query {
  matches(text: string): boolean;
  /** Why a pattern is malformed. It then matches nothing. */
  fault?: string;
}

/** A browser's message repeats the pattern before it says what is wrong. */
export function faultOf(error: unknown): string {
  return String(error).replace(/^.*: /s, "");
}

/** Plain text is found anywhere. The ellipsis of a label that was cut short is not part of it. */
export function compileQuery(text: string, isPattern: boolean): Query {
  if (!isPattern) {
    const wanted = text.replace(/(?<=.)…$/, "").toLowerCase();
    return { matches: (other) => other.toLowerCase().includes(wanted) };
  }
  try {
    const pattern = new RegExp(text, "i");
    return { matches: (other) => pattern.test(other) };
  } catch (error) {
    return { matches: () => false, fault: faultOf(error) };
  }
}
