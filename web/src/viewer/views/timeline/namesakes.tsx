// How long the selection's spans of one name take. Each figure leads to a span that took that long.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { formatQuantity } from "../../../shared/units";
import { RowKind } from "../../data/profile";
import { Durations } from "../../layout/timeline/durations";
import { namesakes } from "../../layout/timeline/finding";
import { formatTime } from "../../state/ranges";
import { duration, trackName } from "./descriptions";
import type { Session } from "./session";

const BINS = 20;
const SLOWEST = 5;
const PERCENTILES = [
  ["Least", 0],
  ["Median", 50],
  ["90%", 90],
  ["99%", 99],
] as const;

interface HistogramProps {
  durations: Durations;
  /** The index of the chosen span. */
  current: number;
  goTo: (index: number) => void;
}

/** A bar leads to its slowest span, and then to each of the others. One Tab passes all the bars. */
function Histogram({ durations, current, goTo }: HistogramProps): VNode {
  const bins = useMemo(() => durations.histogram(BINS), [durations]);
  const places = useMemo(
    () => bins.map(({ members }) => members.indexOf(current)),
    [bins, current],
  );
  const most = Math.max(...bins.map(({ members }) => members.length));
  const onKeyDown = ({ key, target }: KeyboardEvent): void => {
    const bars = [...(target as Element).parentElement!.querySelectorAll("button")];
    bars[
      bars.indexOf(target as HTMLButtonElement) + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0)
    ]?.focus();
  };
  return (
    <>
      <div class="histogram" role="toolbar" aria-label="Durations" onKeyDown={onKeyDown}>
        {bins.map(({ members, from, to }, bin) => {
          if (members.length === 0) return <span />;
          const label = `${members.length} of ${duration(from)} to ${duration(to)}`;
          return (
            <button
              title={label}
              aria-label={label}
              aria-current={places[bin]! >= 0}
              tabIndex={bin === bins.length - 1 ? 0 : -1}
              style={{ "--height": `${Math.max((100 * members.length) / most, 6)}%` }}
              onClick={() => goTo(members.at(Math.max(places[bin]!, 0) - 1)!)}
            />
          );
        })}
      </div>
      <div class="ends hint">
        <span>{duration(bins[0]!.from)}</span>
        <span>log scale</span>
        <span>{duration(bins.at(-1)!.to)}</span>
      </div>
    </>
  );
}

export function Namesakes({ session, name }: { session: Session; name: number }): VNode | null {
  const { timeline, viewer, chosen } = session;
  const { time } = viewer.state;
  const [found, durations] = useMemo(() => {
    const spans = namesakes(timeline, RowKind.Spans, name, time);
    return [spans, new Durations(spans.durations())] as const;
  }, [timeline, name, String(time)]);
  const current = found.indexOf(chosen);
  if (found.count === 0 || (found.count === 1 && current === 0)) return null;

  const { lengths, order } = durations;
  const goTo = (index: number): void => session.goTo(found.at(index)!);
  return (
    <>
      <h3>{formatQuantity(found.count, "spans")} of this name</h3>
      <div class="percentiles" role="group" aria-label="Percentiles">
        {PERCENTILES.map(([label, percent]) => (
          <button onClick={() => goTo(durations.atPercentile(percent))}>
            <span class="hint">{label}</span> {duration(lengths[durations.atPercentile(percent)]!)}
          </button>
        ))}
      </div>
      {lengths[order[0]!] !== lengths[order.at(-1)!] && (
        <Histogram durations={durations} current={current} goTo={goTo} />
      )}
      <h3>Slowest</h3>
      <div class="leads" role="group" aria-label="Slowest">
        {order
          .slice(-SLOWEST)
          .reverse()
          .map((index) => {
            const box = found.at(index)!;
            return (
              <button aria-current={index === current} onClick={() => goTo(index)}>
                <span class="length">{duration(lengths[index]!)}</span>
                <span class="grow faint">{trackName(timeline, box)}</span>
                <span class="faint">at {formatTime(box.range[0], box.range[0] / 100)}</span>
              </button>
            );
          })}
      </div>
    </>
  );
}
