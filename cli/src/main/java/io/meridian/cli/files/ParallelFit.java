package io.meridian.cli.files;

import io.meridian.connectors.record.InputOptions;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.engine.Learners;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Reads files side by side, each as a {@link FilePart}. The {@link Fit} hears of them file by file, on the caller's thread,
 * so that nothing depends on timing or on the number of cores.
 */
public final class ParallelFit {
    /** A thread that is done may begin another file while an earlier, longer one is still read. */
    private static final int OPEN_FILES_PER_THREAD = 2;

    private final Fit fit;
    private final ThreadLocal<Learners> learners;
    private final InputOptions options;

    public ParallelFit(Fit fit, List<ModelDefinition> definitions, InputOptions options) {
        this.fit = fit;
        this.options = options;
        learners = ThreadLocal.withInitial(() -> new Learners(definitions));
    }

    /** A file that is being read, or waits for a thread. */
    private record Open(Relay relay, Future<?> reading) {}

    public void read(List<Path> files, FileReader reader) throws IOException {
        int threads = Math.min(files.size(), Runtime.getRuntime().availableProcessors());
        ExecutorService pool = Executors.newFixedThreadPool(threads, ParallelFit::newThread);
        try {
            Queue<Open> open = new ArrayDeque<>();
            for (Path file : files) {
                if (open.size() == OPEN_FILES_PER_THREAD * threads) {
                    finish(open.remove());
                }
                Relay relay = new Relay();
                open.add(new Open(relay, pool.submit(() -> learn(file, reader, relay))));
            }
            while (!open.isEmpty()) {
                finish(open.remove());
            }
        } finally {
            pool.shutdownNow();
        }
    }

    /** After an error, one that waits for a pipe must not keep the process alive. */
    private static Thread newThread(Runnable work) {
        Thread thread = new Thread(work, "fit-part");
        thread.setDaemon(true);
        return thread;
    }

    private @Nullable Void learn(Path file, FileReader reader, Relay relay) throws IOException {
        try {
            FilePart part = new FilePart(file, learners.get(), fit, relay);
            reader.read(file, part.relaying(options), part);
            part.end();
            return null;
        } finally {
            relay.end();
        }
    }

    /** A reader's failure is thrown in its turn, after all that came before it in the files. */
    private static void finish(Open file) throws IOException {
        try {
            file.relay.runAll();
            file.reading.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while reading");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            }
            if (e.getCause() instanceof Error failure) {
                throw failure;
            }
            throw (RuntimeException) Objects.requireNonNull(e.getCause());
        }
    }
}
