// A virtual thread that parks deep in its stack, and works each time that it is resumed.
public class Carried {
    static volatile long sink;

    static void resumed() {
        for (int round = 0; round < 100; round++) {
            Thread.yield();
            sink = Mill.spin(500_000);
        }
    }

    static void descend(int depth) {
        if (depth == 0) resumed();
        else descend(depth - 1);
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread.startVirtualThread(() -> descend(200)).join();
    }
}
