package io.meridian.benchmarks.pipeline;

import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;

/** Unit vectors that scatter round one direction. */
public final class Directions {
    private Directions() {}

    public static double[] next(Random random, int dim) {
        SimpleMatrix x = new SimpleMatrix(IntStream.range(0, dim)
                .mapToDouble(i -> 1 + random.nextGaussian() / Math.sqrt(1 + i))
                .toArray());
        return x.divide(x.normF()).getDDRM().getData();
    }
}
