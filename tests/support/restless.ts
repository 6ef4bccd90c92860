// A recording whose stacks change all the time, as those of a compiler do.

export const RESTLESS_SAMPLES = 2800;
export const RESTLESS_PERIOD = 1_001_001;

/** `perf script` text of two threads with deep stacks, which rest after every hundredth sample. */
export function restlessRecording() {
  const callers = (root: number) =>
    Array.from({ length: 99 }, (_, depth) => `\t1 step_${root}_${depth} (/bin/compiler)\n`).join(
      "",
    );
  return Array.from({ length: RESTLESS_SAMPLES }, (_, i) => {
    const turn = Math.floor(i / 2);
    const seconds = (100 + turn * 0.001001 + Math.floor(turn / 100)).toFixed(6);
    const heading = `compiler 7/${7 + (i % 2)} ${seconds}: ${RESTLESS_PERIOD} cpu-clock:\n`;
    return `${heading}\t1 leaf_${i % 7} (/bin/compiler)\n${callers(turn % 3)}\n`;
  }).join("");
}
