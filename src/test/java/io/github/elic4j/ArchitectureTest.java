package io.github.elic4j;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.github.elic4j.testing.Pictures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the table of packages in docs/architecture.md. */
class ArchitectureTest {
    private static final String ROOT = "io.github.elic4j";
    private static final String INTERNAL = ROOT + ".internal.";
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    /** What users see. Fronts call inwards, and internal code may use the API's types, so these are outside the table. */
    private static final List<String> API =
            List.of("", ".files", ".imageio", ".rate", ".rate.junit", ".spark", ".train");

    private static final int MOST_FILES = 20;

    /** Each row of the table of internal packages: a name, and the others that it may use. */
    static Stream<Arguments> table() throws IOException {
        return Pattern.compile("(?m)^\\| `([a-z.]+)` \\|[^|]+\\|([a-z., ]*)\\|$")
                .matcher(Files.readString(Path.of("docs/architecture.md")))
                .results()
                .map(row ->
                        Arguments.of(row.group(1), List.of(row.group(2).trim().split(", "))));
    }

    @ParameterizedTest
    @MethodSource("table")
    void aPackageUsesOnlyWhatTheTableAllows(String name, List<String> allowed) {
        assertThat(MAIN.that(resideInAPackage(INTERNAL + name)))
                .isNotEmpty()
                .flatExtracting(JavaClass::getDirectDependenciesFromSelf)
                .extracting(dependency ->
                        dependency.getTargetClass().getBaseComponentType().getPackageName())
                .filteredOn(used -> used.startsWith(INTERNAL) && !used.equals(INTERNAL + name))
                .extracting(used -> used.substring(INTERNAL.length()))
                .isSubsetOf(allowed);
    }

    @Test
    void theTableHasEveryInternalPackageAndNoCycle() throws IOException {
        List<String> above = new ArrayList<>(List.of(""));
        for (Arguments row : table().toList()) {
            assertThat((List<?>) row.get()[1]).allMatch(above::contains);
            above.add((String) row.get()[0]);
        }
        assertThat(MAIN)
                .extracting(JavaClass::getPackageName)
                .filteredOn(name -> name.startsWith(INTERNAL))
                .allMatch(name -> above.contains(name.substring(INTERNAL.length())));
    }

    @Test
    void noExportedSignatureNamesAnInternalType() {
        List<JavaClass> exported = MAIN.stream()
                .filter(type -> API.contains(type.getPackageName().substring(ROOT.length())) && isVisible(type))
                .toList();
        assertThat(exported).hasSizeGreaterThan(30);
        for (JavaClass type : exported) {
            Class<?> loaded = type.reflect();
            List<String> signatures = new ArrayList<>();
            signatures.add(loaded.getGenericSuperclass() + Arrays.toString(loaded.getGenericInterfaces()));
            Arrays.stream(loaded.getMethods()).forEach(method -> signatures.add(method.toGenericString()));
            Arrays.stream(loaded.getConstructors())
                    .forEach(constructor -> signatures.add(constructor.toGenericString()));
            Arrays.stream(loaded.getFields()).forEach(field -> signatures.add(field.toGenericString()));
            assertThat(signatures).as(type.getName()).noneMatch(signature -> signature.contains(INTERNAL));
        }
    }

    private static boolean isVisible(JavaClass type) {
        return type.getModifiers().contains(JavaModifier.PUBLIC)
                && type.getEnclosingClass().map(ArchitectureTest::isVisible).orElse(true);
    }

    @Test
    void theModuleExportsOnlyTheApi() throws IOException {
        assertThat(Pattern.compile("exports " + ROOT + "([\\w.]*)")
                        .matcher(Files.readString(Path.of("src/main/module/module-info.java")))
                        .results()
                        .map(export -> export.group(1)))
                .isNotEmpty()
                .isSubsetOf(API);
    }

    @Test
    void everyPackageIsSmallAndSaysWhereToStart() throws IOException {
        for (String name :
                MAIN.stream().map(JavaClass::getPackageName).distinct().toList()) {
            Path folder = Path.of("src/main/java", name.split("\\."));
            assertThat(Pictures.filesIn(folder))
                    .filteredOn(Files::isRegularFile)
                    .as(name)
                    .hasSizeLessThanOrEqualTo(MOST_FILES + 1);
            assertThat(Files.readString(folder.resolve("package-info.java")).replaceAll("\\s*\\n \\*", ""))
                    .as(name)
                    .containsIgnoringCase("start at");
        }
    }

    @Test
    void onlyTheBudgetAsksForTheHeapsSize() {
        assertThat(MAIN)
                .flatExtracting(JavaClass::getMethodCallsFromSelf)
                .filteredOn(call -> call.getName().equals("maxMemory"))
                .extracting(call -> call.getOriginOwner().getSimpleName())
                .containsExactly("MemoryBudget");
    }

    @ParameterizedTest
    @CsvSource({
        "org.nd4j, internal.training",
        "org.apache.spark, spark",
        "org.junit, rate.junit",
        "picocli, cli spark",
        "jdk.incubator, internal.engine.kernel"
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
        assertThat(
                        MAIN.that(
                                resideInAnyPackage(
                                        packages(
                                                "root internal.model internal.engine internal.entropy internal.latent internal.lossless internal.correction internal.picture internal.metrics"))))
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
