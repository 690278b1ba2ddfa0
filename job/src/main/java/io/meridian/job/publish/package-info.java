/** When a model's estimate goes out. */
@NullMarked
package io.meridian.job.publish;

import org.jspecify.annotations.NullMarked;
