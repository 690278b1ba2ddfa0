package io.meridian.job.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class SaturationTest {
    private static final long NOW = 1_800_000_000_000L;

    @Test
    void recordsWithoutTimeStampsAreLateJustWhileTheTaskNeverWaits() {
        AtomicLong idle = new AtomicLong(5000);
        Saturation saturation = new Saturation(idle::get, NOW);
        assertThat(isLate(saturation)).isFalse();
        idle.addAndGet(2);
        saturation.look(NOW + 100);
        assertThat(isLate(saturation)).isTrue();
        idle.addAndGet(50);
        saturation.look(NOW + 200);
        assertThat(isLate(saturation)).isFalse();
    }

    private static boolean isLate(Saturation saturation) {
        PublishBudget budget = new PublishBudget();
        budget.noteTimestamp(saturation.sentAt(Emitter.NO_TIMESTAMP));
        return budget.isLate(NOW);
    }
}
