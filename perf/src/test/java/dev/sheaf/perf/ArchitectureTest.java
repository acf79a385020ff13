package dev.sheaf.perf;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.Serializable;
import java.net.InetAddress;
import org.junit.jupiter.api.Test;

/// The layering of the product. It is checked here because this module sees all the others.
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.sheaf");

  @Test
  void modulesDependOnlyOnThoseBelow() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("perf")
        .definedBy("dev.sheaf.perf..")
        .layer("flight-server")
        .definedBy("dev.sheaf.server..")
        .layer("external-sources")
        .definedBy("dev.sheaf.external..")
        .layer("planner")
        .definedBy("dev.sheaf.planner..")
        .layer("segment-store")
        .definedBy("dev.sheaf.store..")
        .layer("vector-exec")
        .definedBy("dev.sheaf.exec..")
        .whereLayer("perf")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("external-sources")
        .mayOnlyAccessLayers("planner", "vector-exec")
        .whereLayer("planner")
        .mayOnlyAccessLayers("vector-exec")
        .whereLayer("segment-store")
        .mayOnlyAccessLayers("vector-exec")
        .whereLayer("vector-exec")
        .mayNotAccessAnyLayer()
        .check(PRODUCT);
  }

  @Test
  void everyPackageSaysWhatItIsFor() {
    assertThat(PRODUCT.stream().map(JavaClass::getPackage).distinct())
        .filteredOn(each -> each.tryGetPackageInfo().isEmpty())
        .extracting(JavaPackage::getName)
        .as("All but those that are generated")
        .isSubsetOf("dev.sheaf.planner.grammar", "dev.sheaf.perf.kernel.jmh_generated");
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.sheaf.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void queriesKnowNeitherFlightNorRatis() {
    noClasses()
        .that()
        .resideInAPackage("dev.sheaf.server.query..")
        .should()
        .transitivelyDependOnClassesThat()
        .resideInAnyPackage("org.apache.arrow.flight..", "org.apache.ratis..", "io.grpc..")
        .check(PRODUCT);
  }

  @Test
  void thePlannerDoesNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAPackage("dev.sheaf.planner..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                    "java.io..",
                    "java.nio.file..",
                    "java.nio.channels..",
                    "java.net..",
                    "java.sql..")
                .and(not(belongToAnyOf(Serializable.class))))
        .check(PRODUCT);
  }

  @Test
  void theStoreKnowsNoNetwork() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.sheaf.store..", "dev.sheaf.exec..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("java.net..", "org.apache.arrow.flight..", "org.apache.ratis..")
                .and(not(belongToAnyOf(InetAddress.class))))
        .check(PRODUCT);
  }

  /// The functions on IP addresses use the class as a value.
  @Test
  void theStoreLooksUpNoHost() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.sheaf.store..", "dev.sheaf.exec..")
        .should()
        .callMethodWhere(
            target(owner(type(InetAddress.class)))
                .and(not(target(nameMatching("getByAddress|getAddress")))))
        .check(PRODUCT);
  }

  @Test
  void onlyBenchmarksAndTestsUseDuckDb() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.sheaf.perf..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.duckdb..")
        .check(PRODUCT);
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.sheaf.perf..", "dev.sheaf.external.jdbc..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.sql..")
        .check(PRODUCT);
  }
}
