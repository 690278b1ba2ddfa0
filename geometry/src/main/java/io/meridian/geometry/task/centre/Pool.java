package io.meridian.geometry.task.centre;

import io.meridian.geometry.manifold.Geodesic;
import org.jspecify.annotations.Nullable;

/**
 * The samples of several centres that have been merged, as the union of their summaries. That is solved only when an answer
 * is asked for, and cut down to a coreset's size only when the centre goes on. So many merges cost little more than one
 * solution, and their order does not matter.
 */
final class Pool {
    /** So many parts are cut down before the next is added, which bounds the memory. */
    static final int MOST_PARTS = 128;

    private final Geodesic manifold;
    private final History history;
    /** The answer takes the sign, basis or frame of the first part's point. */
    private final double[] first;
    /** The search begins at the heaviest part's point. */
    private double[] start;

    private double startWeight;
    private int parts;
    private double @Nullable [] answer;

    Pool(Geodesic manifold, History.Settings settings, AutomaticCentre centre) {
        this.manifold = manifold;
        history = new History(settings);
        first = centre.point();
        start = first;
        add(centre);
    }

    void add(AutomaticCentre part) {
        double[] point = part.point();
        history.include(part.history, point, part.weight);
        if (part.weight > startWeight) {
            start = point;
            startWeight = part.weight;
        }
        parts++;
        answer = null;
    }

    boolean isFull() {
        return parts >= MOST_PARTS;
    }

    /** The mean or median of all the samples, in a new array. */
    double[] point() {
        if (answer == null) {
            double[] x = start.clone();
            history.solvePooled(x);
            answer = Barycentre.alignedWith(manifold, first, x);
        }
        return answer.clone();
    }

    /** Their history, with the squares and scale about that point. */
    History history() {
        point();
        return history;
    }
}
