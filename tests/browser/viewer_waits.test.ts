// The viewer, on recordings of waits and of the heap.
import { join } from "node:path";
import { expect, test } from "vitest";
import { liveOverTime } from "../../web/src/viewer/analysis/memory";
import { lacksLinuxCode, lacksTracepoints } from "../support/machine";
import { dataOf } from "../support/page";
import { source, tool } from "../support/programs";
import { binary, scratch } from "../support/run";
import { show } from "../web/asking";
import { useViewer } from "./viewer";

const open = useViewer();

test.skipIf(lacksTracepoints())(
  "a thread's row has its states, and arrows from wakers",
  async () => {
    const cwd = scratch();
    tool(cwd, "gcc", "-O2", "-g", "-pthread", source("waits.c"), "-o", "waits");
    tool(cwd, binary, "record", "--off-cpu", "-o", "out.html", "./waits", "reasons");
    const viewer = await open(join(cwd, "out.html"), "#view=timeline");
    await viewer.details().toMatch(/^WHO WAITS [\d.]+% feed /);
    await viewer.text("main").toMatch(/running .*network or pipe/);
    expect((await viewer.labels("Timeline")).map(({ text }) => text)).toEqual(
      expect.arrayContaining(["read_pipe", "read_socket", "feed", "nap"]),
    );
    await viewer.click("Timeline", 0.25, 2);
    await viewer
      .details()
      .toMatch(/^\[wait: network or pipe\].* Waited .* FOLLOWS FROM . waits \d+ /);
  },
);

test.skipIf(lacksLinuxCode())("what a program never freed leaves the chart with it", async () => {
  const cwd = scratch();
  const hoard = "dd if=/dev/zero of=/dev/null bs=8M count=1";
  tool(
    cwd,
    binary,
    "record",
    "--heap=exact",
    "-o",
    "out.html",
    "--",
    "sh",
    "-c",
    `${hoard}; ${hoard}; sleep 0.2`,
  );
  const { analysis } = show(await dataOf(join(cwd, "out.html")), []);
  const live = liveOverTime(analysis.profile, analysis.filter, undefined, 100);
  expect(Math.round(Math.max(...live) / 2 ** 20)).toBe(8);
  expect(live.at(-1)).toBeLessThan(2 ** 20);
});
