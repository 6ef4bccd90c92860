// Makes Playwright do in Firefox what it does in Chromium, so that a test is the same in both.
// It speaks a newer WebDriver BiDi than Firefox 153, and has no public way to be told so.
import type { Browser } from "playwright-core";

interface Message {
  method?: string;
  params: Record<string, unknown>;
}

/** Playwright's private parts. */
interface Connection {
  browserSession: { send(method: string, params: object): Promise<unknown> };
  _transport: { send: (command: Message) => void; onmessage: (event: Message) => void };
}
interface Client {
  _connection: { toImpl(browser: Browser): { _connection: Connection } };
}

/** `chrome` is Firefox's own window, where a script can change its settings. */
function translateCommand(command: Message, chrome: string): Message {
  if (command.method === "emulation.setMediaFeaturesOverride") {
    // Firefox lacks the command. Its setting does the same, but for all open pages at once.
    const features = command.params.features as Record<string, unknown>;
    const scheme = features["prefers-color-scheme"] === "dark" ? "0" : "1";
    const expression = `Services.prefs.setIntPref("layout.css.prefers-color-scheme.content-override", ${scheme})`;
    const params = { expression, target: { context: chrome }, awaitPromise: false };
    return { ...command, method: "script.evaluate", params };
  }
  return command;
}

/** Playwright ignores a download without an id. */
function translateEvent(event: Message): Message {
  if (!event.method?.startsWith("browsingContext.download")) return event;
  return { ...event, params: { download: event.params.url, ...event.params } };
}

export async function translateProtocol(browser: Browser) {
  const connection = (browser as unknown as Client)._connection.toImpl(browser)._connection;
  const { contexts } = (await connection.browserSession.send("browsingContext.getTree", {
    "moz:scope": "chrome",
  })) as { contexts: [{ context: string }] };

  const transport = connection._transport;
  const { send, onmessage } = transport;
  transport.send = (command) => {
    send.call(transport, translateCommand(command, contexts[0].context));
  };
  transport.onmessage = (event) => {
    onmessage(translateEvent(event));
  };
}

/** Runs in each page, before its own scripts. */
export function mendPage() {
  // Firefox reports no step between entries that a script pushed, and `goBack` would wait for ever.
  addEventListener("popstate", () => history.replaceState(history.state, ""));

  // Playwright's `fill` assigns the value, after which Enter fires no `change`. This really types it.
  if (document.contentType !== "text/html") return;
  Object.defineProperty(window, "__pw_bidiInsertText", {
    get: () => (text: string) => void document.execCommand("insertText", false, text),
    set: () => undefined,
  });
}

/** Firefox logs a stream's failure even where the page catches it. */
export function isMereNote(error: Error) {
  return error.name === "Failed to read data from the ReadableStream";
}
