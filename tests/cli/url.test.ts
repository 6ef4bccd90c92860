// Addresses as inputs, against a server of the test's own on the loopback interface.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { richProfile } from "../support/pprof.ts";
import { binary, scratch } from "../support/run.ts";

const folded = "main;[libz.so.1] 20\nmain;serve;grow 350\n";
const sendProfile = (response: ServerResponse) => response.end(gzipSync(richProfile));

async function serve(answer: (response: ServerResponse, path: string) => void) {
  const paths: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    paths.push(url);
    answer(response, url);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, paths };
}

/** Does not block, as the server shares this thread. curl gets no proxy and no settings. */
function fetchAndFold(urls: string[], { cwd = scratch(), path = process.env.PATH } = {}) {
  return new Promise<{ status: unknown; out: string; err: string }>((resolve) => {
    const options = { cwd, env: { PATH: path, CURL_HOME: cwd, HOME: cwd, no_proxy: "*" } };
    execFile(binary, [...urls, "--to", "folded"], options, (error, out, err) => {
      resolve({ status: error?.code ?? 0, out, err });
    });
  });
}

test("reads a profile, and merges several", async () => {
  const { host } = await serve(sendProfile);
  const url = `http://${host}/debug/pprof/heap`;
  expect((await fetchAndFold([url])).out).toBe(folded);
  expect((await fetchAndFold([url, url])).out).toContain("main;serve;grow 700\n");
});

test("the index page stands for the CPU profile", async () => {
  const { host, paths } = await serve(sendProfile);
  await fetchAndFold([`http://${host}/debug/pprof/?seconds=1`, `http://${host}/debug/pprof`]);
  expect(paths).toEqual(["/debug/pprof/profile", "/debug/pprof/profile?seconds=1"]);
});

test("an address is text, to any shell and to curl's patterns", async () => {
  const { host, paths } = await serve(sendProfile);
  const cwd = scratch();
  const path = "/heap?a=$(pwd);b=[1-3]&c={x,y}>made";
  expect((await fetchAndFold([`http://${host}${path}`], { cwd })).out).toBe(folded);
  expect(paths.map(decodeURIComponent)).toEqual([path]);
  expect(readdirSync(cwd)).toEqual([]);
});

test("follows a redirect", async () => {
  const { host } = await serve((response, path) =>
    path === "/old" ? response.writeHead(302, { location: "/new" }).end() : sendProfile(response),
  );
  expect((await fetchAndFold([`http://${host}/old`])).out).toBe(folded);
});

test("speaks only http and https, also after a redirect", async () => {
  const file = join(scratch(), "own.pb");
  writeFileSync(file, richProfile);
  const { host } = await serve((response) =>
    response.writeHead(302, { location: `file://${file}` }).end(),
  );
  expect((await fetchAndFold([`file://${file}`])).err).toContain("only http and https");
  expect(await fetchAndFold([`http://${host}/`])).toMatchObject({ status: 1, out: "" });
});

test("a refusal is an error that shows no password", async () => {
  const { host } = await serve((response) => response.writeHead(404).end("main 1\n"));
  const { status, err } = await fetchAndFold([`http://ann:secret@${host}/heap`]);
  expect(status).toBe(1);
  expect(err).toContain("404");
  expect(err).toContain(`http://${host}/heap: cannot fetch`);
  expect(err).not.toContain("secret");
});

test.for([
  [
    500,
    "Could not enable CPU profiling: cpu profiling already in use\n",
    'HTTP 500 Internal Server Error: "Could not enable CPU profiling: cpu profiling already in use"; check the server',
  ],
  [
    502,
    "<html><head><style>p {}</style></head>\r\n<body><h1>No\r\nupstream</h1></body></html>",
    'HTTP 502 Bad Gateway: "No upstream";',
  ],
  [401, "", "HTTP 401 Unauthorized; give credentials"],
  [503, gzipSync(richProfile), "HTTP 503 Service Unavailable; check the server"],
  [300, "main 1\n", 'HTTP 300 Multiple Choices: "main 1"'],
  [204, "", "HTTP 204 No Content and sent nothing"],
  [400, "no ".repeat(100_000), `HTTP 400 Bad Request: "${"no ".repeat(100)}…"`],
] as const)("an answer of %i is named, with the server's words", async ([code, body, message]) => {
  const { host } = await serve((response, path) =>
    path === "/old"
      ? response.writeHead(302, { location: "/new" }).end("Moved")
      : response.writeHead(code).end(body),
  );
  const { status, out, err } = await fetchAndFold([`http://${host}/old`]);
  expect([status, out]).toEqual([1, ""]);
  expect(err).toContain(`/old: cannot fetch: the server answered ${message}`);
  expect(err.trimEnd().split("\n")).toHaveLength(1);
});

test("the server's words do not steer the terminal", async () => {
  const { host } = await serve((response) => response.writeHead(500).end("a\x1b[2Jb"));
  const { err } = await fetchAndFold([`http://${host}/`]);
  expect(err).toContain("HTTP 500");
  expect(err).not.toContain("\x1b");
});

test("a server that hangs up gets curl's words", async () => {
  const { host } = await serve((response) => response.destroy());
  const { status, err } = await fetchAndFold([`http://${host}/`]);
  expect(status).toBe(1);
  expect(err).toMatch(/^flamekit: error: .*cannot fetch: curl: \(\d+\) \w.*\n$/);
});

test("neither a part nor a stream without its last chunk passes for the whole", async () => {
  const { host } = await serve((response, path) =>
    path === "/part"
      ? response.writeHead(206).end("main 1\n")
      : response.write(gzipSync("main 1\n"), () => response.destroy()),
  );
  expect((await fetchAndFold([`http://${host}/part`])).err).toContain("only a part, with HTTP 206");
  expect((await fetchAndFold([`http://${host}/cut`])).err).toContain("the download broke off");
  expect((await fetchAndFold([`http://${host}/cut`, "--strict"])).status).toBe(1);
});

test("a download that breaks off yields what came", async () => {
  const { host } = await serve((response) => {
    response
      .writeHead(200, { "content-length": 10_000 })
      .write(richProfile, () => response.destroy());
  });
  const { out, err } = await fetchAndFold([`http://${host}/heap`]);
  expect(out).toBe(folded);
  expect(err).toContain(`byte ${richProfile.length}: the input ends early: the download broke off`);
});

test("without curl, says so", async () => {
  const { host } = await serve(sendProfile);
  const { status, err } = await fetchAndFold([`http://${host}/heap`], { path: scratch() });
  expect(status).toBe(1);
  expect(err).toContain("without curl");
});
