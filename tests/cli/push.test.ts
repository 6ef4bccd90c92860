// `--push`, against servers of the test's own on the loopback interface.
import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lacksLinuxCode } from "../support/machine.ts";
import { encode } from "../support/protobuf.ts";
import { answerWith, receiver, startFlamekit, type Answer } from "../support/receiver.ts";
import { fixture, flamekit, run, scratch } from "../support/run.ts";

const INPUT = fixture("otlp/services.json");
const FOLDED = readFileSync(fixture("otlp/services.expected"), "utf8");
const PATH = "/v1development/profiles";

const push = (url: string, env: Record<string, string> = {}, ...args: string[]) =>
  startFlamekit([INPUT, "--push", url, ...args], env).done;
const fold = (body?: Buffer, ...args: string[]) =>
  flamekit(["--to", "folded", ...args], { input: body }).out;
const failOnce =
  (failure: Answer): Answer =>
  (response, count) =>
    (count === 0 ? failure : answerWith(200))(response, count);
const hang: Answer = () => undefined;
const hangUp: Answer = (response) => response.destroy();

describe("the request", () => {
  test("is gzipped protobuf, and nothing else is written", async () => {
    const { url, requests } = await receiver();
    const cwd = scratch();
    const done = await startFlamekit([INPUT, "--push", url], {}, cwd).done;
    expect(done).toMatchObject({ status: 0, out: "" });
    expect(done.err).toMatch(new RegExp(`^flamekit: note: pushed \\d+ \\w+ to ${url}${PATH}\n$`));
    expect(requests).toMatchObject([
      {
        path: PATH,
        headers: { "content-type": "application/x-protobuf", "content-encoding": "gzip" },
      },
    ]);
    expect(requests[0]?.headers["user-agent"]).toMatch(/^flamekit\/\d/);
    expect(fold(requests[0]?.body)).toBe(FOLDED);
    expect(readdirSync(cwd)).toEqual([]);
  });

  test("can be the result of a query", async () => {
    const { url, requests } = await receiver();
    const sql = "SELECT 'main;made up' AS stack, 7 AS weight";
    const done = await startFlamekit(["query", INPUT, "--sql", sql, "--push", url], {}).done;
    expect(done).toMatchObject({ status: 0, out: "" });
    expect(fold(requests[0]?.body)).toBe("main;made up 7\n");
  });

  test("can be plain JSON", async () => {
    const { url, requests } = await receiver();
    await push(url, {
      OTEL_EXPORTER_OTLP_PROTOCOL: "grpc",
      OTEL_EXPORTER_OTLP_PROFILES_PROTOCOL: "HTTP/JSON",
      OTEL_EXPORTER_OTLP_COMPRESSION: "none",
    });
    expect(requests[0]?.headers["content-type"]).toBe("application/json");
    expect(requests[0]?.headers).not.toHaveProperty("content-encoding");
    expect(JSON.parse(String(requests[0]?.body))).toHaveProperty("resourceProfiles");
  });

  test("goes beside a file, which is as it would be alone", async () => {
    const { url, requests } = await receiver();
    const input = fixture("perf-script/recorded-default.txt");
    for (const format of ["folded", "svg", "speedscope"]) {
      const done = await startFlamekit([input, "--push", url, "--to", format]).done;
      expect(done.out).toBe(flamekit([input, "--to", format]).out);
      expect(fold(requests.at(-1)?.body)).toBe(fold(readFileSync(input), "--by", "none"));
    }
  });

  test("has the standard variables' service, attributes and headers", async () => {
    const { url, requests } = await receiver();
    await push(url, {
      OTEL_SERVICE_NAME: "checkout",
      OTEL_RESOURCE_ATTRIBUTES: "service.name=other, team = a%2Cb%3Dc",
      OTEL_EXPORTER_OTLP_HEADERS: "x-general=1",
      OTEL_EXPORTER_OTLP_PROFILES_HEADERS: 'Authorization=Basic%20YQ==, x-odd="a\\b",x-empty=',
    });
    const [{ body, headers } = expect.unreachable()] = requests;
    expect(fold(body, "--label", "service.name=checkout", "--label", "team=a,b=c")).toBe(FOLDED);
    expect(headers).toMatchObject({
      authorization: "Basic YQ==",
      "x-odd": '"a\\b"',
      "x-empty": "",
    });
    expect(headers).not.toHaveProperty("x-general");
  });

  test("gives a service and a date to a profile that has neither", async () => {
    const { url, requests } = await receiver();
    const start = Date.now();
    const pushing = startFlamekit(["--push", url], { OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" });
    pushing.child.stdin.end("main 1\n");
    await pushing.done;
    const body = String(requests[0]?.body);
    expect(body).toContain('{"key":"service.name","value":{"stringValue":"unknown_service"}}');
    expect(Number(/"timeUnixNano":"(\d+)"/.exec(body)?.[1]) / 1e6).toBeGreaterThan(start - 1000);
  });
});

describe("the address", () => {
  test.for([
    ["--push", "/otlp/", `/otlp${PATH}`],
    ["--push", "/own/path?a=[1]", "/own/path?a=[1]"],
    ["--push", "?a=1", `${PATH}?a=1`],
    ["OTEL_EXPORTER_OTLP_ENDPOINT", "/otlp", `/otlp${PATH}`],
    ["OTEL_EXPORTER_OTLP_PROFILES_ENDPOINT", "", "/"],
  ] as const)("from %s with '%s' has the path %s", async ([source, ending, path]) => {
    const { url, requests } = await receiver();
    const env = { OTEL_EXPORTER_OTLP_ENDPOINT: `${url}/unused`, [source]: url + ending };
    await push(source === "--push" ? url + ending : "env", env);
    expect(requests.map((request) => request.path)).toEqual([path]);
  });

  test("is used only when --push asks for it", async () => {
    const { url, requests } = await receiver();
    const env = { OTEL_EXPORTER_OTLP_ENDPOINT: url };
    expect((await startFlamekit([INPUT, "--to", "otlp"], env).done).status).toBe(0);
    expect(requests).toEqual([]);
  });

  test("may be reached through a proxy", async () => {
    const [server, proxy] = [await receiver(), await receiver()];
    expect((await push(server.url, { http_proxy: proxy.url })).status).toBe(0);
    expect(proxy.requests.map(({ path }) => path)).toEqual([server.url + PATH]);
  });

  test("is not left for a redirect, whatever .curlrc says", async () => {
    const other = await receiver();
    const { url } = await receiver(answerWith(307, { location: `${other.url}/new?key=s3cret` }));
    const home = scratch();
    writeFileSync(join(home, ".curlrc"), "location\n");
    const { status, err } = await push(url, { HOME: home });
    expect(status).toBe(1);
    expect(err).toContain(`HTTP 307 Temporary Redirect to ${other.url}/new; no redirect is`);
    expect(other.requests).toEqual([]);
  });

  test("may need certificates, both ways", async () => {
    const cwd = scratch();
    const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"];
    const newKey = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"];
    run("openssl", ["req", "-x509", ...newKey, ...subject, "-keyout", "key", "-out", "a:b"], {
      cwd,
    });
    const [key, cert] = [readFileSync(join(cwd, "key")), readFileSync(join(cwd, "a:b"))];
    const { url, requests } = await receiver(undefined, { key, cert, ca: cert, requestCert: true });
    const untrusted = await push(url);
    expect(untrusted.status).toBe(1);
    expect(untrusted.err).toMatch(/curl: \(60\).*; check OTEL_EXPORTER_OTLP_CERTIFICATE/);
    const trusted = await push(url, {
      OTEL_EXPORTER_OTLP_CERTIFICATE: join(cwd, "a:b"),
      OTEL_EXPORTER_OTLP_CLIENT_CERTIFICATE: join(cwd, "a:b"),
      OTEL_EXPORTER_OTLP_CLIENT_KEY: join(cwd, "key"),
    });
    expect(trusted.status, trusted.err).toBe(0);
    expect(requests).toHaveLength(1);
  });
});

describe("the answer", () => {
  test("is retried where the protocol says so, with the same body", async () => {
    const failures = [...[429, 502, 503, 504].map((status) => answerWith(status)), hangUp];
    await Promise.all(
      failures.map(async (failure) => {
        const { url, requests } = await receiver(failOnce(failure));
        expect((await push(url)).status).toBe(0);
        expect(requests).toHaveLength(2);
        expect(requests[1]?.body).toEqual(requests[0]?.body);
      }),
    );
  });

  test.for([400, 401, 404, 408, 413, 500])("%i is final, and is quoted", async (code) => {
    const { url, requests } = await receiver(answerWith(code, {}, encode([[2, "no\x1b[2J way"]])));
    const { status, err } = await push(url);
    expect({ status, attempts: requests.length }).toEqual({ status: 1, attempts: 1 });
    expect(err).toMatch(
      new RegExp(`error: ${url}${PATH}: cannot push: .* HTTP ${code} .*: "no␛\\[2J way"; \\w+`),
    );
  });

  test("may ask for a wait, in seconds or until a date on the server's clock", async () => {
    const date = "Sun, 06 Nov 1994 08:49:37 GMT";
    const waits = [
      "1",
      "Sun, 06 Nov 1994 08:49:38 GMT",
      "Sunday, 06-Nov-94 08:49:38 GMT",
      "Sun Nov  6 08:49:38 1994",
    ];
    await Promise.all(
      waits.map(async (wait) => {
        const { url, requests } = await receiver(
          failOnce(answerWith(429, { date, "retry-after": wait })),
        );
        expect((await push(url)).status).toBe(0);
        expect(Number(requests[1]?.time) - Number(requests[0]?.time)).toBeGreaterThanOrEqual(1000);
      }),
    );
  });

  test("that asks for a longer wait than the timeout ends the push", async () => {
    const { url, requests } = await receiver(answerWith(503, { "retry-after": "3600" }));
    const { status, err } = await push(url);
    expect({ status, attempts: requests.length }).toEqual({ status: 1, attempts: 1 });
    expect(err).toContain("it asks for a wait of 3600 s");
  });

  test("that never comes ends the push at the timeout", async () => {
    const { url } = await receiver(hang);
    const { status, err } = await push(url, { OTEL_EXPORTER_OTLP_TIMEOUT: "200" });
    expect(status).toBe(1);
    expect(err).toContain("did not answer in time; check the server, or raise OTEL_");
  });

  const partly = { partialSuccess: { rejectedProfiles: "2", errorMessage: "too old" } };
  test.for([
    answerWith(
      200,
      {},
      encode([
        [
          1,
          [
            [1, 2],
            [2, "too old"],
          ],
        ],
      ]),
    ),
    answerWith(200, { "content-type": "application/json" }, JSON.stringify(partly)),
  ])("of a partial success is reported, and not retried (%#)", async (answer) => {
    const { url, requests } = await receiver(answer);
    const { status, err } = await push(url);
    expect({ status, attempts: requests.length }).toEqual({ status: 0, attempts: 1 });
    expect(err).toMatch(/warning: .* rejected 2 of the request's profiles: "too old"/);
    expect((await push(url, {}, "--strict")).status).toBe(1);
  });

  test("of some other server gets a warning", async () => {
    const { url } = await receiver(answerWith(200, { "content-type": "text/html" }, "<p>Hi</p>"));
    expect((await push(url)).err).toMatch(/warning: .* its answer is not OTLP's: "Hi"/);
  });

  test("may not be longer than 4 MiB", async () => {
    const { url, requests } = await receiver(answerWith(503, {}, Buffer.alloc(5 << 20)));
    const { status, err } = await push(url);
    expect({ status, attempts: requests.length }).toEqual({ status: 1, attempts: 1 });
    expect(err).toContain("longer than 4 MiB");
  });
});

describe("secrets", () => {
  const env = { OTEL_EXPORTER_OTLP_HEADERS: "x-key=Bearer%20s3cret-1" };

  test("reach the server, but no message, even if it repeats them", async () => {
    const { host, requests } = await receiver((response) => {
      const { url, headers } = response.req;
      const words = `bad token s3cret-1 for me:s3cret/2 at ${url} with ${headers.authorization}`;
      response.writeHead(401, "s3cret-1").end(words);
    });
    const { err } = await push(`http://me:s3cret%2F2@${host}/?key=s3cret-3`, env);
    const encoded = Buffer.from("me:s3cret/2").toString("base64");
    expect(requests).toMatchObject([
      {
        path: `${PATH}?key=s3cret-3`,
        headers: { "x-key": "Bearer s3cret-1", authorization: `Basic ${encoded}` },
      },
    ]);
    expect(err).toContain("bad token [hidden]");
    expect(err).not.toContain("s3cret");
    expect(err).not.toContain(encoded);
  });

  test("are in no process's arguments, and Ctrl-C leaves nothing behind", async () => {
    const { host, requests } = await receiver(hang);
    const temporary = scratch();
    const pushing = startFlamekit([INPUT, `--push=http://me:s3cret-2@${host}/?key=s3cret-3`], {
      ...env,
      TMPDIR: temporary,
    });
    await expect.poll(() => requests.length).toBe(1);
    const processes = run("ps", ["-ww", "-o", "args=", "-g", String(pushing.child.pid)]).out;
    expect(processes).toContain("curl");
    expect(processes).toContain(host);
    expect(processes).not.toContain("s3cret");
    pushing.pressCtrlC();
    expect((await pushing.done).status).toBe("SIGINT");
    expect(readdirSync(temporary)).toEqual([]);
  });

  test.for<[string, Record<string, string>, string]>([
    ["env", {}, "--push env has no server"],
    ["me:s3cret@HOST", {}, "--push takes an address"],
    ["ftp://me:s3cret@HOST", {}, "--push takes an address"],
    ["http://me:s3cret/2@HOST", {}, "with any password percent-encoded"],
    ["env", { ENDPOINT: "s3cret" }, "OTEL_EXPORTER_OTLP_ENDPOINT takes an address"],
    ["env", { ENDPOINT: "http://HOST", PROTOCOL: "grpc" }, "flamekit speaks only HTTP"],
    ["http://HOST", { HEADERS: "Bearer s3cret" }, "HEADERS is malformed"],
    ["http://HOST", { HEADERS: "a=s3cret%0d%0ab: c" }, "HEADERS is malformed"],
    ["http://HOST", { HEADERS: "a=s3cret%" }, "HEADERS is malformed"],
    ["http://HOST", { CLIENT_KEY: "s3cret" }, "CLIENT_KEY names no file"],
  ])("are not quoted by the refusal of %s %o", async ([address, settings, message]) => {
    const { host, requests } = await receiver();
    const variables = Object.entries(settings).map(
      ([name, value]) => [`OTEL_EXPORTER_OTLP_${name}`, value.replace("HOST", host)] as const,
    );
    const { status, err } = await push(
      address.replace("HOST", host),
      Object.fromEntries(variables),
    );
    expect({ status, requests }).toEqual({ status: 2, requests: [] });
    expect(err).toContain(message);
    expect(err).not.toContain("s3cret");
  });
});

describe.skipIf(lacksLinuxCode())("a recording", () => {
  // With ptrace no time goes on the kernel's symbols.
  const EVERY = ["--using", "ptrace", "--every", "200ms"];

  /** Of a program that spins for as long as a file is there. */
  function record(args: string[], env: Record<string, string> = {}) {
    const [cwd, file] = [scratch(), join(scratch(), "go-on")];
    writeFileSync(file, "");
    const program = ["sh", "-c", 'echo started; while [ -e "$0" ]; do :; done', file];
    const recording = startFlamekit(["record", ...args, "--", ...program], env, cwd);
    const stop = () => {
      rmSync(file);
      return recording.done;
    };
    return { ...recording, cwd, stop };
  }

  const spoolIn = (parent: string) => join(parent, `flamekit-spool-${process.geteuid?.()}`);
  const waitingIn = (parent: string) =>
    readdirSync(spoolIn(parent))
      .filter((name) => name.includes(".otlp"))
      .sort();
  const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);
  const samplesIn = (input?: Buffer) =>
    sum((fold(input, "--metric", "samples").match(/\d+$/gm) ?? []).map(Number));

  test("is pushed interval by interval, with dates, and needs no file", async () => {
    const { url, requests } = await receiver();
    const start = Date.now();
    const recording = record(["--every", "200ms", "--push", url], {
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    });
    await expect.poll(() => requests.length).toBeGreaterThanOrEqual(3);
    const { status, err } = await recording.stop();
    expect(status, err).toBe(0);
    expect(err).toContain(`note: pushed ${requests.length} intervals to ${url}${PATH}\n`);
    expect(readdirSync(recording.cwd)).toEqual([]);

    const bodies = requests.map(({ body }) => String(body)).join("");
    expect(bodies).toContain('"unknown_service:sh"');
    const times = [...bodies.matchAll(/"timestampsUnixNano":\["(\d+)/g)].map(([, t]) => Number(t));
    expect(Math.min(...times) / 1e6).toBeGreaterThan(start - 1000);
    expect(Math.max(...times) / 1e6).toBeLessThan(Date.now() + 1000);
  });

  test("goes on while the server is down, which then gets every sample once", async () => {
    const taken = new Set<number>();
    let isUp = false;
    const { url, requests } = await receiver((response, count) => {
      if (isUp) taken.add(count);
      (isUp ? answerWith(200) : hangUp)(response, count);
    });
    const spool = scratch();
    const recording = record([...EVERY, "--push", url, "--spool", spool, "-o", "cpu.flame"]);
    await expect.poll(() => recording.printed.err).toContain("meanwhile intervals wait in");
    await expect.poll(() => waitingIn(spool).length).toBeGreaterThanOrEqual(3);
    expect(statSync(spoolIn(spool)).mode & 0o777).toBe(0o700);
    isUp = true;
    const { status, err } = await recording.stop();
    expect(status, err).toBe(0);

    const pushed = requests.filter((_, i) => taken.has(i)).map(({ body }) => samplesIn(body));
    const files = readdirSync(recording.cwd).sort();
    expect(pushed).toEqual(files.map((name) => samplesIn(readFileSync(join(recording.cwd, name)))));
    expect(sum(pushed)).toBeGreaterThan(0);
    expect(waitingIn(spool)).toEqual([]);
  });

  test("ends at Ctrl-C though the server hangs, and a later one sends the rest", async () => {
    let answer = hang;
    const { url, requests } = await receiver((response, count) => answer(response, count));
    const spool = scratch();
    const env = { OTEL_EXPORTER_OTLP_TIMEOUT: "0" }; // no limit
    const again = [...EVERY, "--push", url, "--spool", spool];
    const first = record(again, env);
    await expect.poll(() => waitingIn(spool).length).toBeGreaterThanOrEqual(3);
    first.pressCtrlC();
    const { err } = await first.done;
    const left = waitingIn(spool);
    expect(err).toContain(`; ${left.length} intervals left in ${spoolIn(spool)}`);
    const samples = left.map((name) => samplesIn(readFileSync(join(spoolIn(spool), name))));

    answer = answerWith(200);
    await record(again, { OTEL_EXPORTER_OTLP_HEADERS: "tenant=other" }).stop();
    expect(waitingIn(spool)).toEqual(left);
    requests.length = 0;
    expect((await record(again).stop()).status).toBe(0);
    expect(requests.slice(0, left.length).map(({ body }) => samplesIn(body))).toEqual(samples);
    expect(waitingIn(spool)).toEqual([]);
  });

  test("says what a full spool drops, and waits as long as the server asks", async () => {
    const { url, requests } = await receiver(answerWith(503, { "retry-after": "3600" }));
    const spool = scratch();
    const recording = record([
      ...EVERY,
      "--push",
      url,
      "--spool",
      spool,
      "--spool-size",
      "0.002MB",
    ]);
    const dropped = /dropped the interval that ended at [\d: -]+ UTC \(.+\): the spool is full/g;
    await expect.poll(() => recording.printed.err).toMatch(new RegExp(dropped.source));
    const { status, err } = await recording.stop();
    expect({ status, attempts: requests.length }).toEqual({ status: 1, attempts: 1 });
    expect(err).toMatch(
      new RegExp(`error: pushed 0 .*, and dropped ${err.match(dropped)?.length}\\b`),
    );
    const sizes = waitingIn(spool).map((name) => statSync(join(spoolIn(spool), name)).size);
    expect(sum(sizes)).toBeLessThanOrEqual(2000);
  });

  test("counts what is refused, wholly or in part, and goes on", async () => {
    const answers = [answerWith(400), answerWith(200, {}, encode([[1, [[1, 1]]]]))];
    const { url, requests } = await receiver((response, count) =>
      (answers[count] ?? answerWith(200))(response, count),
    );
    const recording = record([...EVERY, "--push", url]);
    await expect.poll(() => requests.length).toBeGreaterThanOrEqual(2);
    const { status, err } = await recording.stop();
    expect(status).toBe(1);
    expect(err).toMatch(/warning: dropped the interval .* HTTP 400/);
    expect(err).toMatch(
      new RegExp(
        `pushed ${requests.length - 1} intervals? .*, which rejected parts of 1, and dropped 1\n`,
      ),
    );
  });

  test("without --every is saved if the push fails", async () => {
    const { url, requests } = await receiver(answerWith(401));
    const cwd = scratch();
    const count = ["sh", "-c", "i=0; while [ $i -lt 100000 ]; do i=$((i+1)); done"];
    const { status, err } = await startFlamekit(["record", "--push", url, "--", ...count], {}, cwd)
      .done;
    expect(status).toBe(1);
    expect(err).toMatch(/HTTP 401.*; the whole recording is in sh\.whole\.flame/);
    expect(readdirSync(cwd)).toEqual(["sh.whole.flame"]);
    expect(samplesIn(readFileSync(join(cwd, "sh.whole.flame")))).toBe(samplesIn(requests[0]?.body));
  });

  test("refuses a spool that others can read, and options that would do nothing", async () => {
    const { url } = await receiver();
    const spool = scratch();
    mkdirSync(spoolIn(spool));
    chmodSync(spoolIn(spool), 0o755);
    for (const [args, message] of [
      [[...EVERY, "--spool", spool], "not a folder that only you can use"],
      [["--spool", spool], "pass --push and --every too"],
      [[...EVERY, "--keep", "2"], "--keep counts files"],
    ] as const) {
      const { out, err } = await record(["--push", url, ...args]).done;
      expect(err).toContain(message);
      expect(out).toBe("");
    }
  });
});
