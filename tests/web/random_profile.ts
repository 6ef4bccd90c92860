// Seeded random profiles, as .flame files, and random filters for them.

export class Dice {
  constructor(private state: number) {}

  /** From 0 up to but not including `end`. */
  below(end: number) {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) % end;
  }

  oneIn = (times: number) => this.below(times) === 0;
  pick = <T>(choices: readonly T[]) => choices[this.below(choices.length)];
  several = <T>(most: number, make: () => T) => Array.from({ length: 1 + this.below(most) }, make);
}

export const KINDS = ["samples", "spans", "allocations", "folded", "call tree"] as const;
export type Kind = (typeof KINDS)[number];

const DURATION = 10_000;
const NAMES = ["main", "parse", "lex", "alloc", "walk", "operator[]", "a;b", "epoll_wait", "w-1"];
const MODULES = ["", "/bin/app", "/lib/libz.so.1", "[kernel.kallsyms]"];
const FILES = ["", "/src/main.c", "/src/lex.c", "list.h"];
/** Name, process, pid and tid. One tid is in two processes, and one thread was renamed. */
const TRACKS = [
  ["app", "", 7, 7],
  ["w-1", "", 7, 8],
  ["w-2", "", 7, 9],
  ["main", "gpu", 20, 8],
  ["after-exec", "gpu", 20, 8],
  ["", "gpu", 20, undefined],
  ["9", "", undefined, 31],
] as const;
const LABELS = [
  ["route", "/pay"],
  ["route", "/cart"],
  ["size", "10"],
];

function numbers(...values: number[]) {
  return values.flatMap((value) => {
    const bytes = [];
    let rest = value < 0 ? -2 * value - 1 : 2 * value;
    for (; rest > 127; rest = Math.floor(rest / 128)) bytes.push((rest % 128) + 128);
    return [...bytes, rest];
  });
}
const column = (values: number[]) => numbers(0, ...values);
const weights = (values: number[]) => [...numbers(2), ...column(values.map((one) => one * 100))];
const texts = (values: string[]) => [
  ...column(values.map((text) => Buffer.byteLength(text))),
  ...Buffer.from(values.join("")),
];
const columns = (rows: number[][]) =>
  (rows[0] ?? []).flatMap((_, field) => column(rows.map((row) => row[field])));

function section(name: string, rows: number, ...fields: number[][]) {
  if (rows === 0) return Buffer.alloc(0);
  const body = Buffer.from([...numbers(rows), ...fields.flat()]);
  const size = Buffer.alloc(4);
  size.writeUInt32LE(body.length);
  return Buffer.concat([Buffer.from(name), size, body]);
}

/** Distinct rows, numbered from `first`. */
class Dictionary<Row> {
  readonly rows: Row[] = [];
  private readonly ids = new Map<string, number>();

  constructor(private readonly first: number) {}

  id(row: Row) {
    const key = JSON.stringify(row);
    if (!this.ids.has(key)) this.ids.set(key, this.rows.push(row) - 1 + this.first);
    return this.ids.get(key)!;
  }
}

interface Row {
  /** Its stack, track, tags and time, and perhaps its length. */
  place: number[];
  weights: number[];
}

class ProfileMaker {
  private readonly strings = new Dictionary<string>(1);
  private readonly functions = new Dictionary<number[]>(0);
  private readonly frames = new Dictionary<number[]>(0);
  private readonly stacks = new Dictionary<number[]>(1);
  private readonly tags = new Dictionary<number[]>(1);
  private readonly code: number[];

  /** Runs of one program have the same `program` dice, and so the same code and paths. */
  constructor(
    private readonly kind: Kind,
    private readonly program: Dice,
    private readonly dice: Dice,
  ) {
    this.code = Array.from({ length: 16 }, () => {
      const [name, file] = [program.pick(NAMES), program.pick(FILES)].map(this.text);
      const module = program.below(MODULES.length);
      const owner = this.functions.id([name, module, file, 0]);
      return this.frames.id([
        owner,
        program.below(3),
        0,
        module === 3 ? 1 : 0,
        (program.below(4) >> 1) & program.below(2),
      ]);
    });
  }

  private text = (text: string) => (text === "" ? 0 : this.strings.id(text));
  private track = () => (this.hasTracks ? 1 + this.dice.below(TRACKS.length) : 0);

  private get hasTracks() {
    return this.kind !== "folded";
  }

