package io.github.elic4j;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the table of packages in docs/architecture.md. */
class ArchitectureTest {
    private static final String ROOT = "io.github.elic4j";
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    @ParameterizedTest
    @CsvSource({
        "io, ''",
        "model, ''",
        "entropy, ''",
        "image, ''",
        "engine, model",
        "codec, model engine entropy",
        "root, io codec engine image model",
        "files, io root engine image model",
        "imageio, root image",
        "rate, root codec engine entropy files image model",
        "report, io root files image rate",
        "train, io root entropy files image model rate report",
        "spark, io root files model",
        "cli, io root files rate report train"
    })
    void aPackageUsesOnlyThoseBelowIt(String name, String allowed) {
        noClasses()
                .that()
                .resideInAnyPackage(packages(name))
                .should()
                .dependOnClassesThat(resideInAnyPackage(ROOT + "..")
                        .and(DescribedPredicate.not(resideInAnyPackage(packages(name + " " + allowed))))
                        .and(DescribedPredicate.not(belongToAnyOf(ElicException.class))))
                .check(MAIN);
    }

    @ParameterizedTest
    @CsvSource({
        "org.nd4j, train",
        "org.apache.spark, spark",
        "org.junit, rate.junit",
        "picocli, cli spark",
        "jdk.incubator, engine"
    })
    void anOptionalLibraryStaysInItsPackage(String library, String home) {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(home))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library + "..")
                .check(MAIN);
    }

    @Test
    void theCodecCallsNoFunctionWhoseBitsMayVary() {
        Set<String> inexact =
                Set.of("exp", "expm1", "log", "log1p", "log10", "pow", "cbrt", "sin", "cos", "tan", "tanh", "hypot");
        assertThat(MAIN.that(resideInAnyPackage(packages("root model engine entropy codec"))))
                .flatExtracting(type -> type.getMethodCallsFromSelf())
                .filteredOn(call -> call.getTargetOwner().isEquivalentTo(Math.class))
                .isNotEmpty()
                .filteredOn(call -> inexact.contains(call.getName()))
                .extracting(JavaMethodCall::getDescription)
                .isEmpty();
    }

    private static String[] packages(String names) {
        return Arrays.stream(names.trim().split(" "))
                .map(name -> name.equals("root") ? ROOT : ROOT + "." + name + "..")
                .toArray(String[]::new);
    }
}
