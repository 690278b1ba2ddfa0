package io.meridian.geometry.task.pca;

import io.meridian.geometry.BadSample;

/**
 * Merges two subspaces. The scatter of the pooled rows is the sum of the two scatters and of n₁n₂/(n₁ + n₂)·δδᵀ, where δ is the
 * difference of the means (Chan, Golub and LeVeque).
 */
final class Pooling {
    private Pooling() {}

    /** Adds a part to a model, and spoils the part. */
    static void merge(Subspace model, Subspace part) {
        if (!Double.isFinite(model.energy
                + part.energy
                + model.centring.between(part.centring).energy())) {
            throw BadSample.overflow();
        }
        boolean hadSigns = model.known();
        Rows more = new Rows(model.task.d);
        double unspentPrior = prepare(model, more) + prepare(part, more);
        Rows between = model.centring.between(part.centring);
        more.addAll(between.data(), between.count());
        double energy = model.energy + part.energy + between.energy();
        model.fading.merge(part.fading, model.energy, part.energy, energy);
        model.centring.merge(part.centring);
        model.energy = energy;
        model.rows += part.rows;
        if (model.started || part.started) {
            if (!hadSigns) {
                // A part that was given a point alone has no scatter to find it in.
                model.basis.jump(part.basis.point());
            }
            model.addPrior(unspentPrior, more);
            model.energy += model.priorEnergy(unspentPrior);
            model.pool(part, more);
            model.started = true;
            model.basis.countStart(Math.max(1, model.rows));
            model.updateAxes();
        } else {
            model.waiting = more;
            model.warmUpAtOnce();
        }
        if (!hadSigns && part.known()) {
            model.followSigns(part);
        }
    }

    /**
     * Brings a side's scatter up to date, in the unit of plain weights. If it is warming up, its rows are handed over instead.
     *
     * @return the weight of {@code init} that its scatter does not hold yet
     */
    private static double prepare(Subspace side, Rows more) {
        if (side.started) {
            side.flush();
        }
        side.forget(side.fading.restore());
        if (side.started) {
            return 0;
        }
        more.addAll(side.waiting.data(), side.waiting.count());
        side.waiting.release();
        side.scatter.scale(0);
        return side.fading.prior;
    }
}
