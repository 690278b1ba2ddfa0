/** The ways into the engine from a Flink job, side by side and with no Kafka. */
@NullMarked
package io.meridian.benchmarks.operator;

import org.jspecify.annotations.NullMarked;
