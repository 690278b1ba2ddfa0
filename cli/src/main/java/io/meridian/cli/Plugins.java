package io.meridian.cli;

import io.meridian.geometry.Catalog;
import io.meridian.geometry.Plugin;
import io.meridian.geometry.option.BadOption;
import java.io.File;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.stream.Stream;

/**
 * The user's jars. They get a class loader of their own, as they do on a cluster, because {@code java -cp} would drop
 * the flags in the manifest.
 */
final class Plugins {
    private static final String VARIABLE = "MERIDIAN_PLUGINS";
    private static final String SERVICES = "META-INF/services/" + Plugin.class.getName();

    private Plugins() {}

    /** The entries of the variable, which is written as a class path. */
    private static List<URL> classPath() {
        return Stream.of(System.getenv().getOrDefault(VARIABLE, "").split(File.pathSeparator))
                .filter(entry -> !entry.isEmpty())
                .map(entry -> locate(Path.of(entry)))
                .toList();
    }

    /** Shows the plug-ins to the catalog, on this thread and on those that it starts. */
    static void load() {
        List<URL> jars = classPath();
        if (jars.isEmpty()) {
            return;
        }
        URLClassLoader loader = new URLClassLoader(jars.toArray(URL[]::new), Plugins.class.getClassLoader());
        if (loader.findResource(SERVICES) == null) {
            throw refusal("no jar has " + SERVICES + "; list the jars themselves, and name your class in that file");
        }
        Thread.currentThread().setContextClassLoader(loader);
        try {
            Catalog.load();
        } catch (BadOption e) {
            throw refusal(String.valueOf(e.getMessage()));
        } catch (ServiceConfigurationError | LinkageError e) {
            throw refusal(e + (e.getCause() == null ? "" : ", from " + e.getCause())
                    + "; build the plug-in for this Meridian and this Java, and list the jars that it needs too");
        }
    }

    private static URL locate(Path jar) {
        if (!Files.isReadable(jar)) {
            throw refusal("cannot read " + jar + "; check the path, and separate jars with " + File.pathSeparator);
        }
        try {
            return jar.toUri().toURL();
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Failure refusal(String message) {
        return Failure.usage(VARIABLE + ": " + message);
    }
}
