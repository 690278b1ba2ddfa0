package io.meridian.geometry.monitor.change;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The error that a model has from learning a fault's first samples, before any alarm. Once the fault has ended, healthy
 * residuals point the other way, and would look like a second fault. The direction is known from what was learnt. The
 * size depends on the task's steps, and so is estimated from the blocks that follow.
 */
final class Bias implements Part {
    /** No task is taken to move by more than this multiple of what a mean would. */
    private static final double MOST_GAIN = 3;
    /** A square in block variances that no chart can see. */
    private static final double NEGLIGIBLE = 1e-4;

    private static final Key<double[]> MOVE = Key.vector("bias");

    /** A fading sum of the residuals that were learnt since the last alarm. */
    private final double[] learnt;
    /** How far those before an alarm have moved a mean. */
    private final double[] move;

    private boolean present;
    /** The bias as a multiple of the move, and the blocks that this rests on. */
    private double gain;

    private int blocks;

    Bias(int size) {
        learnt = new double[size];
        move = new double[size];
    }

    /** Notes a block that a model of so many samples has learnt, and which dilutes the bias. */
    void addLearnt(Block block, double samples) {
        Vectors.combine(1 - ChartPair.SLOW, learnt, 1, block.sum, learnt);
        if (present) {
            Vectors.scale(samples / (samples + block.count), move);
        }
    }

    /** Takes what a model of so many samples has lately learnt for a part of a fault. */
    void noteAlarm(double samples) {
        Vectors.add(1 / samples, learnt, move);
        Arrays.fill(learnt, 0);
        present = true;
    }

    /**
     * Takes the bias out of a block.
     *
     * @param precision of each number in a block's sum
     * @param afterFault whether the blocks before showed the fault, and so say nothing of the bias
     */
    void correct(Block block, double[] precision, boolean afterFault) {
        if (!present) {
            return;
        }
        double square = 0;
        double against = 0;
        for (int j = 0; j < move.length; j++) {
            double expected = block.count * move[j];
            square += expected * precision[j] * expected;
            against -= expected * precision[j] * block.sum[j];
        }
        if (square < NEGLIGIBLE) {
            present = false;
            gain = 0;
            Arrays.fill(move, 0);
            return;
        }
        blocks = afterFault ? 1 : Math.min(blocks + 1, (int) (1 / ChartPair.SLOW));
        gain = Math.max(0, Math.min(MOST_GAIN, gain + (against / square - gain) / blocks));
        block.shift(gain, move);
    }

    /** Its standardised square in the sum of a block of this length. */
    double square(double[] precision, int length) {
        return IntStream.range(0, move.length)
                .mapToDouble(j -> Math.pow(gain * length * move[j], 2) * precision[j])
                .sum();
    }

    void describe(Estimate.Builder calibration) {
        if (present) {
            calibration.put(MOVE, move.clone());
        }
    }

    void set(Estimate calibration) {
        present = calibration.read(MOVE, move);
    }

    @Override
    public void write(StateWriter out) {
        out.writeDoubles(learnt);
        out.writeDoubles(move);
        out.writeBoolean(present);
        out.writeDouble(gain);
        out.writeInt(blocks);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readDoubles(learnt);
        in.readDoubles(move);
        present = in.readBoolean();
        gain = in.readDouble();
        blocks = in.readInt();
    }
}
