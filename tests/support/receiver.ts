// An OTLP/HTTP server on the loopback interface, and a flamekit that can reach nothing else.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import { createServer as createSecureServer, type ServerOptions } from "node:https";
import type { AddressInfo } from "node:net";
import { gunzipSync } from "node:zlib";
import { onTestFinished } from "vitest";
import { binary, scratch } from "./run.ts";

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer; // unpacked
  time: number;
}

/** `count` is that of the requests before this one. */
export type Answer = (response: ServerResponse, count: number) => void;

export const answerWith =
  (status: number, headers: Record<string, string> = {}, body: string | Buffer = ""): Answer =>
  (response) =>
    response.writeHead(status, { "content-type": "application/x-protobuf", ...headers }).end(body);

export async function receiver(answer = answerWith(200), tls?: ServerOptions) {
  const requests: Received[] = [];
  const server = tls ? createSecureServer(tls) : createServer();
  server.on("request", (request, response) => {
    const chunks: Buffer[] = [];
    request.on("data", (chunk: Buffer) => chunks.push(chunk));
    request.on("end", () => {
      const { url: path = "", headers } = request;
      const sent = Buffer.concat(chunks);
      const body = headers["content-encoding"] === "gzip" ? gunzipSync(sent) : sent;
      answer(response, requests.push({ path, headers, body, time: Date.now() }) - 1);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { host, url: `${tls ? "https" : "http"}://${host}`, requests };
}

/** Does not block, as a server may share this thread. It inherits no proxy and no OTEL variable. */
export function startFlamekit(args: string[], env: Record<string, string> = {}, cwd = scratch()) {
  const inherited = Object.entries(process.env).filter(([name]) =>
    /^PATH$|SAN_OPTIONS$/.test(name),
  );
  const child = spawn(binary, args, {
    cwd,
    env: { ...Object.fromEntries(inherited), HOME: scratch(), ...env },
    detached: true, // so that a test can signal its group, as a terminal does
  });
  const signalGroup = (signal: string) => process.kill(-Number(child.pid), signal);
  onTestFinished(() => {
    if (child.exitCode === null && child.signalCode === null) signalGroup("SIGKILL");
  });
  const printed = { out: "", err: "" };
  child.stdout.on("data", (text: Buffer) => (printed.out += text.toString()));
  child.stderr.on("data", (text: Buffer) => (printed.err += text.toString()));
  const done = once(child, "close").then(() => ({
    status: child.exitCode ?? child.signalCode,
    ...printed,
  }));
  return { child, printed, done, pressCtrlC: () => signalGroup("SIGINT") };
}
