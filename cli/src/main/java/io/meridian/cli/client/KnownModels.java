package io.meridian.cli.client;

import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.job.config.Glob;
import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;

/** The names of a job's models, as far as its estimates have shown them. */
public final class KnownModels {
    private KnownModels() {}

    public static Set<String> read(KafkaSettings kafka) throws IOException {
        Set<String> names = new TreeSet<>();
        try (Watcher watcher = new Watcher(kafka, kafka.topics().estimates(), new Glob("*"))) {
            watcher.catchUp(update -> {
                if (update.value() == null) {
                    names.remove(update.model());
                } else if (!update.model().isEmpty()) {
                    names.add(update.model());
                }
            });
        }
        return names;
    }
}
