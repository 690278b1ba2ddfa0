package io.meridian.geometry.prepare;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.space.ManifoldEntry;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.space.Spaces;
import io.meridian.geometry.task.Forgetting;
import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.Task;
import io.meridian.geometry.task.TaskEntry;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stages that a model's options ask for, with their shared scratch space: scale, pause, filter, window. */
public final class Preparation {
    private static final int MOST_ROWS = 1 << 20;

    /** The most numbers that one model may hold back. */
    static final int MOST_HELD = 1 << 22;

    public static final Option<Integer> STANDARDIZE = Option.whole(
            "standardize",
            2,
            MOST_ROWS,
            "Centre and scale each channel by the model's first N rows, which are held back and then learnt.");
    static final Option<Integer> WINDOW =
            Option.whole("window", 2, MOST_ROWS, "Turn raw rows into one covariance for each N of them.");
    static final Option<Integer> HOP =
            Option.whole("hop", 1, MOST_ROWS, "The rows from one window to the next (default: window).");

    /** The options that leave rows as rows. */
    private static final List<Option<?>> ROW_OPTIONS =
            List.of(STANDARDIZE, Notch.NOTCH, Bands.BAND, FilterBank.RATE, Pauses.MAX_GAP);

    /** Those that turn them into covariances. */
    private static final List<Option<?>> WINDOW_OPTIONS = List.of(WINDOW, HOP, Epochs.EPOCH, Covariance.OPTION);

    private final Spaces spaces;
    private final Options options;
    private final Forgetting forgetting;
    private final int channels;
    private final @Nullable FilterBank notch;
    private final @Nullable FilterBank bands;
    private final @Nullable Covariance covariance;

    private Preparation(Setup setup) {
        spaces = setup.spaces();
        options = setup.options();
        forgetting = setup.forgetting();
        channels = setup.shape().dim(options, 1);
        notch = options.has(Notch.NOTCH) ? Notch.filters(options, channels) : null;
        bands = options.has(Bands.BAND) ? Bands.filters(options, channels) : null;
        covariance = windowed(options) ? new Covariance(options, width(), windowRows()) : null;
        options.get(STANDARDIZE).ifPresent(rows -> requireRoom(STANDARDIZE, rows, channels));
    }

    /** The options that can prepare a task's input. */
    public static List<Option<?>> optionsFor(TaskEntry.Input input) {
        return switch (input) {
            case POINTS ->
                Stream.concat(ROW_OPTIONS.stream(), WINDOW_OPTIONS.stream()).toList();
            case ROWS -> ROW_OPTIONS;
            case ANSWERS, OTHER -> List.of();
        };
    }

    /** Null if the options ask for none. */
    public static @Nullable Preparation of(TaskEntry.Input input, Setup setup) {
        if (optionsFor(input).isEmpty()) {
            return null;
        }
        Options options = setup.options();
        boolean windowed = windowed(options);
        if (options.has(WINDOW)) {
            options.refuse(Epochs.EPOCH, "cannot go with window");
        } else {
            options.refuse(HOP, "needs window");
        }
        if (!filtered(options)) {
            options.refuse(FilterBank.RATE, "needs band or notch");
        }
        if (!windowed) {
            options.refuse(Covariance.OPTION, "needs window or epoch");
        }
        if (!windowed && !filtered(options)) {
            if (!options.has(Ticks.EVERY)) {
                options.refuse(Pauses.MAX_GAP, "needs band, notch, window or epoch, or else every");
            }
            if (!options.has(STANDARDIZE)) {
                return null;
            }
        }
        if (isEvoked(options)) {
            Evoked.refuseFixedSizes(options);
        }
        if (input == TaskEntry.Input.POINTS) {
            requireFittingPoints(setup.spaces(), options);
        }
        return new Preparation(setup);
    }

    /** What comes out must be a point of the model's manifold. */
    private static void requireFittingPoints(Spaces spaces, Options options) {
        ManifoldEntry.Points points = spaces.pointsOf(options);
        String ofCovariances = spaces.namesOf(ManifoldEntry.Points.COVARIANCES);
        if (windowed(options) && (points != ManifoldEntry.Points.COVARIANCES || options.has(Spaces.AS))) {
            throw new BadOption(
                    Spaces.MANIFOLD,
                    "window and epoch make covariance matrices; use manifold " + ofCovariances + ", with no as");
        }
        if (!windowed(options) && points != ManifoldEntry.Points.ROWS) {
            throw new BadOption(
                    Spaces.MANIFOLD,
                    "standardize, notch and band work on raw rows; use manifold "
                            + spaces.namesOf(ManifoldEntry.Points.ROWS) + ", a task that takes rows, or "
                            + ofCovariances + " with window or epoch");
        }
    }

    private static boolean filtered(Options options) {
        return options.has(Notch.NOTCH) || options.has(Bands.BAND);
    }

    private static boolean windowed(Options options) {
        return options.has(WINDOW) || options.has(Epochs.EPOCH);
    }

