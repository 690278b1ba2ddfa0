package io.meridian.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The package, unpacked under a path with spaces and called through a link from another folder. */
@Timeout(120)
class PackageClusterIT {
    private static final String VERSION = System.getProperty("version");

    private static Shell shell;

    @BeforeAll
    static void install(@TempDir Path folder) throws Exception {
        shell = new Shell(
                folder,
                Map.of(
                        "ARCHIVE",
                                Path.of("target", "meridian-" + VERSION + ".tar.gz")
                                        .toAbsolutePath()
                                        .toString(),
                        "INSTALLED",
                                folder.resolve("my tools/meridian-" + VERSION).toString(),
                        "PATH", folder.resolve("bin") + File.pathSeparator + System.getenv("PATH")));
        shell.run("""
                mkdir 'my tools' bin
                tar -xzf "$ARCHIVE" -C 'my tools'
                ln -s "../my tools/${INSTALLED##*/}/bin/meridian" bin/
                """);
    }

    @Test
    void learnsItsExample() throws Exception {
        assertThat(shell.run("meridian --version")).isEqualTo("meridian " + VERSION + "\n");
        assertThat(shell.run(
                                "meridian fit --config \"$INSTALLED/examples/meridian.yaml\" \"$INSTALLED/examples/samples.jsonl\"")
                        .lines())
                .isNotEmpty()
                .allMatch(line -> line.contains("\"status\":\"learning\""));
        assertThat(shell.run("ls \"$INSTALLED/lib\"")).contains("meridian-job.jar", "meridian-sql.jar");
    }

    @Test
    void runsTheDemoWithItsDashboardWhateverFlinkConfDirNames() throws Exception {
        assertThat(shell.run("FLINK_CONF_DIR=$PWD meridian demo --seconds 10 --dashboard-port 0"))
                .contains("dashboard at http://127.0.0.1:", "direction-1");
    }

    @Test
    void theJarAloneExplainsAnUnreadableFlinkConfDir() throws Exception {
        shell.run("mkdir empty malformed && echo '[' >malformed/config.yaml");
        for (String folder : List.of("absent", "empty", "malformed")) {
            assertThat(shell.run("! FLINK_CONF_DIR=" + folder + " java -jar \"$INSTALLED/lib/meridian.jar\" run"
                            + " --config \"$INSTALLED/examples/meridian.yaml\" --kafka-port 0"))
                    .hasLineCount(1)
                    .contains("FLINK_CONF_DIR", "Unset it");
        }
    }

    @Test
    void completesCommandsAndTasks() throws Exception {
        assertThat(shell.run("""
                set +eu
                source "$INSTALLED/completion/meridian.bash"
                offer() { COMP_WORDS=(meridian "$@") COMP_CWORD=$# COMP_LINE="meridian $*"; _complete_meridian 2>/dev/null; echo "${COMPREPLY[@]}"; }
                offer das
                offer fit --task kme
                """)).isEqualTo("dashboard\nkmeans\n");
    }

    @Test
    void saysWhenJavaIsMissing() throws Exception {
        assertThat(shell.run("! JAVA_HOME=$PWD meridian list")).hasLineCount(1).contains("Java 17 or later is needed");
    }
}
