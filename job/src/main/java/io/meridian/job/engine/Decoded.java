package io.meridian.job.engine;

import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.Command;
import io.meridian.connectors.record.Reject;
import java.util.Objects;

/** What travels from the decoder to the learner. Immutable. */
public sealed interface Decoded {
    /** The key: a model's name, or empty for a reject whose model is not known. */
    String model();

    record Samples(Batch batch) implements Decoded {
        @Override
        public String model() {
            return batch.model();
        }
    }

    record Commanded(Command command) implements Decoded {
        @Override
        public String model() {
            return command.model();
        }
    }

    /** What stands for the records of a parallel model once its parts have had them. */
    record Reported(PartReport report) implements Decoded {
        @Override
        public String model() {
            return report.model();
        }
    }

    record Rejected(Reject reject) implements Decoded {
        @Override
        public String model() {
            return Objects.requireNonNullElse(reject.model(), "");
        }
    }
}
