// Hands the browser a file to save.
import { foldedLines } from "../analysis/folded";
import { csvLines } from "../analysis/tables";
import { CanvasSurface } from "../drawing/canvas_surface";
import { ROW, type Surface } from "../drawing/surface";
import { SvgSurface } from "../drawing/svg_surface";
import { labelFitter } from "../drawing/text";
import { hasFlames, shownCosts, zoomPath } from "../state/places";
import { activeFilters } from "../state/typed_filters";
import { summaryOf } from "./figures";
import type { Picture, Viewer } from "./viewer";

/** Browsers refuse a taller canvas. */
const MOST_PNG_PIXELS = 16_000;
const HEADROOM = 3 * ROW + 8;

function download({ page }: Viewer, extension: string, content: Blob): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: `${page.extras.title.replace(/\..*/s, "") || "profile"}.${extension}`,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** A saved picture must say by itself what it is of. */
function drawWithHeading(viewer: Viewer, picture: Picture, surface: Surface): void {
  const { page, state, analysis, hooks } = viewer;
  const { theme, width } = surface;
  const filters = activeFilters(state, analysis).map(({ kind, text }) => `${kind} ${text}`.trim());
  const lines = [
    `${page.extras.title} · ${picture.label}`,
    hooks.figures?.() ?? summaryOf(viewer, true),
    [...filters, ...(hooks.remarks?.() ?? [])].join(" · "),
  ];
  picture.draw(surface);
  surface.rect(0, -HEADROOM, width, HEADROOM, theme.paper);
  lines.forEach((line, index) => {
    const style =
      index === 0 ? { color: theme.ink, size: 14, isBold: true } : { color: theme.faint };
    const text = labelFitter.fit([line], (width - 16) / (index === 0 ? 1.3 : 1));
    if (text !== "") surface.text(text, 8, 4 - HEADROOM + (index + 0.5) * ROW, style);
  });
}

export function saveSvg(viewer: Viewer): void {
  const picture = viewer.hooks.picture!();
  const surface = new SvgSurface(picture.width, picture.height, viewer.theme, HEADROOM);
  drawWithHeading(viewer, picture, surface);
  download(viewer, "svg", new Blob([surface.toString()], { type: "image/svg+xml" }));
}

export function savePng(viewer: Viewer): void {
  const picture = viewer.hooks.picture!();
  const canvas = document.createElement("canvas");
  const height = Math.min(picture.height, MOST_PNG_PIXELS);
  const density = height * 2 > MOST_PNG_PIXELS ? 1 : 2;
  const surface = new CanvasSurface(canvas, picture.width, height, viewer.theme, density, HEADROOM);
  drawWithHeading(viewer, picture, surface);
  canvas.toBlob((content) => content && download(viewer, "png", content));
}

export function saveCsv(viewer: Viewer): void {
  download(viewer, "csv", new Blob(csvLines(viewer.hooks.table!()), { type: "text/csv" }));
}

export function saveFolded(viewer: Viewer): void {
  const { analysis, state } = viewer;
  const isReversed = hasFlames(state)
    ? state.reverse
    : state.view === "functions" && state.tree && state.fromLeaves;
  const zoom = hasFlames(state) ? zoomPath(analysis, state).map(({ key }) => key) : [];
  const lines = foldedLines(analysis, shownCosts(analysis, state), isReversed, zoom);
  download(viewer, "folded", new Blob(lines, { type: "application/octet-stream" }));
}
