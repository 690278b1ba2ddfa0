package io.meridian.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.syntax.GivenSlicesConjunction;
import io.meridian.geometry.Catalog;
import io.meridian.geometry.Plugin;
import io.meridian.geometry.annotation.PublicApi;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The arrows between the modules, cli → job → connectors, geometry, and between the packages of each. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.meridian");

    @Test
    void geometryKnowsNoOtherModuleAndNoStreaming() {
        forbid("io.meridian.geometry..", "io.meridian.connectors..", "io.meridian.job..", "io.meridian.cli..");
        forbid("io.meridian.geometry..", "org.apache.flink..", "org.apache.kafka..");
    }

    @Test
    void geometryTouchesNeitherFilesNorTheNetwork() {
        forbid("io.meridian.geometry..", "java.net..", "java.nio.file..", "java.nio.channels..");
        noClasses()
                .that()
                .resideInAPackage("io.meridian.geometry..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.io\\.(File.*|RandomAccessFile|PrintStream|Console)")
                .check(CLASSES);
    }

    @Test
    void connectorsHoldNoMathematics() {
        forbid("io.meridian.connectors..", "io.meridian.geometry..", "org.ejml..", "io.meridian.job..", "..cli..");
    }

    @Test
    void theJobHoldsNeitherMathematicsNorTheBroker() {
        forbid("io.meridian.job..", "io.meridian.cli..", "org.ejml..", "io.meridian.geometry.linalg..", "kafka..");
    }

    @Test
    void theJobsEngineNeedsNoFlink() {
        forbid("io.meridian.job.engine..", "org.apache.flink..", "io.meridian.job.flink..");
    }

    @ParameterizedTest
    @ValueSource(strings = {"io.meridian.job.flink..", "io.meridian.job.engine.."})
    void theJobsOperatorAndItsEngineNeedNeitherKafkaNorJson(String part) {
        forbid(part, "..kafka..");
        forbid(part, "..jackson..", "com.fasterxml..", "io.meridian.connectors.codec..", "io.meridian.job.app..");
    }

    /** The job module passes on none of these libraries but Jackson's parser, for the builder to read start-from. */
    @Test
    void theDataStreamApiRunsWithoutKafkaJsonAndYaml() {
        noClasses()
                .that()
                .resideInAPackage("io.meridian.job.datastream..")
                .should()
                .transitivelyDependOnClassesThat()
                .resideInAnyPackage("..kafka..", "com.fasterxml.jackson.databind..", "org.yaml..", "de.siegmar..")
                .check(CLASSES);
        noClasses()
                .that()
                .resideInAPackage("io.meridian.job.datastream..")
                .and()
                .doNotHaveSimpleName("Learning")
                .should()
                .transitivelyDependOnClassesThat()
                .resideInAPackage("com.fasterxml..")
                .check(CLASSES);
    }

    @Test
    void theFlinkExampleUsesOnlyPublicApi() {
        noClasses()
                .that()
                .resideInAPackage("io.meridian.example.flink..")
                .should()
                .dependOnClassesThat(resideInAPackage("io.meridian..")
                        .and(not(resideInAPackage("io.meridian.example..")))
                        .and(not(annotatedWith(PublicApi.class))))
                .check(CLASSES);
    }

    /** Their jar holds no Kafka, and a cluster hides its planner from user code. */
    @Test
    void theSqlFunctionsNeedNeitherKafkaNorThePlanner() {
        forbid("io.meridian.sql..", "..kafka..", "..jackson..", "io.meridian.cli..", "io.meridian.job.app..");
        forbid(
                "io.meridian.sql..",
                "org.apache.flink.table.planner..",
                "org.apache.flink.table.runtime..",
                "org.ejml..");
    }

    @ParameterizedTest
    @ValueSource(strings = {"geometry", "connectors", "job", "cli"})
    void onlyTheSqlFunctionsNeedTheTableApi(String module) {
        forbid("io.meridian." + module + "..", "io.meridian.sql..", "org.apache.flink.table..");
    }

    @Test
    void theConfigurationThatFitReadsNeedsNeitherFlinkNorKafka() {
        forbid("io.meridian.job..config..", "org.apache.flink..", "org.apache.kafka..");
    }

    @ParameterizedTest
    @ValueSource(strings = {"connectors", "job", "sql", "cli", "benchmarks", "example"})
    void packagesFormNoCycle(String module) {
        packagesOf(module).should().beFreeOfCycles().check(CLASSES);
    }

    /** The catalog loads what is built in, and a plug-in returns entries: these two alone may point upwards. */
    @Test
    void geometrysPackagesFormNoCycle() {
        packagesOf("geometry")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(belongToAnyOf(Catalog.class, Plugin.class), alwaysTrue())
                .check(CLASSES);
    }

    @Test
    void eachLayerOfGeometryUsesNoneAboveIt() {
        List<List<String>> upwards = List.of(
                List.of("option", "state"),
                List.of("linalg"),
                List.of("manifold"),
                List.of("method", "space"),
                List.of("task"),
                List.of("prepare", "monitor"),
                List.of("model", "compare"));
        for (int layer = 0; layer < upwards.size() - 1; layer++) {
            String[] above = upwards.stream()
                    .skip(layer + 1)
                    .flatMap(List::stream)
                    .map(ArchitectureTest::inGeometry)
                    .toArray(String[]::new);
            upwards.get(layer).forEach(name -> forbid(inGeometry(name), above));
        }
    }

    private static String inGeometry(String name) {
        return "io.meridian.geometry." + name + "..";
    }

    /** One slice for each package, at any depth, the module's root package included. */
    private static GivenSlicesConjunction packagesOf(String module) {
        return slices().matching("io.(**)")
                .that(describe(
                        "are in " + module,
                        slice -> (slice.getNamePart(1) + ".").startsWith("meridian." + module + ".")));
    }

    private static void forbid(String from, String... to) {
        noClasses()
                .that()
                .resideInAPackage(from)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(to)
                .check(CLASSES);
    }
}
