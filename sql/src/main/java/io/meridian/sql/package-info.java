/** Meridian's models as functions of Flink SQL. */
@NullMarked
package io.meridian.sql;

import org.jspecify.annotations.NullMarked;
