// What a page embeds: the profile, and what src/render/page/extras.cpp has worked out about it.
import { readFlameFile } from "./flame_file";
import type { Profile } from "./profile";

/** Which changes are only chance. Functions are the indexes of their names. */
export interface Noise {
  steadyTotals: number[];
  steadySelves: number[];
  isWholeSteady: boolean;
  /** The variance that sampling gives each unit of weight. */
  beforeVariance: number;
  afterVariance: number;
}

export interface Extras {
  title: string;
  remarks: string[];
  /** The state that the command line asked for, spelled as in the URL. */
  start: string;
  /** By a name's index: a printable form if the name is not one, else ""; then ever shorter ones. */
  forms: Record<number, string[] | undefined>;
  /** Colours are 0xRRGGBB. */
  frameColors: number[];
  rootColor: number;
  /** From all gone, through no change, to all new. */
  changeColors: number[];
  idle: string;
  /** By the index of a file's name. */
  sources: Record<number, string | undefined>;
  noise?: Noise;
}

export interface Page {
  profile: Profile;
  extras: Extras;
}

function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  // Only newer browsers have it, and it is many times quicker.
  if ("fromBase64" in Uint8Array) return (Uint8Array.fromBase64 as typeof fromBase64)(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

async function unpack(base64: string): Promise<Uint8Array> {
  const reader = new Blob([fromBase64(base64)])
    .stream()
    .pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(reader).arrayBuffer());
}

/** `embedded` gives the text of the element with an id. Rejects if the page is damaged. */
export async function readPage(embedded: (id: string) => string): Promise<Page> {
  const [profile, extras] = await Promise.all([
    unpack(embedded("profile")),
    unpack(embedded("extras")),
  ]);
  return {
    profile: readFlameFile(profile),
    extras: JSON.parse(new TextDecoder().decode(extras)) as Extras,
  };
}
