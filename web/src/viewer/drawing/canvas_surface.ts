import { lazy } from "../../shared/memo";
import {
  fontOf,
  type PathStyle,
  ROW,
  type StripeFiller,
  type Surface,
  type TextStyle,
  type Theme,
} from "./surface";

const stripeCanvas = lazy(() => document.createElement("canvas"));

export class CanvasSurface implements Surface {
  private readonly context: CanvasRenderingContext2D;
  private font = "";

  /** Above the picture there is `headroom`, at negative heights. */
  constructor(
    canvas: HTMLCanvasElement,
    readonly width: number,
    readonly height: number,
    readonly theme: Theme,
    private readonly density = devicePixelRatio,
    headroom = 0,
  ) {
    const [across, down] = [Math.round(width * density), Math.round((height + headroom) * density)];
    if (canvas.width !== across || canvas.height !== down)
      Object.assign(canvas, { width: across, height: down });
    this.context = canvas.getContext("2d")!;
    this.context.setTransform(density, 0, 0, density, 0, headroom * density);
    this.context.textBaseline = "middle";
    this.rect(0, 0, width + 1, height + 1, theme.paper);
  }

  rect(x: number, y: number, width: number, height: number, fill: string, opacity = 1): void {
    this.context.fillStyle = fill;
    this.context.globalAlpha = opacity;
    this.context.fillRect(x, y, width, height);
    this.context.globalAlpha = 1;
  }

  path(data: string, { fill, stroke, width = 1, opacity = 1, isDotted }: PathStyle): void {
    const { context } = this;
    const path = new Path2D(data);
    Object.assign(context, {
      globalAlpha: opacity,
      fillStyle: fill,
      strokeStyle: stroke,
      lineWidth: width,
    });
    context.setLineDash(isDotted ? [width + 1, width + 3] : []);
    if (fill) context.fill(path);
    if (stroke) context.stroke(path);
    context.globalAlpha = 1;
  }

  text(text: string, x: number, y: number, style: TextStyle): void {
    const font = fontOf(style);
    if (font !== this.font) this.context.font = this.font = font;
    this.context.fillStyle = style.color;
    this.context.textAlign = style.align ?? "left";
    this.context.fillText(text, x, y);
  }

  /** Each row is one line of pixels, stretched. That costs the same for ten boxes or ten thousand. */
  stripes(top: number, rows: number, paint: (fill: StripeFiller) => void): void {
    const across = Math.round(this.width * this.density);
    if (across === 0 || rows <= 0) return;
    const image = new ImageData(across, rows);
    const pixels = new Uint32Array(image.data.buffer);
    const gap = Math.floor(this.density);
    paint((row, left, right, color) => {
      const [from, to] = [Math.round(left * this.density), Math.round(right * this.density)];
      const opaque = 0xff000000 | ((color & 0xff) << 16) | (color & 0xff00) | (color >> 16);
      pixels.fill(
        opaque,
        row * across + from,
        row * across + Math.min(right - left >= 3 ? to - gap : to, across),
      );
    });
    const source = stripeCanvas();
    if (source.width < across || source.height < rows)
      Object.assign(source, { width: across, height: Math.max(rows, 64) });
    source.getContext("2d", { willReadFrequently: true })!.putImageData(image, 0, 0);
    this.context.imageSmoothingEnabled = false;
    this.context.drawImage(source, 0, 0, across, rows, 0, top, across / this.density, rows * ROW);
    for (let row = 1; row <= rows; row++)
      this.rect(0, top + row * ROW - 1, this.width, 1, this.theme.paper);
  }
}
