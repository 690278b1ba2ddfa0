package io.meridian.connectors.record;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The tags that make a model's row, where each message or line holds one reading. A reading goes to its model as a sample
 * of two numbers, its tag's place from 1 and its value, whose nesting is minus the number of tags. For one thread.
 */
public final class Tags implements Serializable {
    private static final long serialVersionUID = 1;

    /** The field of a JSON record that marks its samples as readings among so many tags. */
    public static final String COUNT_FIELD = "tag_count";

    /** The numbers in a reading. */
    public static final int READING = 2;

    private final List<String> names;
    private final Map<String, Integer> places = new HashMap<>();
    private final int[] nesting;
    private final double[] reading = new double[READING];

    /** Throws an {@link IllegalArgumentException} with the remedy if the list will not do. */
    public static Tags parse(String list) {
        return new Tags(InputOptions.split(list));
    }

    /** Throws as {@link #parse} does. */
    public Tags(List<String> list) {
        names = List.copyOf(list);
        if (names.size() > Limits.TAGS) {
            throw new IllegalArgumentException("columns lists " + names.size() + " tags, over the limit of "
                    + Limits.TAGS + "; divide them among several models");
        }
        for (String name : names) {
            if (name.isEmpty() || places.put(name, places.size() + 1) != null) {
                throw new IllegalArgumentException(
                        "columns has the empty or repeated tag " + Text.quote(name) + "; name each tag once");
            }
        }
        nesting = nesting(names.size());
    }

    /** The nesting of a reading among so many tags. */
    public static int[] nesting(int tags) {
        return new int[] {-tags};
    }

    /** The number of tags if this is the nesting of a reading, and else 0. */
    public static int count(int[] nesting) {
        return nesting.length == 1 && nesting[0] < 0 ? -nesting[0] : 0;
    }

    public List<String> names() {
        return names;
    }

    /** From 1, or 0 for a tag that is not listed. */
    public int place(String tag) {
        return places.getOrDefault(tag, 0);
    }

    public int[] nesting() {
        return nesting;
    }

    /** The numbers of a reading, which are valid until the next call. */
    public double[] reading(int place, double value) {
        reading[0] = place;
        reading[1] = value;
        return reading;
    }
}
