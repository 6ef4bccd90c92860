// The flows that flamekit finds in a trace, as the viewer gets them from a .flame file.
import { gunzipSync } from "node:zlib";
import { readFlameFile } from "../../web/src/viewer/data/flame_file.ts";
import { type FlowEnds } from "../../web/src/viewer/data/profile.ts";
import { flamekit } from "./run.ts";

export interface FlowEnd {
  thread: string;
  /** The names of its span or instant and of those around it, outermost first. */
  stack: string[];
  /** In nanoseconds from the trace's start. */
  time: number;
}

export function readFlows(input: Buffer | string, ...args: string[]) {
  const done = flamekit(["--to", "flame", ...args], { input });
  if (done.status !== 0) throw new Error(done.err);
  const { flows, frames, stacks, strings, tracks } = readFlameFile(gunzipSync(done.bytes), {
    processes: [],
    notes: [],
  });
  const textAt = (id: number | undefined) => strings[id ?? 0] ?? "";
  const endAt = (ends: FlowEnds, row: number): FlowEnd => {
    const stack: string[] = [];
    for (let at = ends.stack[row]; at; at = stacks.parent[at]) {
      stack.unshift(textAt(frames.name[stacks.frame[at] ?? 0]));
    }
    const track = tracks[ends.track[row] ?? 0];
    const thread = track?.name ? track.name : String(track?.tid);
    return { thread, stack, time: ends.time[row] ?? NaN };
  };
  return Array.from(flows.name, (name, row) => ({
    name: textAt(name),
    source: endAt(flows.source, row),
    target: endAt(flows.target, row),
  }));
}

/** Each as `name: thread stack time -> thread stack time`. */
export function spellFlows(input: Buffer | string, ...args: string[]) {
  const spell = ({ thread, stack, time }: FlowEnd) => `${thread} ${stack.join(";") || "-"} ${time}`;
  return readFlows(input, ...args).map(
    ({ name, source, target }) => `${name}: ${spell(source)} -> ${spell(target)}`,
  );
}
