package io.meridian.geometry.task;

import io.meridian.geometry.Numbers;

/** What makes a classifier's samples, if it learns from their labels too. An honest test must hold it out with the means. */
public interface LearntFeatures {
    /** Keeps a copy of what it had learnt before the sample at hand. */
    void holdOut();

    /** The sample at hand as that copy makes it, in scratch space. */
    Numbers heldOutSample();

    /** An estimator that tests itself on its own stream. */
    interface Classifier {
        /** Comes before any sample. */
        void holdOutWith(LearntFeatures features);
    }
}
