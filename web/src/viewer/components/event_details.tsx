// The chosen span, sample or instant in the side panel: its figures, its flows and its namesakes.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { RowKind } from "../data/profile";
import { overlaps } from "../layout/timeline/finding";
import type { Box } from "../layout/timeline/lane";
import {
  argumentsOf,
  boxFacts,
  duration,
  endName,
  trackName,
} from "../views/timeline/descriptions";
import { Namesakes } from "../views/timeline/namesakes";
import { Session } from "../views/timeline/session";
import { Facts } from "./figures";
import type { Viewer } from "./viewer";

const MOST_FLOWS = 8;

function Flows({
  session,
  box,
  to,
}: {
  session: Session;
  box: Box;
  to: "source" | "target";
}): VNode | null {
  const { timeline } = session;
  const arrows = session.arrows().of(box, to === "source" ? "target" : "source");
  if (arrows.length === 0) return null;
  const title = to === "source" ? "Follows from" : "Leads to";
  return (
    <>
      <h3>
        {title} <kbd aria-hidden>{to === "source" ? "[" : "]"}</kbd>
      </h3>
      <div class="leads" role="group" aria-label={title}>
        {arrows.slice(0, MOST_FLOWS).map((arrow) => (
          <button
            title={`${arrow.name} · ${trackName(timeline, arrow[to])}`}
            onClick={() => session.follow(arrow, to)}
          >
            <span class="grow">{endName(timeline, arrow[to])}</span>
            <span class="faint">
              {duration(arrow.target.time - arrow.source.time)}{" "}
              {to === "source" ? "before" : "later"}
            </span>
          </button>
        ))}
        {arrows.length > MOST_FLOWS && (
          <span class="faint">and {arrows.length - MOST_FLOWS} more</span>
        )}
      </div>
    </>
  );
}

function ChosenBox({ session, box }: { session: Session; box: Box }): VNode {
  const { timeline } = session;
  const tags = argumentsOf(timeline, box);
  const facts = boxFacts(timeline, box);
  const { lane, range } = box;
  const self = useMemo(
    () => (lane.table.kind === RowKind.Spans ? lane.selfTime(box) : Infinity),
    [box],
  );
  if (self < range[1] - range[0]) facts.push(["Self", duration(self)]);
  return (
    <>
      <h3>{["These samples", "This span", "This event"][box.lane.table.kind]}</h3>
      <Facts facts={[...facts, ["Track", trackName(timeline, box)]]} />
      {tags.length > 0 && (
        <dl class="arguments" aria-label="Arguments">
          {tags.map(([name, value]) => (
            <div>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      )}
      <Flows session={session} box={box} to="source" />
      <Flows session={session} box={box} to="target" />
    </>
  );
}

/** With a function but no event chosen, it shows the spans of that name. */
export function EventDetails({ viewer }: { viewer: Viewer }): VNode | null {
  const { state, emphasis, analysis } = viewer;
  const hasSpans = analysis.profile.tables.some(({ kind }) => kind === RowKind.Spans);
  if (emphasis.chosen === undefined || (state.event === "" && !hasSpans)) return null;
  const session = new Session(viewer);
  const { chosen } = session;
  return (
    <>
      {chosen && overlaps(state.time, chosen.range) && <ChosenBox session={session} box={chosen} />}
      <Namesakes session={session} name={emphasis.chosen} />
    </>
  );
}
