// Runs one function in each of V8's tiers, and then in a worker thread in another folder.
import { Worker, isMainThread } from "node:worker_threads";

class Größe {
  get "total size"() {
    let sum = 0;
    for (let i = 0; i < 2000; i++) sum += Math.sqrt(i);
    return sum;
  }
}

function work() {
  const stop = process.cpuUsage().user + 250_000;
  const size = new Größe();
  let sum = 0;
  while (process.cpuUsage().user < stop) {
    for (let i = 0; i < 100; i++) sum += size["total size"];
  }
  return sum;
}

function inWorker() {
  return work() + 1;
}

if (isMainThread) {
  work();
  process.chdir(process.argv[2] ?? ".");
  new Worker(new URL(import.meta.url));
  console.log(process.pid, process.title);
} else {
  inWorker();
}
