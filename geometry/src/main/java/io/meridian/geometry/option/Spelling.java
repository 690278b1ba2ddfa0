package io.meridian.geometry.option;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Finds what a mistyped word was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** The valid word at the least edit distance. There must be at least one. */
    public static String nearest(String word, Collection<String> valid) {
        String typed = word.toLowerCase(Locale.ROOT);
        return Collections.min(valid, Comparator.comparingInt(v -> editDistance(typed, v.toLowerCase(Locale.ROOT))));
    }

    /** Whether a word is near enough to another to be a slip of the fingers. */
    public static boolean resembles(String word, String valid) {
        return 2 * editDistance(word.toLowerCase(Locale.ROOT), valid.toLowerCase(Locale.ROOT))
                <= Math.max(word.length(), valid.length());
    }

    private static int editDistance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j <= b.length(); j++) {
                int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, 1 + Math.min(row[j], row[j - 1]));
            }
        }
        return row[b.length()];
    }
}