  private tagSet() {
    let set = 0;
    for (let count = this.dice.below(3); count > 0; count--)
      set = this.tags.id([set, ...this.dice.pick(LABELS).map(this.text), 0, 0]);
    return set;
  }

  /** A few frames recur often, directly and through others. */
  private paths() {
    const { program } = this;
    return Array.from({ length: 24 }, () => {
      const thread = () =>
        this.functions.id([this.text(`Thread ${program.pick(["A", "B"])}`), 0, 0, 0]);
      let stack =
        this.kind === "call tree" ? this.stacks.id([0, this.frames.id([thread(), 0, 0, 4, 0])]) : 0;
      const few = program.several(4, () => program.pick(this.code));
      for (let depth = program.below(8); depth > 0; depth--)
        stack = this.stacks.id([stack, program.pick(few)]);
      return stack;
    });
  }

  private samples(make: (time: number) => [length: number[], weights: number[]]): Row[] {
    const paths = this.paths();
    const hasTimes = this.kind === "samples" || this.kind === "allocations";
    // Some paths are far heavier in one run, or in one half of the time.
    const hot = this.dice.several(3, () => this.dice.pick(paths));
    return Array.from({ length: 300 }, () => {
      const time = this.dice.below(DURATION + 1);
      const stack = this.dice.pick(time < DURATION / 2 && this.dice.oneIn(2) ? hot : paths);
      const [length, weights] = make(time);
      const place = [stack, this.track(), this.tagSet(), hasTimes ? time : -1, ...length];
      return { place, weights };
    });
  }

  private spans(): Row[] {
    const rows: Row[] = [];
    const fill = (track: number, parent: number, from: number, to: number, depth: number) => {
      const cuts = Array.from(
        { length: 2 * this.dice.below(depth < 4 ? 4 : 1) },
        () => from + this.dice.below(to - from + 1),
      );
      cuts.sort((a, b) => a - b);
      let covered = 0;
      for (let index = 0; index < cuts.length; index += 2) {
        const [start, end] = [cuts[index], cuts[index + 1]];
        const stack = this.stacks.id([parent, this.dice.pick(this.code.slice(0, 8))]);
        const row = { place: [stack, track, this.tagSet(), start, end - start], weights: [0] };
        rows.push(row);
        row.weights[0] = end - start - fill(track, stack, start, end, depth + 1);
        covered += end - start;
      }
      return covered;
    };
    TRACKS.forEach((_, track) => fill(track + 1, 0, 0, DURATION, 0));
    return rows;
  }

  /** Each metric is its name, its unit, and 1 + the metric that counts its samples. */
  private events(): [metrics: [string, string, number][], tables: [number, number[], Row[]][]] {
    const { dice } = this;
    const counted = (): [number[], number[]] => {
      const count = 1 + dice.below(9);
      return [[], [count * 50 + dice.below(20), count]];
    };
    if (this.kind === "spans") {
      const instants = this.samples(() => [[], [1]])
        .filter(({ place }) => place[0] !== 0)
        .map(({ place, weights }) => ({ place: place.with(3, dice.below(DURATION)), weights }));
      return [
        [
          ["time", "ns", 0],
          ["events", "events", 0],
        ],
        [
          [1, [0], this.spans()],
          [2, [1], instants],
        ],
      ];
    }
    if (this.kind === "allocations") {
      const rows = this.samples((time) => {
        const length = dice.oneIn(4)
          ? -1
          : Math.min(dice.below(10 ** dice.below(5)), DURATION - time);
        const bytes = 16 + dice.below(1000);
        const isAtPeak = time <= 6000 && (length < 0 || time + length > 6000);
        return [[length], [bytes, length < 0 ? bytes : 0, isAtPeak ? bytes : 0]];
      });
      return [
        ["allocated", "live", "peak"].map((name) => [name, "bytes", 0]),
        [[3, [0, 1, 2], rows]],
      ];
    }
    return [
      [
        ["cpu", "ns", 2],
        ["samples", "samples", 2],
        ["faults", "faults", 0],
      ],
      [
        [0, [0, 1], this.samples(counted)],
        [0, [2], this.samples(() => [[], [dice.below(40) / 4]])],
      ],
    ];
  }

