// Measures and fits text, with the font that the browser really uses.
import { LabelFitter } from "../../shared/label_fitter";
import { lazy } from "../../shared/memo";
import { fontOf, type TextStyle } from "./surface";

const ruler = lazy(() => document.createElement("canvas").getContext("2d")!);

export function measureText(text: string, style: Omit<TextStyle, "color"> = {}): number {
  ruler().font = fontOf(style);
  return ruler().measureText(text).width;
}

export const labelFitter = new LabelFitter(measureText, "…");
