// The names of functions and of root frames, each under one index.
import type { Query } from "../../shared/query";
import type { Extras } from "../data/page";
import {
  FrameKind,
  type Frames,
  type Profile,
  ROOTS,
  type RootBy,
  type Track,
} from "../data/profile";

function withId(name: string, noun: string, id: number | undefined): string {
  if (id === undefined) return name;
  return name === "" ? `${noun} ${id}` : `${name} (${id})`;
}

export function threadTitle({ name, tid }: Track): string {
  return withId(name, "thread", tid);
}

/** As in src/analysis/roots.cpp. */
const ROOT_NAMERS: Record<RootBy, (track: Track) => string> = {
  none: () => "",
  name: ({ name }) => name,
  process: ({ processName, pid }) => withId(processName, "process", pid),
  thread: threadTitle,
};

export const SEVERAL_FILES = "[several files]";

export class Names {
  readonly noStack: number;
  /** For each track, its root's name; 0 for none. */
  readonly roots: Record<RootBy, number[]>;
  /** For each frame, the first that looks the same: in name, module, kind and inlining. */
  readonly firstAlike: Int32Array;
  /** Many scripts have a `<module>` or an `__init__`, and figures for all of them are in no one file. */
  readonly inSeveralFiles = new Set<number>();
  private readonly texts: string[];
  private readonly indexes = new Map([["", 0]]);
  private readonly firstFrames = new Map<number, number>();
  private readonly frames: Frames;

  constructor(
    { strings, frames, tracks }: Profile,
    readonly extras: Extras,
  ) {
    this.texts = [...strings];
    this.frames = frames;
    const lookOf = (frame: number): number =>
      (frames.module[frame]! * 8 + frames.kind[frame]!) * 2 + frames.inlined[frame]!;
    const otherLooks = new Map<string, number>();
    this.firstAlike = frames.name.map((name, frame) => {
      const first = this.firstFrames.get(name);
      if (first === undefined) {
        this.firstFrames.set(name, frame);
        if (strings[name] !== "") this.indexes.set(strings[name]!, name);
        return frame;
      }
      if (lookOf(first) === lookOf(frame)) return first;
      if (extras.isScript[first] === "1" && frames.module[first] !== frames.module[frame])
        this.inSeveralFiles.add(name);
      const key = `${name} ${lookOf(frame)}`;
      if (!otherLooks.has(key)) otherLooks.set(key, frame);
      return otherLooks.get(key)!;
    });
    this.noStack = this.intern("[no stack]");
    this.roots = Object.fromEntries(
      ROOTS.map((by) => [by, tracks.map((track) => this.intern(ROOT_NAMERS[by](track)))]),
    ) as Record<RootBy, number[]>;
  }

  get count(): number {
    return this.texts.length;
  }

  text(name: number): string {
    return this.texts[name] ?? "";
  }

  /** As in src/model/waits.h: `lock` for `[wait: lock]`. */
  waitReason(name: number): string | undefined {
    return /^\[wait: (.+)]$/.exec(this.text(name))?.[1];
  }

  find(text: string): number | undefined {
    return text === "" ? undefined : this.indexes.get(text);
  }

  /** One of the function's frames; none for a root. */
  frameOf(name: number): number | undefined {
    return this.firstFrames.get(name);
  }

  /** True for a call tree's own row for a thread, which is a frame but no code. */
  isThread(name: number): boolean {
    return this.frames.kind[this.frameOf(name) ?? -1] === FrameKind.Group;
  }

  /** To show: the whole name, then ever shorter ones. */
  forms(name: number): string[] {
    const [printable = "", ...shorter] = this.extras.forms[name] ?? [];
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
      marks[name] = Number(name > 0 && query.matchesName(this.forms(name)));
    return marks;
  }

  private intern(text: string): number {
    if (!this.indexes.has(text)) this.indexes.set(text, this.texts.push(text) - 1);
    return this.indexes.get(text)!;
  }
}
