// The threads under their processes, each with what it weighs in the selection.
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { compileQuery } from "../../shared/query";
import { pickTracks, threadChoices } from "../analysis/threads";
import { Check } from "./controls";
import { amountOf } from "./figures";
import type { Viewer } from "./viewer";

const MOST_ROWS = 300;
const FEWEST_TO_SEARCH = 12;

export function ThreadMenu({
  viewer: { page, analysis, state, change },
}: {
  viewer: Viewer;
}): VNode {
  const [typed, setTyped] = useState("");
  const processes = useMemo(() => threadChoices(page, analysis), [analysis]);
  const isFiltered = state.thread.length + state.process.length > 0;
  const isPicked = (track: number): boolean => isFiltered && analysis.filter.keepsTrack[track]!;
  const toggle = (tracks: readonly number[], isOn: boolean): void => {
    const stays = (track: number): boolean => (tracks.includes(track) ? isOn : isPicked(track));
    change(pickTracks(page, [...page.profile.tracks.keys()].slice(1).filter(stays)));
  };

  const query = compileQuery(typed, false);
  const isGrouped = processes.length > 1;
  const rows = processes.flatMap(({ title, weight, threads }) => {
    const found = threads.filter(
      (thread) =>
        (!thread.isAsync || thread.weight !== 0) && query.matches(`${title} ${thread.title}`),
    );
    const heading = { title, weight, tracks: threads.flatMap(({ tracks }) => tracks) };
    const hasHeading = isGrouped && title !== "" && found.length > 0;
    return [
      ...(hasHeading ? [{ ...heading, style: "process" }] : []),
      ...found.map((thread) => ({ ...thread, style: hasHeading ? "thread" : "" })),
    ];
  });
  return (
    <>
      {page.profile.tracks.length > FEWEST_TO_SEARCH && (
        <input
          aria-label="Find a thread"
          placeholder="Find a thread"
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
      )}
      {rows.slice(0, MOST_ROWS).map(({ title, weight, tracks, style }) => (
        <Check checked={tracks.every(isPicked)} onChange={(isOn) => toggle(tracks, isOn)}>
          <span class={`grow ${style}`} title={title}>
            {title}
          </span>{" "}
          <span class="faint">{amountOf(analysis, weight)}</span>
        </Check>
      ))}
      {rows.length > MOST_ROWS && (
        <p class="faint">
          The first {MOST_ROWS} of {rows.length}
        </p>
      )}
    </>
  );
}
