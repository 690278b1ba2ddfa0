package io.meridian.geometry.method;

import io.meridian.geometry.manifold.Manifold;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.option.Options;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Turns the options {@code method}, {@code update} and {@code play} into a scheme. */
public final class Schemes {
    public static final Option<List<Method>> METHOD = eachPlayer(
            "method",
            Method.class,
            "gradient (default), proximal, extragradient or optimistic. On a product, one or a list with one for each player.");
    public static final Option<List<Update>> UPDATE = eachPlayer(
            "update",
            Update.class,
            "exp (default) or retraction. On a product, one or a list with one for each player.");
    public static final Option<Play> PLAY =
            Option.choice("play", Play.class, "On a product: simultaneous (default) or alternating.");

    private Schemes() {}

    private static <E extends Enum<E>> Option<List<E>> eachPlayer(String name, Class<E> type, String help) {
        return new Option<>(
                name,
                "NAME",
                help,
                text -> Option.items(text).stream()
                        .map(word -> Option.constant(type, word))
                        .toList());
    }

    /**
     * The scheme on a manifold with these players; one, unless it is a product.
     *
     * @param sampleEach whether a sample holds the field at one point only
     */
    public static Scheme of(Options options, Manifold whole, List<Manifold> players, boolean sampleEach) {
        List<Method> methods = forEach(players.size(), options, METHOD, Method.GRADIENT);
        List<Update> updates = forEach(players.size(), options, UPDATE, Update.EXP);
        Play play = options.get(PLAY).orElse(Play.SIMULTANEOUS);
        if (play == Play.ALTERNATING && players.size() == 1) {
            throw new BadOption(
                    PLAY,
                    "alternating play needs players: a product such as 'sphere(dim=3) x sphere(dim=3)', or a game");
        }
        return play == Play.SIMULTANEOUS
                        && Set.copyOf(methods).size() == 1
                        && Set.copyOf(updates).size() == 1
                ? new Rrm(whole, methods.get(0), updates.get(0))
                : new Players(players, methods, updates, play, sampleEach);
    }

    private static <E> List<E> forEach(int players, Options options, Option<List<E>> option, E usual) {
        List<E> given = options.get(option).orElse(List.of(usual));
        if (given.size() != 1 && given.size() != players) {
            throw new BadOption(
                    option,
                    option.name() + " lists " + given.size() + " values, but the model has " + players
                            + (players == 1
                                    ? " player; give one, or use a product"
                                    : " players; give one, or one for each"));
        }
        return given.size() == 1 ? Collections.nCopies(players, given.get(0)) : given;
    }
}
