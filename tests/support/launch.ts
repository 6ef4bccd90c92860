// Starts the system's own browsers. CHROMIUM and FIREFOX name others than those on PATH.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";
import { translateProtocol } from "./firefox_quirks";

const MAC_FIREFOX = "/Applications/Firefox.app/Contents/MacOS";

function find(variable: string, names: string[]) {
  const folders = [...(process.env.PATH ?? "").split(delimiter), MAC_FIREFOX];
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] ?? candidates.find((path) => existsSync(path));
  if (found === undefined)
    throw new Error(`No ${names.join(" or ")} on PATH; ./dev test installs one.`);
  return found;
}

// The headless shell opens a page in half the time, as it builds no window around it.
const CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];

export function launchChromium() {
  return chromium.launch({
    executablePath: find("CHROMIUM", CHROMIUMS),
    args: ["--disable-background-networking", "--disable-component-update"],
  });
}

const FIREFOX_PREFERENCES = {
  // Without names or a proxy, none of Firefox's services can reach its server.
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  // A page may read the clipboard. Playwright cannot grant that to a file.
  "dom.events.testing.asyncClipboard": true,
  // As in headless Chromium, scroll bars take no room, and scrolling takes no time.
  "ui.useOverlayScrollbars": 1,
  "general.smoothScroll": false,
  // One process serves page after page.
  "dom.ipc.keepProcessesAlive.file": 1,
  "dom.ipc.keepProcessesAlive.web": 1,
  "dom.ipc.processPrelaunch.enabled": false,
  "fission.autostart": false,
  // Playwright loses track of a page that Back takes from the cache. It turns off Chromium's itself.
  "browser.sessionhistory.max_total_viewers": 0,
  // The list of downloads would open, and take the focus.
  "browser.download.alwaysOpenPanel": false,
};

/** The channel makes Playwright speak WebDriver BiDi, which an unpatched Firefox understands. */
export async function launchFirefox() {
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath: find("FIREFOX", ["firefox-esr", "firefox"]),
    args: ["--remote-allow-system-access"],
    firefoxUserPrefs: FIREFOX_PREFERENCES,
  });
  await translateProtocol(browser);
  return browser;
}
