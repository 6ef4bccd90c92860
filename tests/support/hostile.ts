// Text that tries to be markup, a formula, an escape sequence and a command at once.
import { encodeProfile, packed } from "./pprof.ts";

export const HOSTILE = [
  '=HYPERLINK("x")',
  "</script></title></text><script>document.title='obeyed'</script><img src=x onerror=alert(1)>]]><!--",
  "\u001b]0;title\u0007\u001b[31m\u009b31m\r\u202e",
  '"]; evil -> node [label="\\',
  "[link](x) | `a` <b>\n\n# heading",
  "$(touch obeyed) `touch obeyed` end",
].join(" ");

/** A pprof file whose function, metric, unit, thread, label and comment are all `text`. */
export function profileOf(text: string, path = text) {
  return encodeProfile({
    1: { 1: text, 2: text },
    2: {
      1: packed(3, 2, 1),
      2: packed(5),
      3: [
        { 1: text, 2: text },
        { 1: "thread", 2: text },
      ],
    },
    3: { 1: 1, 2: 0x1000, 3: 0x9000, 5: path, 6: text },
    4: [
      { 1: 1, 2: 1, 4: { 1: 1, 2: 1 } },
      { 1: 2, 2: 1, 4: { 1: 2, 2: 1 } },
      { 1: 3, 2: 1, 3: 0x2000 },
    ],
    5: [
      { 1: 1, 2: "main", 4: path },
      { 1: 2, 2: text, 4: path },
    ],
    13: text,
  });
}
