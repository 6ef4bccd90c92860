// A folder of 10,000 small profiles, with a folder for each service, as the fleet example takes it.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { encodeProfile, namedLocations, packed } from "../support/pprof.ts";
import { fixture } from "../support/run.ts";

type Make = (i: number) => string | Buffer;

const NAMES = [
  "main",
  "serve",
  "Lcom/shop/Cart;::add",
  "operator new",
  "two\nlines",
  "café",
  "# 1",
];
const nameFor = (i: number) => NAMES[i % NAMES.length] ?? "";

/** Each weighs differently, so that a file which is lost or counted twice shows. */
const pprof: Make = (i) =>
  gzipSync(
    encodeProfile({
      1: [
        { 1: "samples", 2: "count" },
        { 1: "cpu", 2: "nanoseconds" },
      ],
      2: [
        {
          1: packed(1 + (i % 7), 2, 1),
          2: packed(1, 10_000_000 + i),
          3: { 1: "thread", 2: `pool ${i % 3}` },
        },
        { 1: packed(1 + (i % 5), 7), 2: packed(2, 20_000_000) },
        { 2: packed(1, 10_000_000) },
      ],
      ...namedLocations(...NAMES),
    }),
  );

const perf: Make = (i) =>
  `io;worker ${i % 3} 7/${8 + (i % 3)} 100.25: ${10_000_000 + i} cpu-clock:\n` +
  `\t11c9 step_${i % 50}+0x1c (/bin/server)\n\t1200 main+0x20 (/bin/server)\n\n`;

const folded: Make = (i) =>
  `main;run (job.py:${i % 9}) ${i}.125\nmain;huge 9007199254740993\nmain;refund -1\n`;

const trace: Make = (i) =>
  JSON.stringify([
    { ph: "M", pid: 1, tid: 2, name: "thread_name", args: { name: "loop" } },
    { ph: "X", pid: 1, tid: 2, name: "request", ts: 0, dur: 100 + i },
    { ph: "X", pid: 1, tid: 2, name: nameFor(i), ts: 10, dur: 20 },
  ]);

/** The odd one out is in a single batch, so the batches of its service disagree. */
const withOne =
  (odd: Make, usual: Make): Make =>
  (i) =>
    (i === 3 ? odd : usual)(i);
const copyOf =
  (path: string): Make =>
  () =>
    readFileSync(fixture(path));

export const SERVICES: Record<string, { files: number; unit: string; make: Make }> = {
  checkout: { files: 3000, unit: "ns", make: pprof },
  "search; web=1": { files: 2500, unit: "ns", make: perf },
  "007": { files: 1500, unit: "count", make: folded },
  traced: { files: 1000, unit: "ns", make: withOne(copyOf("chrome-trace/devtools.json"), trace) },
  "thread roots": { files: 1200, unit: "ns", make: withOne(perf, pprof) },
  "shared metric": {
    files: 800,
    unit: "samples",
    make: withOne(copyOf("jstack/deadlock.txt"), pprof),
  },
};

export const BAD_FILE = "checkout/1234-bad";

/** Its profiles have no metric in common. */
export const BAD_SERVICE = "apples and pears";

/** Returns each service's good files. */
export function writeFleet(folder: string) {
  const write = (service: string, count: number, make: Make) => {
    mkdirSync(join(folder, service), { recursive: true });
    return Array.from({ length: count }, (_, i) => {
      writeFileSync(join(folder, service, `${i}`), make(i));
      return join(service, `${i}`);
    });
  };
  const files = Object.entries(SERVICES).map(
    ([name, each]) => [name, write(name, each.files, each.make)] as const,
  );
  writeFileSync(join(folder, BAD_FILE), "<html>502 Bad Gateway</html>\n");
  write(BAD_SERVICE, 4, withOne(copyOf("memtrace/two-domains.ctf"), trace));
  return new Map(files);
}
