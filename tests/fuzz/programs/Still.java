import java.io.File;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

// Threads in each kind of frame. It prints its pid when all are in place, and is then held still.
// It compiles for Java 8.
public class Still {
    static final Semaphore arrived = new Semaphore(0);
    static final int WARM = 30_000;
    static volatile long sink;

    static void rest() {
        arrived.release();
        while (true) LockSupport.park();
    }

    // The command line keeps the compilers from this one.
    static void interpreted() {
        arrived.release();
        while (true) sink++;
    }

    static long inlined(long x) {
        return x * 31 % 1000003;
    }

    static void compiled(long count) {
        for (long i = 0; i < count; i++) sink = inlined(sink + i);
    }

    static void computing() {
        for (int i = 0; i < WARM; i++) compiled(10);
        arrived.release();
        while (true) compiled(1000);
    }

    // Most of its time is in a stub.
    static void copying() {
        long[] from = new long[1 << 16];
        long[] to = new long[from.length];
        for (int i = 0; i < WARM; i++) copy(from, to, 64);
        arrived.release();
        while (true) copy(from, to, from.length);
    }

    static void copy(long[] from, long[] to, int count) {
        System.arraycopy(from, 0, to, 0, count);
    }

    // The JVM's own code calls an initializer.
    static class Late {
        static {
            rest();
        }
    }

    static void initializing() {
        new Late();
    }

    static class Shape {
        int sides() {
            return 0;
        }
    }

    // To load it undoes the code that took `Shape` to have no subclass.
    static class Square extends Shape {
        int sides() {
            return 4;
        }
    }

    static void restIf(boolean isLast) {
        if (isLast) rest();
    }

    static int undone(Shape shape, boolean isLast) {
        restIf(isLast);
        return shape.sides();
    }

    static void deoptimizing() {
        for (int i = WARM; i >= 0; i--) sink = undone(new Shape(), i == 0);
    }

    static void parked(int depth) {
        if (depth > 0) parked(depth - 1);
        Thread.yield();
        interpreted();
    }

    public static void main(String[] arguments) throws Exception {
        Runnable[] works = {
            Still::initializing, Still::deoptimizing, Still::copying, Still::computing, Still::interpreted
        };
        for (Runnable work : works) {
            new Thread(work).start();
            arrived.acquire();
        }
        Class.forName("Still$Square");
        try {
            Runnable work = () -> parked(50);
            Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
            arrived.acquire();
        } catch (NoSuchMethodException beforeJava21) {
            // The rest is still worth having.
        }
        System.out.println(new File("/proc/self").getCanonicalFile().getName());
        rest();
    }
}
