// How long the spans of one name take.

export interface Bin {
  /** Indexes into the durations, shortest first. */
  members: number[];
  from: number;
  to: number;
}

export class Durations {
  /** Indexes into the durations, shortest first. */
  readonly order: number[];

  constructor(readonly lengths: Float64Array) {
    this.order = [...lengths.keys()].sort((a, b) => lengths[a]! - lengths[b]! || b - a);
  }

  /** By the nearest rank, so that it is always a span that ran. */
  atPercentile(percent: number): number {
    return this.order[Math.max(Math.ceil((percent * this.order.length) / 100) - 1, 0)]!;
  }

  /** On a logarithmic scale, since the slow spans that matter are often a thousand times the usual. */
  histogram(bins: number): Bin[] {
    const [least = 1, most = 1] = [0, 100].map((percent) =>
      Math.max(this.lengths[this.atPercentile(percent)]!, 1),
    );
    const edge = (bin: number): number => least * (most / least) ** (bin / bins);
    const histogram = Array.from({ length: most > least ? bins : 1 }, (_, bin): Bin => ({
      members: [],
      from: edge(bin),
      to: edge(bin + 1),
    }));
    let bin = 0;
    for (const index of this.order) {
      while (bin + 1 < histogram.length && this.lengths[index]! >= histogram[bin]!.to) bin++;
      histogram[bin]!.members.push(index);
    }
    return histogram;
  }
}
