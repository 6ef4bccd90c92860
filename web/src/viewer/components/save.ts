// Hands the browser a file to save.
import { foldedLines } from "../analysis/folded";
import { CanvasSurface } from "../drawing/canvas_surface";
import { SvgSurface } from "../drawing/svg_surface";
import type { Viewer } from "./viewer";

/** Browsers refuse a taller canvas. */
const MOST_PNG_PIXELS = 16_000;

function download({ page }: Viewer, extension: string, content: Blob): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: `${page.extras.title.split(".")[0]}.${extension}`,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function saveSvg(viewer: Viewer): void {
  const { width, height, draw } = viewer.hooks.picture!();
  const surface = new SvgSurface(width, height, viewer.theme);
  draw(surface);
  download(viewer, "svg", new Blob([surface.toString()], { type: "image/svg+xml" }));
}

export function savePng(viewer: Viewer): void {
  const { width, height, draw } = viewer.hooks.picture!();
  const canvas = document.createElement("canvas");
  const density = height * 2 > MOST_PNG_PIXELS ? 1 : 2;
  draw(new CanvasSurface(canvas, width, Math.min(height, MOST_PNG_PIXELS), viewer.theme, density));
  canvas.toBlob((content) => content && download(viewer, "png", content));
}

export function saveFolded(viewer: Viewer): void {
  download(
    viewer,
    "folded",
    new Blob([...foldedLines(viewer.analysis, viewer.state.reverse)], {
      type: "application/octet-stream",
    }),
  );
}
