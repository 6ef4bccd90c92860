import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;

// Each argument is a kind of work, which goes on for a fixed amount of CPU time. The tests know
// the numbers of the marked lines by their marks. It compiles for Java 8.
public class Mill {
    static volatile long sink;

    static long spin(int count) {
        long x = 1;
        for (int i = 0; i < count; i++) x = (x * 31 + i) % 1000003; // mark: spin
        return x;
    }

    static long heavy() {
        return spin(30_000) + 1; // mark: heavy
    }

    static long light() {
        return spin(10_000) + 1;
    }

    static void shares() {
        sink = heavy() + light();
    }

    static long descend(int depth) {
        return depth == 0 ? spin(1_000_000) : descend(depth - 1) + 1;
    }

    static long fib(int n) {
        return n < 2 ? n : fib(n - 1) + fib(n - 2);
    }

    static void größe𝒳() {
        sink = spin(10_000);
    }

    // In mill.c, which works itself and then calls `calledBack`.
    static native void throughC();

    static void calledBack() {
        sink = spin(200_000);
    }

    static void rest() {
        LockSupport.parkNanos(300_000_000);
    }

    static void repeat(long milliseconds, Runnable work) {
        long end = cpuTime() + milliseconds * 1_000_000;
        while (cpuTime() < end) {
            for (int i = 0; i < 10; i++) work.run();
        }
    }

    static long cpuTime() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    static void threads() throws InterruptedException {
        Thread first = new Thread(() -> repeat(100, Mill::größe𝒳), "first");
        Thread second = new Thread(() -> repeat(100, Mill::größe𝒳), "second");
        first.start();
        second.start();
        first.join();
        second.join();
    }

    // Works until its input ends.
    static void serve() throws IOException {
        repeat(200, Mill::shares);
        Thread worker = new Thread(() -> repeat(60_000, Mill::shares));
        worker.setDaemon(true);
        worker.start();
        System.out.println("ready");
        System.in.read();
    }

    public static void main(String[] kinds) throws Exception {
        for (String kind : kinds) {
            if (kind.equals("shares")) repeat(600, Mill::shares);
            if (kind.equals("deep")) repeat(150, () -> sink = descend(3000));
            if (kind.equals("calls")) repeat(300, () -> sink = fib(20));
            if (kind.equals("threads")) threads();
            if (kind.equals("native")) {
                System.loadLibrary("mill");
                repeat(200, Mill::throughC);
            }
            if (kind.equals("rest")) rest();
            if (kind.equals("serve")) serve();
            if (kind.equals("exit")) System.exit(7);
        }
        System.out.println("done");
    }
}
