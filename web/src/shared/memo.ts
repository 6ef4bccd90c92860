/** Remembers the last result. Keys are equal if they are the same object, or spell the same list. */
export class Memo<T> {
  private last: { keys: readonly unknown[]; value: T } | undefined;

  get(keys: readonly unknown[], make: () => T): T {
    const flat = keys.map((key) => (Array.isArray(key) ? JSON.stringify(key) : key));
    if (!this.last?.keys.every((key, index) => key === flat[index]))
      this.last = { keys: flat, value: make() };
    return this.last.value;
  }
}

/** Does the work when it is first asked for. */
export function lazy<T>(make: () => T): () => T {
  const memo = new Memo<T>();
  return () => memo.get([], make);
}
