package io.millrace;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.logging.LogManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModuleBoundariesTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/io/millrace/v1/"))
            .importPackages("io.millrace");

    @ParameterizedTest(name = "{0} never sees {1}")
    @CsvSource({
        "agent, collector",
        "agent, installer",
        "collector, agent",
        "collector, installer",
        "proto, agent",
        "proto, collector",
        "proto, installer"
    })
    void aModuleNeverSees(String module, String other) {
        noClasses()
                .that()
                .resideInAPackage("io.millrace." + module + "..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.millrace." + other + "..")
                .check(PRODUCT);
    }

    @ParameterizedTest
    @CsvSource({"org.postgresql, postgres*", "org.sqlite, sqlite", "org.duckdb, duckdb"})
    void aDriverIsUsedOnlyInThePackagesOfItsDatabase(String driver, String own) {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "io.millrace.agent.source." + own + "..", "io.millrace.collector.warehouse." + own + "..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(driver + "..")
                .check(PRODUCT);
    }

    @Test
    void namesSayWhatAThingIsFor() {
        noClasses()
                .that()
                .areNotAssignableTo(LogManager.class)
                .should()
                .resideInAnyPackage("..util..", "..utils..", "..impl..")
                .orShould()
                .haveNameMatching(".*(Utils?|Impl|Manager)")
                .check(PRODUCT);
    }
}
