package io.meridian.benchmarks.step;

import io.meridian.geometry.Catalog;
import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import io.meridian.geometry.space.Scatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A model to time, named by its options, with a pool of samples for it. */
public record Workload(Map<String, String> options) {
    private static final Catalog CATALOG = Catalog.load();
    private static final String SEPARATOR = "; ";

    /** Sizes beyond the catalog's examples, which are small. */
    private static final List<String> LARGE = List.of(
            "task=mean; manifold=sphere; dim=128",
            "task=mean; manifold=spd; dim=32",
            "task=mean; manifold=spd; dim=64",
            "task=pca; dim=12; rank=2",
            "task=pca; dim=64; rank=8",
            "task=pca; dim=250; rank=10",
            "task=health; dim=8",
            "task=health; dim=52",
            "task=robust-pca; dim=12; rank=2",
            "task=robust-pca; dim=64; rank=8",
            "task=regression; dim=16",
            "task=regression; dim=64");

    /** Models to time under every method. */
    private static final List<String> EACH_METHOD = List.of(
            "task=mean; manifold=sphere; dim=16; step=poly:1,1,10",
            "task=mean; manifold=spd; dim=8; step=poly:1,1,10",
            "task=mean; manifold=hyperbolic; dim=10; step=poly:1,1,10",
            "task=mean; manifold=grassmann; dim=19; rank=5; step=poly:1,1,10",
            "task=median; manifold=so3; as=xyzw",
            "task=pca; dim=64; rank=8; step=poly:0.01,1,10",
            "task=oracle; manifold=sphere; dim=16",
            "task=regression; dim=16; step=poly:0.1,0.7,10",
            "task=psd-regression; dim=16; rank=3",
            "task=bilinear-game; manifold=sphere; dim=8; step=poly:0.1,0.7,10",
            "task=limit-cycle",
            "task=policy; dim=10");

    /** Each stage from a raw row to a decision, after the model that it adds to. The cost is that of one row. */
    private static final List<String> STAGES = List.of(
            "stage=none; task=mean; manifold=euclidean; dim=8",
            "stage=incidents; task=mean; manifold=euclidean; dim=8; incidents=true",
            "stage=standardize; task=mean; manifold=euclidean; dim=8; standardize=100",
            "stage=band; task=mean; manifold=euclidean; dim=8; band=8-30; rate=256",
            "stage=notch; task=mean; manifold=euclidean; dim=8; notch=50; rate=256",
            "stage=window; task=mean; manifold=spd; dim=8; window=256",
            "stage=window; task=mean; manifold=spd; dim=8; window=64; hop=1",
            "stage=window; task=mean; manifold=spd; dim=8; window=4096; hop=1",
            "stage=epoch; task=mean; manifold=spd; dim=8; epoch=0:256",
            "stage=erp; task=classify; manifold=spd; dim=8; epoch=0:256; covariance=erp",
            "stage=none; task=mean; manifold=spd; dim=8",
            "stage=recenter; task=mean; manifold=spd; dim=8; recenter=true",
            "stage=incidents; task=mean; manifold=spd; dim=8; incidents=true",
            "stage=scores; task=mean; manifold=spd; dim=8; scores=true",
            "stage=features; task=mean; manifold=spd; dim=8; features=true",
            "stage=classify; task=classify; manifold=spd; dim=8; scores=true",
            "stage=kmeans; task=kmeans; manifold=spd; dim=8; clusters=3",
            "stage=none; task=pca; dim=64; rank=8",
            "stage=scores; task=pca; dim=64; rank=8; scores=true",
            "stage=gaps; task=pca; dim=64; rank=8");

    /** The models of the files of these names in {@code examples/recipes}. */
    private static final List<String> RECIPES = List.of(
            "recipe=machine-health; task=health; dim=5",
            "recipe=eeg; task=classify; manifold=spd; dim=3; rate=128; band=12-14,16-18,20-22; epoch=64:256; scores=true",
            "recipe=orientation; task=mean; manifold=so3; as=xyzw; half-life=20; scores=true; alarm-rate=0.001",
            "recipe=drifting-subspace; task=pca; dim=8; rank=2; half-life=100; scores=true");

