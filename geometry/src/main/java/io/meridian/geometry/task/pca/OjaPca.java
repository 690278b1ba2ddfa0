package io.meridian.geometry.task.pca;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.RankOneGrassmann;
import io.meridian.geometry.method.Scheme;
import io.meridian.geometry.method.Schemes;
import io.meridian.geometry.method.Step;
import io.meridian.geometry.space.FrameSize;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Setup;
import java.util.List;

/** PCA with an explicit step, along the {@link RowField} of each row. */
final class OjaPca extends Pca {

    /** The rows from one decomposition of the scatter to the next. */
    private static final int AXES_EVERY = 64;

    private final Scheme scheme;
    private final Step step;
    private final RowField field;

    OjaPca(Setup setup, FrameSize size, Step step, RowField.Factory fields) {
        super(setup, size, size.k());
        this.step = step;
        RankOneGrassmann grassmann = new RankOneGrassmann(d, k);
        scheme = Schemes.of(setup.options(), grassmann, List.of(grassmann), false);
        field = fields.create(grassmann, this);
    }

    @Override
    public String signature() {
        return d + "x" + k + " with an explicit step";
    }

    @Override
    public Subspace newEstimator() {
        return new Oja();
    }

    private final class Oja extends Subspace {
        /** Of the rows since the scatter was last decomposed, scaled by the roots of their weights. */
        private final Rows coordinates = new Rows(k);

        Oja() {
            super(OjaPca.this);
            if (init != null) {
                Vectors.copy(init, basis.point());
                started = true;
            }
        }

        @Override
        int startRows() {
            return k;
        }

        @Override
        double step() {
            return basis.gamma();
        }

        @Override
        void move(double[] z, double weight, double past) {
            double gamma = step.gamma(basis.next());
            scheme.step(basis, field.of(z, past), gamma, weight * gamma);
            if (rows < AXES_EVERY || rows % AXES_EVERY == 0) {
                flush();
            }
        }

        @Override
        void track(CentredRow row, double gain) {
            coordinates.add(Math.sqrt(gain), field.coordinates);
            scatter.outside += gain * field.squaredResidual();
        }

        @Override
        void endBlock() {
            if (coordinates.count() > 0) {
                scatter.addCoordinates(coordinates);
            }
        }

        @Override
        void turnAxes(double share) {
            if (decomposesAt(rows)) {
                endBlock();
                axes.turnTo(scatter);
            }
        }

        @Override
        void forget(double factor) {
            super.forget(factor);
            coordinates.scale(Math.sqrt(factor));
        }

        @Override
        public void write(StateWriter out) {
            super.write(out);
            out.writePart(coordinates);
        }

        @Override
        public void read(StateReader in, int version) {
            super.read(in, version);
            if (version > 1) {
                in.readPart(coordinates);
            } else {
                completeFirstVersion(energy);
            }
        }
    }
}
