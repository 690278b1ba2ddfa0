/**
 * Compares models by their estimates. A {@code Fleet} sorts them into a {@code Group} for each definition, whose {@code
 * Measure} knows their distances and their median.
 */
@NullMarked
package io.meridian.geometry.compare;

import org.jspecify.annotations.NullMarked;
