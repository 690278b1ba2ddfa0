package io.meridian.geometry;

import io.meridian.geometry.annotation.PublicApi;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A lasting change in one model's stream. It is reported twice with the same id: when it opens, and when it closes.
 *
 * @param id counts a model's incidents from 1, through resets too. A replay gives the same one
 * @param count the number of the sample that decided, from 1
 * @param time that sample's, or {@link Sample#NO_TIME}
 */
@PublicApi
public record Incident(long id, State state, long count, long time, Finding finding) {
    public enum State {
        OPEN,
        CLOSED
    }

    public enum Kind {
        /** The samples' place, spread or correlation has changed. */
        CHANGE,
        /** A sensor repeats one value, or gives none. */
        STUCK,
        /** The device has stopped reporting. */
        SILENT
    }

    /**
     * What is wrong, since when and where.
     *
     * @param sinceCount the number of the sample at which it is thought to have begun
     * @param since that sample's time, or {@link Sample#NO_TIME}
     * @param channels positions from 1, the most to blame first, and then those that failed while it was open. Empty if the samples have no channels
     */
    public record Finding(Kind kind, long sinceCount, long since, List<Integer> channels) {
        public Finding {
            channels = List.copyOf(channels);
        }
    }

    /** The same, with other channels to blame. */
    public Incident withChannels(List<Integer> channels) {
        return new Incident(
                id, state, count, time, new Finding(finding.kind, finding.sinceCount, finding.since, channels));
    }

    /** A new map of the fields that its JSON has, in their order, with null for what is not known. */
    public Map<String, @Nullable Object> asMap() {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("id", id);
        fields.put("state", state.name().toLowerCase(Locale.ROOT));
        fields.put("kind", finding.kind.name().toLowerCase(Locale.ROOT));
        fields.put("n", count);
        fields.put("t", time == Sample.NO_TIME ? null : time);
        fields.put("since_n", finding.sinceCount);
        fields.put("since", finding.since == Sample.NO_TIME ? null : finding.since);
        fields.put("channels", finding.channels);
        return fields;
    }
}
