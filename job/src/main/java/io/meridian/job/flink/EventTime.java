package io.meridian.job.flink;

import java.util.function.LongSupplier;

/**
 * The time stamp for a result: that of the record at hand. What a timer brings forth is stamped past the watermark, or a
 * window downstream would drop it as late.
 */
final class EventTime implements LongSupplier {
    private long timestamp = Emitter.NO_TIMESTAMP;
    private long watermark = Long.MIN_VALUE;

    /**
     * Goes on after a checkpoint, since restored models give results before any record has come.
     *
     * @param stored each subtask's time stamp. All were past the watermark downstream, so the earliest will do
     */
    void resume(Iterable<Long> stored) {
        for (long time : stored) {
            if (time != Emitter.NO_TIMESTAMP && (timestamp == Emitter.NO_TIMESTAMP || time < timestamp)) {
                timestamp = time;
            }
        }
    }

    void enterRecord(long recordTimestamp) {
        timestamp = recordTimestamp;
    }

    void leaveRecord() {
        if (timestamp <= watermark && timestamp != Emitter.NO_TIMESTAMP) {
            timestamp = watermark + 1;
        }
    }

    /** For any watermark but the last, which no time stamp can pass. */
    void advance(long reached) {
        watermark = reached;
        leaveRecord();
    }

    @Override
    public long getAsLong() {
        return timestamp;
    }
}
