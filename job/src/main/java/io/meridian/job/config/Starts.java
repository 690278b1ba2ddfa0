package io.meridian.job.config;

import io.meridian.geometry.Model;
import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The estimates that one definition's new models start from, packed to travel in a job's graph. It does not change. */
public final class Starts implements Serializable {
    private static final long serialVersionUID = 1;

    private final StartFrom options;
    private final Map<String, byte[]> own;
    private final byte @Nullable [] shared;

    /** The estimates are as {@link Values} packs them, and the shared one is for the models that have none of their own. */
    Starts(StartFrom options, Map<String, byte[]> own, byte @Nullable [] shared) {
        this.options = options;
        this.own = own;
        this.shared = shared;
    }

    /** Starts a model that has seen nothing. */
    public void start(String name, Model model) {
        byte[] estimate = own.get(name);
        if (estimate == null) {
            startAsNewDevice(model);
        } else {
            model.resume(Values.fromBytes(estimate), options.mostWeight());
            freezeIfAsked(model);
        }
    }

    /** Also for a model that has been reset, which is to forget its own past. */
    public void startAsNewDevice(Model model) {
        if (shared != null) {
            model.inherit(Values.fromBytes(shared), options.mostWeight());
            freezeIfAsked(model);
        }
    }

    private void freezeIfAsked(Model model) {
        if (options.frozen()) {
            model.freeze();
        }
    }
}
