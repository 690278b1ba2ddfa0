package io.meridian.example.flink;

import java.util.SplittableRandom;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Stands in for your source. Robot k wobbles about a heading of 30k degrees, and robot 0 has two mishaps. */
final class Fleet {
    static final int ROBOTS = 4;
    static final int READINGS = 5000;

    /** The standard deviation of the wobble about each axis, in radians. */
    static final double WOBBLE = 0.05;

    /** The numbers of robot 0's readings, from 0, at which it is knocked over and at which it reports nothing. */
    static final int KNOCK = 4000;

    static final int GLITCH = 4500;

    private static final long START_MILLIS = 1_800_000_000_000L;

    private Fleet() {}

    static DataStream<Reading> readings(StreamExecutionEnvironment environment) {
        // One subtask, since a robot's readings must stay in order.
        return environment
                .fromSequence(0, ROBOTS * READINGS - 1)
                .setParallelism(1)
                .map(i -> reading((int) (i % ROBOTS), (int) (i / ROBOTS)))
                .setParallelism(1);
    }

    static Reading reading(int robot, int number) {
        SplittableRandom random = new SplittableRandom((long) number * ROBOTS + robot);
        double knock = robot == 0 && number == KNOCK ? Math.PI / 2 : 0;
        double[] wobble = rotation(
                knock + WOBBLE * random.nextGaussian(), WOBBLE * random.nextGaussian(), WOBBLE * random.nextGaussian());
        double[] quaternion =
                robot == 0 && number == GLITCH ? new double[4] : turn(Math.toRadians(30.0 * robot), wobble);
        return new Reading("robot-" + robot, START_MILLIS + 100L * number, quaternion);
    }

    /** The quaternion of a rotation vector. */
    private static double[] rotation(double x, double y, double z) {
        double angle = Math.sqrt(x * x + y * y + z * z);
        double scale = Math.sin(angle / 2) / angle;
        return new double[] {Math.cos(angle / 2), scale * x, scale * y, scale * z};
    }

    /** A rotation, followed by one about the vertical. */
    private static double[] turn(double heading, double[] q) {
        double c = Math.cos(heading / 2);
        double s = Math.sin(heading / 2);
        return new double[] {c * q[0] - s * q[3], c * q[1] - s * q[2], c * q[2] + s * q[1], c * q[3] + s * q[0]};
    }
}
