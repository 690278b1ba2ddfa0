package io.meridian.job.flink;

/** What tells a {@link LearnOperator} that time has passed with no record, for silences, expiry and held rows. */
public enum TimeSource {
    /** The watermarks of Meridian's own source, each a time of the wall clock up to which Kafka has been read. */
    KAFKA_WATERMARKS,

    /** The operator's own clock. The watermarks are those of a user's job, in event time. */
    PROCESSING_TIME
}
