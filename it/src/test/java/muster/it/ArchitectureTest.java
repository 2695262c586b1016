package muster.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.File;
import java.net.Socket;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses MUSTER = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("muster");

    @Test
    void dependenciesPointTowardTheProtocol() {
        var modules = layeredArchitecture().consideringOnlyDependenciesInLayers();
        for (String module :
                List.of("protocol", "hcl", "scheduler", "persistence", "actors", "http", "client", "cli")) {
            modules = modules.layer(module).definedBy("muster." + module + "..");
        }

        modules.whereLayer("protocol")
                .mayNotAccessAnyLayer()
                .whereLayer("hcl")
                .mayOnlyAccessLayers("protocol")
                .whereLayer("scheduler")
                .mayOnlyAccessLayers("protocol")
                .whereLayer("persistence")
                .mayOnlyAccessLayers("protocol")
                .whereLayer("client")
                .mayOnlyAccessLayers("protocol")
                .whereLayer("actors")
                .mayOnlyAccessLayers("protocol", "scheduler", "persistence")
                .whereLayer("http")
                .mayOnlyAccessLayers("protocol", "hcl")
                .check(MUSTER);
    }

    @Test
    void theProtocolAndTheSchedulerUseNoActorsFilesOrSockets() {
        noClasses()
                .that()
                .resideInAnyPackage("muster.protocol..", "muster.scheduler..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.pekko..", "com.datastax..", "java.nio.file..", "java.nio.channels..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Socket.class, File.class)
                .check(MUSTER);
    }

    @Test
    void theProtocolAndTheSchedulerAreToldTheTime() {
        noClasses()
                .that()
                .resideInAnyPackage("muster.protocol..", "muster.scheduler..")
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .check(MUSTER);
    }

    @Test
    void onlyPersistenceTalksToCassandra() {
        noClasses()
                .that()
                .resideOutsideOfPackage("muster.persistence..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.datastax..")
                .check(MUSTER);
    }
}
