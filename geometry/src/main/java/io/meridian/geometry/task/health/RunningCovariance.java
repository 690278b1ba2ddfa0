package io.meridian.geometry.task.health;

import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;

/** The running mean and covariance of vectors: Robbins–Monro steps of 1/n, in Welford's form. */
final class RunningCovariance implements Part {
    /** The rows that enter the scatter in one product. */
    private static final int PANEL = 16;

    final double[] mean;
    double count;

    private final int size;
    private final double[] scatter;
    private final double[] panel;
    private int waiting;

    RunningCovariance(int size) {
        this.size = size;
        mean = new double[size];
        scatter = new double[size * size];
        panel = new double[PANEL * size];
    }

    /** Overwrites x. */
    void add(double[] x) {
        count++;
        Vectors.add(-1, mean, x);
        Vectors.add(1 / count, x, mean);
        Vectors.scale(Math.sqrt(1 - 1 / count), x, panel, waiting * size);
        if (++waiting == PANEL) {
            flush();
        }
    }

    void flush() {
        if (waiting > 0) {
            Matrices.multAddTransA(1, panel, panel, size, waiting, size, scatter);
            waiting = 0;
        }
    }

    void merge(RunningCovariance other) {
        other.flush();
        double[] apart = new double[size];
        Vectors.combine(1, other.mean, -1, mean, apart);
        double share = other.count / (count + other.count);
        Vectors.add(share, apart, mean);
        Vectors.add(1, other.scatter, scatter);
        Matrices.multAddTransA(count * share, apart, apart, size, 1, size, scatter);
        count += other.count;
    }

    void forget(double factor) {
        flush();
        count *= factor;
        Vectors.scale(factor, scatter);
    }

    double covariance(int i, int j) {
        double sum = scatter[i * size + j];
        for (int row = 0; row < waiting * size; row += size) {
            sum += panel[row + i] * panel[row + j];
        }
        return sum / Math.max(1, count - 1);
    }

    /** Once the count is set. */
    void setCovariance(int i, int j, double value) {
        scatter[i * size + j] = value * Math.max(1, count - 1);
        scatter[j * size + i] = scatter[i * size + j];
    }

    @Override
    public void write(StateWriter out) {
        out.writeDouble(count);
        out.writeDoubles(mean);
        out.writeDoubles(scatter);
        out.writeInt(waiting);
        out.writeDoubles(panel, waiting * size);
    }

    @Override
    public void read(StateReader in, int version) {
        count = in.readDouble();
        in.readDoubles(mean);
        in.readDoubles(scatter);
        waiting = in.readCount();
        in.readDoubles(panel, waiting * size);
    }
}
