// What a view draws on: the screen, or a file. Lengths are CSS pixels.

export const ROW = 20;
export const FONT_FAMILY = '-apple-system, "Segoe UI", Helvetica, Arial, sans-serif';

/** The page's colours, from its style sheet. */
export const THEME_KEYS = ["paper", "panel", "line", "ink", "faint", "mark", "accent"] as const;
export type Theme = Record<(typeof THEME_KEYS)[number], string>;

export interface TextStyle {
  color: string;
  size?: number;
  align?: "left" | "center" | "right";
  isBold?: boolean;
}

export interface PathStyle {
  fill?: string;
  stroke?: string;
  width?: number;
  opacity?: number;
  isDotted?: boolean;
}

/** Fills a part of one row with 0xRRGGBB. */
export type StripeFiller = (row: number, left: number, right: number, color: number) => void;

export interface Surface {
  readonly width: number;
  readonly height: number;
  readonly theme: Theme;
  rect(x: number, y: number, width: number, height: number, fill: string, opacity?: number): void;
  /** `data` is in SVG's syntax. */
  path(data: string, style: PathStyle): void;
  /** `y` is the middle of the line. */
  text(text: string, x: number, y: number, style: TextStyle): void;
  /** For very many boxes in rows, the first of which starts at `top`. */
  stripes(top: number, rows: number, paint: (fill: StripeFiller) => void): void;
}

export function fontOf({ size = 12, isBold }: Omit<TextStyle, "color">): string {
  return `${isBold ? "600 " : ""}${size}px ${FONT_FAMILY}`;
}

export function hexOf(color: number): string {
  return `#${color.toString(16).padStart(6, "0")}`;
}

/** From `#rrggbb`. */
export function colorOfHex(hex: string): number {
  return parseInt(hex.slice(1), 16);
}

/** For a picture that has nothing to show. */
export function drawNotice(surface: Surface, text: string): void {
  const style = { color: surface.theme.faint, size: 14, align: "center" } as const;
  surface.text(text, surface.width / 2, 60, style);
}

export function roundedBox(
  x: number,
  y: number,
  width: number,
  height: number,
  radius: number,
): string {
  const corner = (dx: number, dy: number): string =>
    `a${radius} ${radius} 0 0 1 ${dx * radius} ${dy * radius}`;
  const [across, down] = [width - 2 * radius, height - 2 * radius];
  return `M${x + radius} ${y}h${across}${corner(1, 1)}v${down}${corner(-1, 1)}h${-across}${corner(-1, -1)}v${-down}${corner(1, -1)}z`;
}
