package dev.trueup;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The package rules of docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.trueup");

    private static final Map<String, String> MAY_USE = Map.ofEntries(
            Map.entry("release", ""),
            Map.entry("spec", "release"),
            Map.entry("facts", ""),
            Map.entry("kubeadm", "spec release"),
            Map.entry("input", "spec release"),
            Map.entry("remote", "spec"),
            Map.entry("kube", "spec facts remote"),
            Map.entry("artifacts", "spec release"),
            Map.entry("engine", "spec facts remote"),
            Map.entry("parts", "release spec facts kubeadm remote kube artifacts engine"),
            Map.entry("workflow", "release spec facts kubeadm remote kube artifacts engine parts"),
            Map.entry("lab", "spec release artifacts"),
            Map.entry("cli", "release spec facts kubeadm input remote kube artifacts engine parts workflow lab"));

    static Set<String> packages() {
        return PRODUCT.stream()
                .map(type -> type.getPackageName().split("\\.", -1)[2])
                .collect(Collectors.toCollection(TreeSet::new));
    }

    @ParameterizedTest
    @MethodSource("packages")
    void aPackageUsesOnlyWhatItMay(String name) {
        assertThat(MAY_USE).containsKey(name);
        List<String> allowed = List.of((name + " " + MAY_USE.get(name)).split(" ", -1));
        String[] others = packages().stream()
                .filter(other -> !allowed.contains(other))
                .map(other -> "dev.trueup." + other + "..")
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage("dev.trueup." + name + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(others)
                .check(PRODUCT);
    }

    @Test
    void partsDoNotKnowEachOther() {
        Set<String> parts = PRODUCT.getPackage("dev.trueup.parts").getSubpackages().stream()
                .map(part -> part.getName() + "..")
                .collect(Collectors.toSet());
        assertThat(parts).hasSizeGreaterThan(1);
        for (String part : parts) {
            noClasses()
                    .that()
                    .resideInAPackage(part)
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(
                            parts.stream().filter(other -> !other.equals(part)).toArray(String[]::new))
                    .check(PRODUCT);
        }
        noClasses()
                .that()
                .resideInAPackage("dev.trueup.parts")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.trueup.parts.*")
                .check(PRODUCT);
    }

    @Test
    void onlyTheCommandLinePrints() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.trueup.cli..")
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .check(PRODUCT);
    }

    @Test
    void valuesAndPlansNeedNoFilesProcessesOrNetwork() {
        noClasses()
                .that()
                .resideInAnyPackage(Stream.of("release", "spec", "facts", "kubeadm", "parts")
                        .map(name -> "dev.trueup." + name + "..")
                        .toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Files.class, ProcessBuilder.class, Socket.class, InetAddress.class)
                .orShould()
                .dependOnClassesThat()
                .resideInAPackage("java.net.http..")
                .check(PRODUCT);
    }

    @Test
    void theEngineNamesNoKubernetesComponent() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/main/java/dev/trueup/engine"))) {
            for (Path file : files.toList()) {
                assertThat(Files.readString(file))
                        .as(file.toString())
                        .doesNotContainPattern("(?i)etcd|kubelet|containerd|kube-proxy|coredns");
            }
        }
    }
}