    private int windowRows() {
        Option<?> option = options.has(WINDOW) ? WINDOW : Epochs.EPOCH;
        int rows = options.get(WINDOW)
                .orElseGet(() -> options.require(Epochs.EPOCH, "an epoch").length());
        requireRoom(option, rows, width());
        return rows;
    }

    private static void requireRoom(Option<?> option, int rows, int width) {
        if ((long) rows * width > MOST_HELD) {
            throw new BadOption(
                    option,
                    rows + " rows of " + width + " channels are over the limit of " + MOST_HELD + " numbers; lower "
                            + option.name());
        }
    }

    /** The channels after the filters. */
    private int width() {
        return bands == null ? channels : bands.width();
    }

    /** The rows of a window or an epoch, or 0 if rows stay rows. */
    public int rowsInWindow() {
        return covariance == null ? 0 : covariance.rows;
    }

    /** The bands, as an estimate names them. */
    public Optional<String> band() {
        return options.get(Bands.BAND).map(Bands::spell);
    }

    /** The samples that share each row: 1 unless windows overlap. */
    public double overlap() {
        return options.get(HOP)
                .map(hop -> Math.max(1, (double) rowsInWindow() / hop))
                .orElse(1.0);
    }

    /** For a new model. Null if no rate is given. */
    public @Nullable RateCheck newRateCheck() {
        return options.get(FilterBank.RATE).map(RateCheck::new).orElse(null);
    }

    /** The task that learns what comes out. */
    public Task newTask(TaskEntry entry) {
        IntFunction<Task> ofDim = dim -> entry.factory().apply(setupOf(dim));
        if (!isEvoked(options)) {
            return ofDim.apply(width());
        }
        Evoked.requireOptions(entry, options, rowsInWindow(), width());
        return new Evoked(new Cosines(rowsInWindow(), width()), forgetting, ofDim);
    }

    /** The setup of a task that learns what comes out as it is. */
    public Setup forTask() {
        return setupOf(width());
    }

    private Setup setupOf(int dim) {
        return new Setup(options.with(Shape.DIM, dim), spaces, Shape.UNKNOWN, forgetting);
    }

    /** Whether the point of this estimate is of evoked responses. */
    public static boolean isEvoked(Estimate estimate) {
        return estimate.find(Responses.RESPONSES).isPresent();
    }

    public static boolean isEvoked(Options options) {
        return options.get(Covariance.OPTION).equals(Optional.of(Covariance.Estimate.ERP));
    }

    /** The part of an estimate that shows the size of the model's rows: its point, or else a row of a response. */
    public static Object sizeShownBy(Estimate estimate, Options options) {
        Object point = estimate.requirePoint();
        return estimate.find(Responses.RESPONSES).map(Numbers::elements).orElse(List.of()).stream()
                .filter(response -> isEvoked(options))
                .flatMap(response -> Numbers.elements(response).stream())
                .filter(Objects::nonNull)
                .findFirst()
                .<Object>map(row -> new double
                        [Numbers.of(row).length()
                                / options.get(Bands.BAND).map(List::size).orElse(1)])
                .orElse(point);
    }

    /** Names the layout and meaning of the state. */
    public String signature() {
        return Stream.of(Notch.NOTCH, Bands.BAND, FilterBank.RATE, WINDOW, Epochs.EPOCH)
                .filter(options::has)
                .map(option -> " " + option.name() + " " + options.require(option, ""))
                .collect(Collectors.joining(
                        "", options.has(STANDARDIZE) ? " from standardized rows" : " from rows", ""));
    }

    /**
     * Judges a raw row, before any stage sees it.
     *
     * @param gaps whether the task can do with missing numbers; no filter or window can
     */
    public void validate(Sample row, boolean gaps) {
        row.requireVector(channels);
        if (gaps && notch == null && bands == null) {
            row.countGaps();
        } else {
            row.squaredNorm();
        }
    }

    /** The stages of a new model, first to last, of which the last feeds the sink. */
    public List<Stage> newStages(Sink sink) {
        ArrayDeque<Stage> stages = new ArrayDeque<>();
        Supplier<Consumer<Sample>> next = () -> stages.isEmpty() ? sink : stages.getFirst();
        if (covariance != null) {
            stages.push(
                    options.has(WINDOW)
                            ? new Windows(covariance, options.get(HOP).orElse(covariance.rows), sink)
                            : new Epochs(covariance, options.require(Epochs.EPOCH, "an epoch"), sink));
        }
        if (bands != null) {
            stages.push(bands.newStage(next.get()));
        }
        if (notch != null) {
            stages.push(notch.newStage(next.get()));
        }
        double maxGap = options.get(Pauses.MAX_GAP).orElse(Double.POSITIVE_INFINITY);
        Consumer<Sample> nextRow = sink::noteRow;
        stages.push(new Pauses(maxGap, List.copyOf(stages), nextRow.andThen(next.get())));
        options.get(STANDARDIZE)
                .ifPresent(rows ->
                        stages.push(new Standardizer(channels, rows, covariance == null, List.copyOf(stages), sink)));
        return List.copyOf(stages);
    }
}
