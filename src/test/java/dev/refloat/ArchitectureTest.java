package dev.refloat;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.refloat.kube.Request;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** One way through: observe, plan, act, report. */
class ArchitectureTest {
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.refloat");

  /** The planner and what builds on it. Each may use only those before it. */
  private static final List<String> PLANNER =
      List.of(
          "plan.step",
          "plan.input",
          "plan.admission",
          "plan.rollout.stage",
          "plan.rollout",
          "plan.storage.migration",
          "plan.storage",
          "plan.disruption.candidate",
          "plan.disruption.rule",
          "plan.disruption",
          "plan.recreate",
          "plan.apply",
          "plan.status",
          "plan",
          "preview");

  private static final Map<String, String> MAY_USE =
      Map.ofEntries(
          Map.entry("json", "json"),
          Map.entry("api", "json"),
          Map.entry("render", "json api"),
          Map.entry("kube", "json api kube.config"),
          Map.entry("kube.config", "json"),
          Map.entry("manifest", "json api"),
          Map.entry(
              "inspect",
              "json api render kube observe observe.snapshot plan plan.step plan.input preview act"
                  + " move"),
          Map.entry("move", "json api render manifest observe.snapshot"),
          Map.entry("move.live", "json api render kube observe.snapshot move"),
          Map.entry("observe.snapshot", "json api render"),
          Map.entry("observe", "json api render kube observe.snapshot"),
          Map.entry("act", "json api render kube observe.snapshot plan.step"),
          Map.entry("report", "json api render kube observe.snapshot plan.step"),
          Map.entry(
              "operator",
              "json api kube observe observe.snapshot plan plan.step plan.input plan.rollout"
                  + " plan.status act report"),
          Map.entry(
              "cli",
              "json api render kube observe observe.snapshot plan plan.step plan.input preview act"
                  + " inspect manifest move move.live report operator kube.config"));

  private static final String[] PURE = {
    "..refloat.json",
    "..refloat.render",
    "..observe.snapshot",
    "..refloat.plan..",
    "..refloat.preview",
    "..refloat.move"
  };

  @Test
  void packagesUseOnlyWhatTheyMay() {
    Map<String, String> mayUse = new HashMap<>(MAY_USE);
    String below = "json api render observe.snapshot";
    for (String layer : PLANNER) {
      mayUse.put(layer, below);
      below += " " + layer;
    }
    var architecture =
        layeredArchitecture()
            .consideringOnlyDependenciesInLayers()
            .ensureAllClassesAreContainedInArchitecture();
    for (String layer : mayUse.keySet()) {
      architecture = architecture.layer(layer).definedBy("dev.refloat." + layer);
    }
    for (Map.Entry<String, String> layer : mayUse.entrySet()) {
      architecture =
          architecture.whereLayer(layer.getKey()).mayOnlyAccessLayers(layer.getValue().split(" "));
    }
    architecture.check(SOURCE);
  }

  @Test
  void thePlannersFilesFormNoCycle() {
    SliceAssignment byFile =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            return PLANNER.contains(type.getPackageName().replace("dev.refloat.", ""))
                ? SliceIdentifier.of(type.getName().replaceFirst("\\$.*", ""))
                : SliceIdentifier.ignore();
          }

          @Override
          public String getDescription() {
            return "the planner's files";
          }
        };
    slices().assignedFrom(byFile).should().beFreeOfCycles().check(SOURCE);
  }

  @Test
  void thePlannerSeesTypedValuesOnly() {
    DescribedPredicate<JavaClass> json =
        JavaClass.Predicates.resideInAnyPackage("com.fasterxml..", "dev.refloat.json");
    noClasses()
        .that()
        .resideInAnyPackage("..refloat.plan..", "..refloat.preview")
        .should()
        .dependOnClassesThat(json)
        .orShould()
        .callCodeUnitWhere(
            DescribedPredicate.describe(
                "takes or gives JSON",
                call ->
                    json.test(call.getTarget().getRawReturnType())
                        || call.getTarget().getRawParameterTypes().stream().anyMatch(json)))
        .check(SOURCE);
  }

  @Test
  void onlyTheOperatorUsesTheSdk() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.refloat.operator")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.javaoperatorsdk..")
        .check(SOURCE);
  }

  @Test
  void pureCodeHasNoClientClockOrLog() {
    noClasses()
        .that()
        .resideInAnyPackage(PURE)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.fabric8.kubernetes.client..", "org.slf4j..", "java.net..", "java.nio.file..")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(SOURCE);
  }

  @Test
  void onlyActAndReportWrite() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "dev.refloat.act", "dev.refloat.report", "dev.refloat.kube", "dev.refloat.move.live")
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "builds a write",
                call ->
                    call.getTargetOwner().isEquivalentTo(Request.class)
                        && call.getName().matches("create|apply|update|delete|evict|.*Patch")))
        .check(SOURCE);
  }

  @Test
  void theOperatorNeverSleeps() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.refloat.cli")
        .should()
        .callMethod(Thread.class, "sleep", long.class)
        .check(SOURCE);
  }
}