    /** Parts of a name that are no options of the model. */
    private static final Set<String> TAGS = Set.of("stage", "recipe");

    private static final int LABELS = 3;
    private static final int ROWS_PER_MARKER = 256;
    private static final double MISSING = 0.1;

    public static Workload parse(String name) {
        Map<String, String> options = new LinkedHashMap<>();
        for (String option : name.split(SEPARATOR, -1)) {
            options.put(option.substring(0, option.indexOf('=')), option.substring(option.indexOf('=') + 1));
        }
        return new Workload(options);
    }

    /** The mean on every example of the catalog, the median on one for each manifold, and the lists above. */
    public static List<String> names() {
        Stream<String> means = CATALOG.examples().stream().map(example -> name("mean", example));
        Stream<String> medians = CATALOG.manifolds().stream()
                .map(entry -> name(
                        "median",
                        entry.examples().get(Math.min(1, entry.examples().size() - 1))));
        Stream<String> methods = EACH_METHOD.stream()
                .flatMap(model ->
                        CATALOG.methods().stream().map(method -> model + SEPARATOR + "method=" + method.name()))
                .filter(name -> !name.matches("task=oracle.*proximal"));
        return Stream.of(means, LARGE.stream(), medians, methods, STAGES.stream(), RECIPES.stream())
                .flatMap(names -> names)
                .toList();
    }

    private static String name(String task, Map<String, String> example) {
        Map<String, String> rest = new TreeMap<>(example);
        StringBuilder name = new StringBuilder("task=" + task + SEPARATOR + "manifold=" + rest.remove("manifold"));
        rest.forEach((option, value) ->
                name.append(SEPARATOR).append(option).append('=').append(value));
        return name.toString();
    }

    public Model newModel() {
        return CATALOG.learner(definition()).newModel();
    }

    public Map<String, String> definition() {
        Map<String, String> model = new LinkedHashMap<>(options);
        model.keySet().removeAll(TAGS);
        return model;
    }

    boolean tagged() {
        return TAGS.stream().anyMatch(options::containsKey);
    }

    boolean windowed() {
        return options.containsKey("window") || options.containsKey("epoch");
    }

    String option(String name) {
        return options.getOrDefault(name, "");
    }

    public List<Object> points(int count) {
        Random random = new Random(1);
        int dim = Integer.parseInt(options.getOrDefault("dim", "3"));
        boolean gaps = option("stage").equals("gaps");
        Supplier<double[]> row = () -> IntStream.rangeClosed(1, dim)
                .mapToDouble(
                        i -> gaps && random.nextDouble() < MISSING ? Double.NaN : random.nextGaussian() / Math.sqrt(i))
                .toArray();
        Supplier<?> next = switch (option("task")) {
            case "mean", "median", "classify", "kmeans" ->
                windowed() ? row : new Scatter(CATALOG.space(options), random, 0.4)::next;
            case "bilinear-game" -> () -> Stream.generate(row).limit(dim).toArray(double[][]::new);
            case "policy" -> () -> new double[] {random.nextInt(dim), random.nextGaussian(), 1.0 / dim};
            default -> row;
        };
        return Stream.<Object>generate(next).limit(count).toList();
    }

    /** With a target, which only the regressions read, and a label or marker where one is needed. */
    public Sample sample(Object point, int index) {
        Sample sample = Sample.of(point);
        sample.target(sample.get(0) * sample.get(0));
        int every =
                options.containsKey("epoch") ? ROWS_PER_MARKER : option("task").equals("classify") ? 1 : 0;
        if (every > 0 && index % every == 0) {
            sample.label("class-" + index / every % LABELS);
        }
        return sample;
    }
}
