package io.meridian.cli.files;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;

/** Carries actions from one thread to another, in their order. The sender waits while too much is on its way. */
final class Relay {
    /** Actions go in bundles of about so many bytes, since a lock for each would cost more than most of them. */
    private static final int BUNDLE_BYTES = 1 << 20;

    private static final int MOST_BUNDLES = 16;
    /** Covers a small action's objects, such as a reject with its excerpt. */
    private static final int ACTION_BYTES = 512;

    /** An empty bundle ends them. */
    private final BlockingQueue<List<Runnable>> bundles = new ArrayBlockingQueue<>(MOST_BUNDLES);

    private List<Runnable> bundle = new ArrayList<>();
    private long bytes;

    /**
     * @param held the bytes of the arrays that the action holds
     * @throws CancellationException if the sender is interrupted
     */
    void send(Runnable action, long held) {
        bundle.add(action);
        bytes += ACTION_BYTES + held;
        if (bytes >= BUNDLE_BYTES) {
            flush();
        }
    }

    /** The sender's last call. */
    void end() {
        if (!bundle.isEmpty()) {
            flush();
        }
        put(List.of());
    }

    private void flush() {
        put(bundle);
        bundle = new ArrayList<>();
        bytes = 0;
    }

    private void put(List<Runnable> actions) {
        try {
            bundles.put(actions);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    /** Runs the actions as they come, until the sender ends. */
    void runAll() throws InterruptedException {
        for (List<Runnable> actions = bundles.take(); !actions.isEmpty(); actions = bundles.take()) {
            actions.forEach(Runnable::run);
        }
    }
}
