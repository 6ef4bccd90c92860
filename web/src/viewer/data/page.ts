// What a page embeds: the profile, and what src/render/page/extras.cpp has worked out about it.
import { readFlameFile } from "./flame_file";
import { NO_TIME, type Profile, RowKind } from "./profile";

export interface RunScale {
  isAfter: boolean;
  /** What the run's weights are multiplied by, to compare them. */
  factor: number;
  /** Before any filter. */
  wholeWeight: number;
  wholeSamples: number;
}

/** As in src/analysis/diff/noise.h. */
export interface Pairing {
  isWatched: boolean;
  partOfMissRate: number;
  hasExactWholes: boolean;
}

/** The runs of `flamekit diff` or `compare`, if their noise can be judged. */
interface Comparison<Run> {
  hasCounts: boolean;
  isByShare: boolean;
  pairing?: Pairing;
  runs: (RunScale & Run)[];
}

type RunColumns = Record<"track" | "stack" | "weight" | "samples", number[]>;

export interface Note {
  severity: "note" | "warning" | "skipped";
  code: string;
  message: string;
  cure: string;
  /** The profile is the worse for it. The others only say how it was made or read. */
  isProblem: boolean;
}

/** As in src/render/listing/instructions.h. The kinds are instruction, source line and fold. */
export interface Routine {
  title: string;
  rows: [kind: number, address: string, arrows: string, text: string, frames: number[]][];
}

export interface Extras {
  title: string;
  remarks: string[];
  /** What `flamekit compare` found, the verdict first. */
  answer: string[];
  causes: string[];
  /** The worst first. */
  notes: Note[];
  /** The state that the command line asked for, spelled as in the URL. */
  start: string;
  /** By a name's index: a printable form if the name is not one, else ""; then ever shorter ones. */
  forms: Record<number, string[] | undefined>;
  /** Colours are 0xRRGGBB. */
  frameColors: number[];
  rootColor: number;
  /** From all gone, through no change, to all new. */
  changeColors: number[];
  /** For each frame, "1" if a thread waits in it. */
  waits: string;
  /** Likewise, if it seems to be the user's own code, and if its module is a script. */
  isOwn: string;
  isScript: string;
  /** For each frame, a digit of src/analysis/blame.h. None unless waits have reasons. */
  standings?: string;
  /** For each track, the index of its process's name. */
  processes: number[];
  /** By the index of a thread's name: what `--merge-pools` calls it. */
  pools: Record<number, string | undefined>;
  /** Those worth offering. */
  metrics: number[];
  /** Those in which the same work weighs more on a slower machine. */
  followSpeed: number[];
  /** By the index of a file's name. */
  sources: Record<number, string | undefined>;
  routines: Routine[];
  comparison?: Comparison<RunColumns>;
}

export interface Page {
  profile: Profile;
  extras: Extras;
  comparison: Comparison<{ weightMetric: number; countMetric: number }> | undefined;
}

function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  // Only newer browsers have it, and it is many times quicker.
  if ("fromBase64" in Uint8Array) return (Uint8Array.fromBase64 as typeof fromBase64)(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

async function unpack(base64: string): Promise<Uint8Array> {
  const reader = new Blob([fromBase64(base64)])
    .stream()
    .pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(reader).arrayBuffer());
}

/** Each run becomes a table with metrics of its own, so that the filters treat it as they do the rest. */
function addRuns(profile: Profile, comparison: Comparison<RunColumns>): Page["comparison"] {
  const runs = comparison.runs.map(({ track, stack, weight, samples, ...scale }, run) => {
    const weightMetric = profile.metrics.length + 2 * run;
    profile.tables.push({
      ...profile.tables[0]!,
      index: profile.tables.length,
      kind: RowKind.Samples,
      stack: Int32Array.from(stack),
      track: Int32Array.from(track),
      tags: new Int32Array(stack.length),
      time: new Float64Array(stack.length).fill(NO_TIME),
      weights: new Map([
        [weightMetric, Float64Array.from(weight)],
        [weightMetric + 1, Float64Array.from(samples)],
      ]),
    });
    return { ...scale, weightMetric, countMetric: weightMetric + 1 };
  });
  return { ...comparison, runs };
}

/** `embedded` gives the text of the element with an id. Rejects if the page is damaged. */
export async function readPage(embedded: (id: string) => string): Promise<Page> {
  const [file, json] = await Promise.all([unpack(embedded("profile")), unpack(embedded("extras"))]);
  const extras = JSON.parse(new TextDecoder().decode(json)) as Extras;
  const profile = readFlameFile(file, extras);
  return { profile, extras, comparison: extras.comparison && addRuns(profile, extras.comparison) };
}
