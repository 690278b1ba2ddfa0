package io.meridian.geometry.monitor.change;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Residuals;
import java.util.Arrays;
import java.util.List;

/** The sums over the residuals of a few consecutive samples. This is all the work that is done for each sample. */
final class Block implements Part {
    /** A residual of over eight times the usual length is an outlier, and is cut to that. */
    private static final double GROSS = 8 * 8;

    /** A block stops being learnt once it holds this multiple of the usual energy, and that of one outlier. */
    private static final double EXCESSIVE = 4;

    final double[] sum;
    /** Of each number, or of all together if they have one unit. */
    final double[] squares;

    final Variances variances;
    int count;
    int outliers;
    /** The standardised squares of the residuals that were no outliers. */
    private double ordinary;

    Block(Residuals form) {
        sum = new double[form.size()];
        squares = new double[form.hasOneUnit() ? 1 : sum.length];
        variances = new Variances(form.hasOneUnit() ? List.of(1) : form.groups(), squares.length);
    }

    /** Adds a residual, and returns whether it is an outlier. */
    boolean add(double[] residual) {
        double[] precision = variances.precision;
        double most = GROSS * squares.length;
        double share = 1;
        count++;
        if (squares.length == 1) {
            double square = Vectors.dot(residual, residual);
            if (square * precision[0] > most) {
                share = Math.sqrt(most / precision[0] / square);
            } else {
                ordinary += square * precision[0];
            }
            squares[0] += share * share * square;
            Vectors.add(share, residual, sum);
        } else {
            double square = 0;
            for (int j = 0; j < sum.length; j++) {
                square += residual[j] * residual[j] * precision[j];
            }
            if (square > most) {
                share = Math.sqrt(most / square);
            } else {
                ordinary += square;
            }
            for (int j = 0; j < sum.length; j++) {
                double cut = share * residual[j];
                sum[j] += cut;
                squares[j] += cut * cut;
            }
        }
        outliers += share < 1 ? 1 : 0;
        return share < 1;
    }

    /** Whether the residuals so far, in a block of this length, are together too large to be learnt. */
    boolean isExcessive(int length) {
        return ordinary > GROSS * squares.length && ordinary > EXCESSIVE * length * squares.length;
    }

    /** Adds the sums of a run, unless an outlier may be among them, or they may make the block excessive. */
    boolean addRun(double[] runSum, double[] runSquares, double square, int samples) {
        double total = ordinary
                + (squares.length == 1
                        ? square * variances.precision[0]
                        : Vectors.dot(runSquares, variances.precision));
        if (!(total <= GROSS * squares.length)) {
            return false;
        }
        ordinary = total;
        if (squares.length == 1) {
            squares[0] += square;
        } else {
            Vectors.add(1, runSquares, squares);
        }
        Vectors.add(1, runSum, sum);
        count += samples;
        return true;
    }

    /** Makes the sums those of residuals that each had this multiple of an offset added. */
    void shift(double factor, double[] offset) {
        for (int j = 0; j < sum.length; j++) {
            double by = factor * offset[j];
            int at = squares.length == 1 ? 0 : j;
            squares[at] = Math.max(0, squares[at] + by * (2 * sum[j] + count * by));
            sum[j] += count * by;
        }
    }

    /** The mean square of its residuals, which is about 1 on a healthy stream. */
    double energy() {
        return Vectors.dot(squares, variances.precision) / (count * squares.length);
    }

    void clear() {
        Arrays.fill(sum, 0);
        Arrays.fill(squares, 0);
        count = 0;
        outliers = 0;
        ordinary = 0;
    }

    @Override
    public void write(StateWriter out) {
        out.writeDoubles(sum);
        out.writeDoubles(squares);
        out.writePart(variances);
        out.writeInt(count);
        out.writeInt(outliers);
        out.writeDouble(ordinary);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readDoubles(sum);
        in.readDoubles(squares);
        in.readPart(variances);
        count = in.readInt();
        outliers = in.readInt();
        ordinary = in.readDouble();
    }
}
