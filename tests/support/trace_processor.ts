// Perfetto's trace processor, in the WebAssembly build that its own viewer runs in a worker.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { runInNewContext } from "node:vm";
import { encode, type Field, parts } from "./protobuf.ts";

interface Port {
  onmessage?: (message: { data: unknown }) => void;
  postMessage?: (reply: Uint8Array) => void;
}

function findEngine() {
  const folder = join(process.env.FLAMEKIT_INTEROP ?? "", "perfetto/lib");
  const found = readdirSync(folder, { recursive: true, encoding: "utf8" }).find((path) =>
    path.endsWith("/engine_bundle.js"),
  );
  if (!found) throw new Error(`There is no trace processor in ${folder}; run ./dev interop.`);
  return join(folder, found);
}

/** Gives the script the little of a worker that it uses. Each call answers at once. */
async function startEngine() {
  const path = findEngine();
  const self: Port & { location: object } = { location: { href: "" } };
  class XMLHttpRequest {
    response = readFileSync(join(dirname(path), "trace_processor.wasm"));
    open = () => undefined;
    send = () => undefined;
  }
  const quiet = { log: () => undefined, warn: () => undefined };
  const globals = { self, XMLHttpRequest, importScripts: () => undefined, console: quiet };
  runInNewContext(readFileSync(path, "utf8"), {
    ...globals,
    Uint8Array,
    TextDecoder,
    crypto,
    performance,
    setTimeout,
  });
  await new Promise((resolve) => setTimeout(resolve));

  const replies: Uint8Array[] = [];
  const port: Port = { postMessage: (reply) => replies.push(reply) };
  self.onmessage?.({ data: port });
  return (...request: Field[]) => {
    port.onmessage?.({ data: encode([[1, request]]) });
    return parts(Buffer.concat(replies.splice(0)), 1);
  };
}

function failOnError(results: Buffer[]) {
  const [error] = results.flatMap((result) => parts(result, 2));
  if (error?.length) throw new Error(`The trace processor says: ${error.toString()}`);
}

/** Loads a trace, and returns a function that runs a query whose one column is text. */
export async function openInTraceProcessor(trace: Buffer) {
  const call = await startEngine();
  failOnError(call([2, 1], [101, trace]).flatMap((reply) => parts(reply, 201)));
  call([2, 2]);
  return (sql: string) => {
    const results = call([2, 3], [103, [[1, sql]]]).flatMap((reply) => parts(reply, 203));
    failOnError(results);
    const cells = results.flatMap((result) => parts(result, 3)).flatMap((batch) => parts(batch, 5));
    return Buffer.concat(cells).toString().split("\0").slice(0, -1);
  };
}
