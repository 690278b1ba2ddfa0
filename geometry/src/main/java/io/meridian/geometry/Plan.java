package io.meridian.geometry;

import io.meridian.geometry.monitor.Monitor;
import io.meridian.geometry.prepare.Preparation;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.task.Task;
import org.jspecify.annotations.Nullable;

/**
 * The parts that one definition has at one size, which all its models of that size share.
 *
 * @param signature names the layout of their state: stored state fits any plan with the same
 */
record Plan(
        Shape shape,
        String signature,
        @Nullable Preparation preparation,
        Task task,
        Monitor.Settings monitoring,
        long freezeAfter) {}
