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
  expect(paths).toEqual(["/debug/pprof/profile?seconds=1", "/debug/pprof/profile"]);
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
