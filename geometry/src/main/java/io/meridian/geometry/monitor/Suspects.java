package io.meridian.geometry.monitor;

import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The channels that may have a further fault during an incident. Each has a CUSUM of the reviews that suspected it. */
final class Suspects implements Part {
    /** What a review adds to a channel that it suspects. Every review takes 1 off, so it must be suspected in over a third. */
    private static final int SUSPICION = 3;
    /** Eight reviews in a row. */
    private static final int PROOF = 8 * (SUSPICION - 1);

    private final Map<Integer, Integer> evidence = new TreeMap<>();

    /** Takes a review's suspects, and returns the channels that are now to blame. */
    List<Integer> add(List<Integer> suspects) {
        suspects.forEach(channel -> evidence.merge(channel, SUSPICION, Integer::sum));
        evidence.replaceAll((channel, sum) -> sum - 1);
        List<Integer> proven = suspects.stream()
                .filter(channel -> evidence.getOrDefault(channel, 0) >= PROOF)
                .toList();
        evidence.values().removeIf(sum -> sum <= 0 || sum >= PROOF);
        return proven;
    }

    void clear() {
        evidence.clear();
    }

    @Override
    public void write(StateWriter out) {
        out.writeInt(evidence.size());
        evidence.forEach((channel, sum) -> {
            out.writeInt(channel);
            out.writeInt(sum);
        });
    }

    @Override
    public void read(StateReader in, int version) {
        for (int i = in.readCount(); i > 0; i--) {
            evidence.put(in.readInt(), in.readInt());
        }
    }
}
