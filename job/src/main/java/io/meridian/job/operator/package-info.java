/** What Flink calls: the decoder, the learning operator, and the serializers, whose names are in savepoints. */
@NullMarked
package io.meridian.job.operator;

import org.jspecify.annotations.NullMarked;
