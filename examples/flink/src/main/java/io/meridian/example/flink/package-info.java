/** Meridian inside a Flink job of one's own. */
@NullMarked
package io.meridian.example.flink;

import org.jspecify.annotations.NullMarked;
