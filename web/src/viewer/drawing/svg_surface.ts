import {
  FONT_FAMILY,
  hexOf,
  type PathStyle,
  ROW,
  type StripeFiller,
  type Surface,
  type TextStyle,
  type Theme,
} from "./surface";

/** Characters that XML forbids become U+FFFD. */
function escaped(text: string): string {
  return text
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}

export class SvgSurface implements Surface {
  private readonly elements: string[] = [];

  /** Above the picture there is `headroom`, at negative heights. */
  constructor(
    readonly width: number,
    readonly height: number,
    readonly theme: Theme,
    private readonly headroom: number,
  ) {
    this.rect(0, 0, width, height, theme.paper);
  }

  rect(x: number, y: number, width: number, height: number, fill: string, opacity?: number): void {
    this.add("rect", { x, y, width, height, fill, opacity });
  }

  path(d: string, { fill = "none", stroke, width = 1, opacity, isDotted }: PathStyle): void {
    this.add("path", {
      d,
      fill,
      stroke,
      opacity,
      "stroke-width": width,
      "stroke-dasharray": isDotted ? `${width + 1} ${width + 3}` : undefined,
    });
  }

  text(
    text: string,
    x: number,
    y: number,
    { color, size = 12, align = "left", isBold }: TextStyle,
  ): void {
    const anchor = { left: undefined, center: "middle", right: "end" }[align];
    this.add(
      "text",
      {
        x,
        y: y + size * 0.35,
        fill: color,
        "font-size": size,
        "text-anchor": anchor,
        "font-weight": isBold ? 600 : undefined,
      },
      text,
    );
  }

  stripes(top: number, _rows: number, paint: (fill: StripeFiller) => void): void {
    paint((row, left, right, color) =>
      this.rect(
        left,
        top + row * ROW,
        right - left - (right - left >= 3 ? 1 : 0),
        ROW - 1,
        hexOf(color),
      ),
    );
  }

  toString(): string {
    const { width, headroom } = this;
    const height = this.height + headroom;
    const size = `width="${width}" height="${height}" viewBox="0 ${-headroom} ${width} ${height}"`;
    return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="${escaped(FONT_FAMILY)}">\n${this.elements.join("\n")}\n</svg>\n`;
  }

  private add(
    tag: string,
    attributes: Record<string, string | number | undefined>,
    text = "",
  ): void {
    const spelled = Object.entries(attributes).flatMap(([name, value]) =>
      value === undefined
        ? []
        : ` ${name}="${typeof value === "number" ? Number(value.toFixed(2)) : escaped(value)}"`,
    );
    this.elements.push(`<${tag}${spelled.join("")}>${escaped(text)}</${tag}>`);
  }
}
