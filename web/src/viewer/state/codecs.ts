// How each kind of value is spelled in the URL.
import type { Range } from "../analysis/vocabulary";
import { parseRange, spellRange } from "./ranges";

export interface Codec<T> {
  initial: T;
  read(words: string[]): T | undefined;
  write(value: T): string[];
}

export const text: Codec<string> = {
  initial: "",
  read: ([word]) => word,
  write: (value) => [value],
};
export const list: Codec<string[]> = {
  initial: [],
  read: (words) => words.filter(Boolean),
  write: (words) => (words.length > 0 ? words : [""]),
};
export const flag: Codec<boolean> = {
  initial: false,
  read: ([word]) => word === "1",
  write: (value) => [value ? "1" : "0"],
};
export const range: Codec<Range | undefined> = {
  initial: undefined,
  read: ([word = ""]) => parseRange(word),
  write: (value) => [value ? spellRange(value) : ""],
};

export function choice<T extends string>(choices: readonly T[], initial = choices[0]!): Codec<T> {
  return {
    initial,
    read: ([word]) => choices.find((one) => one === word),
    write: (value) => [value],
  };
}

export type Codecs<State> = { [Key in keyof State]: Codec<State[Key]> };