  file() {
    const [metrics, tables] = this.events();
    const modules = MODULES.slice(1).map((path) => [this.text(path), 0, 0, 0, 0]);
    const tracks = (this.hasTracks ? TRACKS : []).map(([name, process, pid, tid]) => [
      ...[name, process].map(this.text),
      0,
      (pid === undefined ? 0 : 1) | (tid === undefined ? 0 : 2),
      pid ?? 0,
      tid ?? 0,
    ]);
    const stacks = this.stacks.rows.map(([parent, frame], row) => [row + 1 - parent, frame]);
    const hasTimes = this.kind !== "folded" && this.kind !== "call tree";
    const details = 0b11_1110_0110 | (hasTimes ? 1 : 0) | (this.kind === "allocations" ? 16 : 0);
    const table = (name: string, rows: number[][]) => section(name, rows.length, columns(rows));
    return Buffer.concat([
      Buffer.from("\x89FLAME\0\n\x01\0\0\0", "latin1"),
      section(
        "METR",
        metrics.length,
        texts(metrics.map(([name]) => name)),
        texts(metrics.map(([, unit]) => unit)),
        texts(metrics.map(() => "")),
        columns(metrics.map(([, , count]) => [count, 0])),
        weights(metrics.map(() => 0)),
      ),
      section(
        "HEAD",
        1,
        numbers(
          0,
          details,
          this.hasTracks ? 1 : 0,
          this.program.below(2),
          5000,
          hasTimes ? DURATION : -1,
        ),
      ),
      section("STRS", this.strings.rows.length, texts(this.strings.rows)),
      table("MODS", modules),
      table("FUNC", this.functions.rows),
      table("FRMS", this.frames.rows),
      table("STKS", stacks),
      table("TRKS", tracks),
      table("TAGS", this.tags.rows),
      ...tables.map(([kind, ids, rows]) =>
        section(
          "ROWS",
          rows.length,
          numbers(kind, ids.length, ...ids),
          columns(rows.map(({ place }) => place)),
          ...ids.map((_, index) => weights(rows.map((row) => row.weights[index]))),
        ),
      ),
      Buffer.from("DONE\0\0\0\0"),
    ]);
  }
}

export function randomProfile(kind: Kind, seed: number, run = 0) {
  return new ProfileMaker(kind, new Dice(seed), new Dice(seed * 100 + run + 1)).file();
}

export function randomRange(dice: Dice) {
  const start = dice.below(DURATION / 2);
  return dice.pick([
    `${start}ns..${start + 1000 + dice.below(DURATION / 2)}ns`,
    `..${start + 2000}ns`,
    `${start}ns..`,
  ]);
}

/** An option's name, and its value unless it is a flag. */
export type Option = [name: string, value?: string];

/** Every filter, with a way to choose its value. */
export function filterMakers(kind: Kind, dice: Dice): Record<string, (() => string) | undefined> {
  const frame = () =>
    dice.pick(["^main$", "lex", "a", "(?i)WALK|parse", "\\[\\]", "libz", "\\.h$", "Thread A"]);
  const range = () => randomRange(dice);
  const lifetimes = {
    born: range,
    freed: () => (dice.oneIn(3) ? "never" : range()),
    lived: () => dice.pick(["..10ns", "3ns..1us", "1us.."]),
  };
  return {
    focus: frame,
    ignore: frame,
    thread: () => dice.pick(["8", "9", "7/8", "20/8", "20/", "^w-", "a"]),
    process: () => dice.pick(["7", "20", "app", "gpu|main"]),
    label: () => dice.pick(["route=pay", "route=.", "size=^10$"]),
    "no-idle": undefined,
    ...(kind === "folded" || kind === "call tree" ? {} : { time: range }),
    ...(kind === "allocations" ? lifetimes : {}),
    hide: frame,
    "show-from": frame,
    "prune-from": frame,
    rename: () =>
      dice.pick(["^(lex|parse)$=read", "(a)l*=<\\1\\0>", "x*=-", "^walk$=", "Thread .=T"]),
    "collapse-recursion": undefined,
    "no-inline": undefined,
    "no-kernel": undefined,
    "merge-pools": undefined,
    "root-label": () => dice.pick(["route", "size"]),
    granularity: () => dice.pick(["function", "line", "file", "module"]),
  };
}

const REPEATABLE = /^(focus|ignore|thread|process|label|hide|show-from|prune-from|rename)$/;

/** Some of `names`, or of all the filters. */
export function randomFilters(kind: Kind, dice: Dice, names?: string[]): Option[] {
  const makers = filterMakers(kind, dice);
  const chosen = dice.several(4, () => dice.pick(names ?? Object.keys(makers)));
  return chosen
    .filter((name, index) => REPEATABLE.test(name) || chosen.indexOf(name) === index)
    .map((name) => [name, makers[name]?.()]);
}
