// Draws the column of headings beside the timeline's tracks.
import { clamp } from "../../../shared/clamp";
import { formatQuantity } from "../../../shared/units";
import { type Band, canFold, Fold } from "../../layout/timeline/bands";
import type { Sight } from "../../layout/timeline/sight";
import { ROW, type Surface } from "../surface";
import { labelFitter, measureText } from "../text";

/** The pin lies this far from the right edge of a heading. */
export const PIN_WIDTH = 20;
const INDENT = 10;
/** On a stage as narrow as this, a pin is drawn only where it is in use. */
const NARROW = 600;
/** Labels are fitted in the plain font, and bold ones are about this much wider. */
const BOLD_WIDTH = 1.1;

export function hiddenLevelsOf({ entry, fold, height }: Band): number {
  return entry.lane && fold === Fold.Open ? entry.lane.levels - height : 0;
}

function drawPin(surface: Surface, x: number, y: number, isPinned: boolean): void {
  const { accent, mark } = surface.theme;
  const shape = `M${x - 2.5} ${y - 5.5}h5l-.5 4l2 2.5h-8l2-2.5zM${x} ${y + 1}v5`;
  surface.path(shape, isPinned ? { fill: accent, stroke: accent } : { stroke: mark });
}

/** The title of a tall band stays in sight, at `leastY`, for as long as the band does. */
export function drawHeading(
  surface: Surface,
  { headingWidth }: Sight,
  band: Band,
  top: number,
  leastY: number,
  isCurrent: boolean,
): void {
  const { theme } = surface;
  const { entry, indent, fold, height } = band;
  const bottom = top + height * ROW;
  const y = clamp(top, leastY, bottom - ROW) + ROW / 2;
  const isBold = indent === 0 && (entry.children.length > 0 || !entry.counter);
  const left = 18 + indent * INDENT;
  surface.rect(
    0,
    top,
    headingWidth,
    height * ROW,
    entry.lane || entry.counter ? theme.paper : theme.panel,
  );
  if (isCurrent) {
    surface.rect(0, top, headingWidth, height * ROW, theme.accent, 0.1);
    surface.rect(0, top, 2, height * ROW, theme.accent);
  }
  if (bottom > leastY) surface.rect(0, bottom - 1, surface.width, 1, theme.line);
  surface.rect(headingWidth - 1, top, 1, height * ROW, theme.line);
  if (canFold(entry)) {
    const triangle =
      fold === Fold.Folded ? `M${left - 10} ${y - 4}v8l5-4z` : `M${left - 12} ${y - 2}h8l-4 5z`;
    surface.path(triangle, { fill: theme.faint });
  }
  const hasPin = band.isPinned || isCurrent || surface.width > NARROW;
  if (hasPin) drawPin(surface, headingWidth - PIN_WIDTH / 2 - 1, y, band.isPinned);

  const room = headingWidth - left - (hasPin ? PIN_WIDTH : 4);
  const title = labelFitter.fit([entry.title], isBold ? room / BOLD_WIDTH : room);
  surface.text(title, left, y, { color: theme.ink, isBold });
  const faint = { color: theme.faint, size: 11 };
  const used = measureText(title, { isBold }) + 6;
  const { counter } = entry;
  const aside = counter ? `up to ${formatQuantity(counter.bounds[1], counter.unit)}` : entry.aside;
  const hasSecondRow = y + ROW < bottom - (hiddenLevelsOf(band) > 0 ? ROW : 0);
  if (aside !== "" && used + measureText(aside, faint) <= room)
    surface.text(aside, left + used, y, faint);
  else if (aside !== "" && hasSecondRow)
    surface.text(labelFitter.fit([aside], room), left, y + ROW - 4, faint);
  const hidden = hiddenLevelsOf(band);
  if (hidden > 0 && y + ROW < bottom)
    surface.text(`${hidden} more level${hidden > 1 ? "s" : ""}`, left, bottom - ROW / 2, {
      ...faint,
      color: theme.accent,
    });
}
