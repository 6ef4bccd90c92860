// For Mono and .NET. Each argument names a part to run, which has stacks that are hard in one way.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;

static class Shop {
  const MethodImplOptions Kept = MethodImplOptions.NoInlining;
#if __MonoCS__
  const MethodImplOptions Optimized = Kept;
#else
  const MethodImplOptions Optimized = Kept | MethodImplOptions.AggressiveOptimization;
#endif

  static long sum;

  // .NET replaces this while it runs, and again once it has been called often.
  [MethodImpl(Kept)] static long Spin(int turns) {
    long x = 1;
    for (int i = 0; i < turns; i++) x = (x * 31 + i) % 1000003;
    return x;
  }

  [MethodImpl(Kept)] static long ReadOrder() { return Spin(300000) + 1; }
  [MethodImpl(Kept)] static long Größe() { return Spin(100000) + 1; }
  [MethodImpl(Kept)] static void Tiers() {
    for (int i = 0; i < 200; i++) sum += ReadOrder() + Größe();
  }

  // Nearly all of these is prologue and epilogue, and on .NET they keep no frame pointer.
  [MethodImpl(Optimized)] static long Leaf(long x) { return x + 1; }
  [MethodImpl(Optimized)] static long Middle(long x) { return Leaf(x) + x; }
  [MethodImpl(Kept)] static void Small() {
    for (int i = 0; i < 30000000; i++) sum += Middle(i);
  }

  // A call that sees many types goes through a stub on .NET.
  interface IPriced { long Price(); }
  class Tea : IPriced { public long Price() { return 1; } }
  class Jam : IPriced { public long Price() { return 2; } }
  class Oil : IPriced { public long Price() { return 3; } }
  [MethodImpl(Optimized)] static long Total(IPriced[] goods) {
    long total = 0;
    foreach (IPriced good in goods) total += good.Price();
    return total;
  }
  [MethodImpl(Kept)] static void Interfaces() {
    IPriced[] goods = { new Tea(), new Jam(), new Oil() };
    for (int i = 0; i < 10000000; i++) sum += Total(goods);
  }

  [MethodImpl(Kept)] static long Descend(int depth) {
    return depth == 0 ? Spin(20000000) : Descend(depth - 1) + 1;
  }

  [StructLayout(LayoutKind.Sequential, Size = 32768)] struct Block { public long First; }
  [MethodImpl(Kept)] static void Fill(ref Block block) { block.First = Spin(20000000); }
  [MethodImpl(Kept)] static void LargeFrame() {
    var block = new Block();
    Fill(ref block);
    sum += block.First;
  }

  [MethodImpl(Kept)] static void Handler() {
    try {
      throw new InvalidOperationException();
    } catch (InvalidOperationException) {
      sum += Spin(20000000);
    }
  }

  delegate int Comparer(IntPtr a, IntPtr b);
  [DllImport("libc.so.6")] static extern void qsort(int[] items, long count, long size, Comparer by);
  [MethodImpl(Kept)] static int Compare(IntPtr a, IntPtr b) { return (int)Spin(100000) & 1; }
  [MethodImpl(Kept)] static void ThroughC() { qsort(new int[80], 80, 4, Compare); }

  [MethodImpl(Kept)] static void Library() {
    for (int i = 0; i < 400000; i++) sum += Guid.Parse("0f8fad5b-d9cb-469f-a165-70867728950e").GetHashCode();
  }

  [MethodImpl(Kept)] static void Worker() { sum += Spin(20000000); }

  static async Task Later() {
    await Task.Delay(1);
    sum += Spin(20000000);
  }

  static IEnumerable<long> Generate() {
    for (int i = 0; i < 20; i++) yield return Spin(1000000);
  }

  // .NET replaces this too, with code that has no epilogue.
  [MethodImpl(Kept)] static void Forever() {
    Console.WriteLine("ready");
    while (true) sum += Spin(100);
  }

  static void Main(string[] parts) {
    foreach (string part in parts) {
      if (part == "tiers") Tiers();
      if (part == "small") Small();
      if (part == "interfaces") Interfaces();
      if (part == "deep") sum += Descend(100);
      if (part == "large") LargeFrame();
      if (part == "handler") Handler();
      if (part == "c") ThroughC();
      if (part == "library") Library();
      if (part == "async") Later().Wait();
      if (part == "generator") foreach (long item in Generate()) sum += item;
      if (part == "forever") Forever();
      if (part == "thread") {
        var thread = new Thread(Worker);
        thread.Start();
        thread.Join();
      }
    }
    Console.WriteLine("done");
  }
}
