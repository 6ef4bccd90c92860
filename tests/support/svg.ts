// Reads the frames out of a still picture.
import { run } from "./run";

export function isWellFormed(xml: string | Buffer) {
  const done = run("xmllint", ["--noout", "--huge", "-"], { input: xml });
  return done.status === 0 && done.err === "";
}

export function framesOf(svg: string) {
  const frame =
    /<title>([^<]*)<\/title><rect x="(.*?)" y="(.*?)" width="(.*?)".*?fill="(.*?)".*?\/>(?:<text.*?>([^<]*))?/g;
  return [...svg.matchAll(frame)].map(([, title = "", x, y, width, fill = "", text = ""]) => {
    return { title, x: Number(x), y: Number(y), width: Number(width), fill, text };
  });
}

/** The first frame whose tooltip starts with `name`. */
export function frameOf(svg: string, name: string) {
  const found = framesOf(svg).find(
    ({ title }) => title.startsWith(`${name} (`) || title.startsWith(`${name}:`),
  );
  if (!found) throw new Error(`The picture has no frame named ${name}.`);
  return found;
}
