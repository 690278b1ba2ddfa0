/**
 * Meridian inside a user's own DataStream job: start from {@link io.meridian.job.datastream.Learning}. Checkpoints may hold
 * the names of the serializers here, so the package cannot move.
 */
@NullMarked
package io.meridian.job.datastream;

import org.jspecify.annotations.NullMarked;
