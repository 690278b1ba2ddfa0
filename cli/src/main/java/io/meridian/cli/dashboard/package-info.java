/** The live page. It reads the topics only when a browser asks, and leaves their history in Kafka. */
@NullMarked
package io.meridian.cli.dashboard;

import org.jspecify.annotations.NullMarked;
