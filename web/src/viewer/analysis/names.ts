// The names of functions and of root frames, each under one index. The indexes depend only on the
// profile, so a URL can hold them.
import type { Query } from "../../shared/query";
import type { Page } from "../data/page";
import { ROOTS, type RootBy, type Track } from "../data/profile";

function withId(name: string, noun: string, id: number | undefined): string {
  if (id === undefined) return name;
  return name === "" ? `${noun} ${id}` : `${name} (${id})`;
}

/** As in src/analysis/roots.cpp. */
function rootNames(tracks: readonly Track[], by: RootBy): string[] {
  if (by !== "process")
    return tracks.map(
      ({ name, tid }) => ({ none: "", name, thread: withId(name, "thread", tid) })[by],
    );
  const guesses = new Map<number | undefined, string>();
  for (const { name, pid, tid } of tracks)
    if (pid === tid || !guesses.has(pid)) guesses.set(pid, name);
  return tracks.map(({ name, process, pid }) =>
    withId(process || (pid === undefined ? name : guesses.get(pid)!), "process", pid),
  );
}

export class Names {
  readonly noStack: number;
  /** For each track, its root's name; 0 for none. */
  readonly roots: Record<RootBy, number[]>;
  private readonly texts: string[];
  private readonly indexes = new Map([["", 0]]);
  private readonly frames = new Map<number, number>();

  constructor(private readonly page: Page) {
    const { strings, frames, tracks } = page.profile;
    this.texts = [...strings];
    frames.name.forEach((name, frame) => {
      if (this.frames.has(name)) return;
      this.frames.set(name, frame);
      this.indexes.set(strings[name]!, name);
    });
    this.noStack = this.intern("[no stack]");
    const rootsBy = (by: RootBy): number[] =>
      rootNames(tracks, by).map((name) => this.intern(name));
    this.roots = Object.fromEntries(ROOTS.map((by) => [by, rootsBy(by)])) as Record<
      RootBy,
      number[]
    >;
  }

  get count(): number {
    return this.texts.length;
  }

  text(name: number): string {
    return this.texts[name] ?? "";
  }

  find(text: string): number | undefined {
    return text === "" ? undefined : this.indexes.get(text);
  }

  /** One of the function's frames; none for a root. */
  frameOf(name: number): number | undefined {
    return this.frames.get(name);
  }

  /** To show: the whole name, then ever shorter ones. */
  forms(name: number): string[] {
    const [printable = "", ...shorter] = this.page.extras.forms[name] ?? [];
    return [printable || this.text(name), ...shorter];
  }

  /** The longest form of at most so many characters, or else the shortest. */
  short(name: number, characters: number): string {
    const forms = this.forms(name);
    return forms.find((form) => form.length <= characters) ?? forms.at(-1)!;
  }

  /** 1 for each name that matches, in any form in which it is shown. */
  matching(query: Query): Uint8Array {
    const marks = new Uint8Array(this.count);
    for (const name of this.indexes.values())
      marks[name] = Number(name > 0 && this.forms(name).some((form) => query.matches(form)));
    return marks;
  }

  private intern(text: string): number {
    if (!this.indexes.has(text)) this.indexes.set(text, this.texts.push(text) - 1);
    return this.indexes.get(text)!;
  }
}
