/** The models of one subtask: their keyed state, the cache over it, and their expiry. */
@NullMarked
package io.meridian.job.state;

import org.jspecify.annotations.NullMarked;
