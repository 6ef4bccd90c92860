import { render } from "preact";
import { App } from "./components/app";
import { readPage } from "./data/page";

function start(): void {
  const place = document.getElementById("app")!;
  const show = (content: Parameters<typeof render>[0]): void => {
    place.replaceChildren();
    render(content, place);
  };
  readPage((id) => document.getElementById(id)?.textContent ?? "").then(
    (page) => show(<App page={page} />),
    () =>
      show(
        <p class="notice" role="alert">
          This page is damaged, perhaps cut off. Copy it again; or run flamekit on it, which reads
          what is whole.
        </p>,
      ),
  );
}

addEventListener("DOMContentLoaded", start);
