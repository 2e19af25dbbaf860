package dev.refloat;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.refloat.api.Reason;
import dev.refloat.api.RolloutStatus;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Warning;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.core.Act;
import dev.refloat.core.Objection;
import dev.refloat.core.Outcome;
import dev.refloat.core.Pace;
import dev.refloat.core.status.Reports;
import dev.refloat.gate.Block;
import dev.refloat.gate.Rule;
import dev.refloat.gate.Rules;
import dev.refloat.kube.Api;
import dev.refloat.kube.Request;
import dev.refloat.operator.Features;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The source keeps the shape that docs/architecture.md describes. */
class ArchitectureTest {
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.refloat");

  /** Each may use only those before it. */
  private static final List<String> LAYERS =
      List.of(
          "json", "api", "kube", "workload", "task", "core", "gate", "feature", "operator", "cli");

  /** The same within the core. */
  private static final List<String> CORE =
      List.of(
          "core",
          "core.read",
          "core.rollout",
          "core.admission",
          "core.stage",
          "core.status",
          "core.drive",
          "core.apply");

  private static final String[] DECIDING = {
    "dev.refloat.core..", "dev.refloat.gate..", "dev.refloat.feature.."
  };

  @Test
  void eachLayerUsesOnlyThoseBelowIt() {
    assertThat(SOURCE)
        .allSatisfy(type -> assertThat(LAYERS).contains(type.getPackageName().split("\\.", -1)[2]));
    assertOrder(LAYERS.stream().map(layer -> layer + "..").toList());
    assertOrder(CORE);
  }

  @Test
  void noFeatureUsesAnother() {
    slices().matching("dev.refloat.feature.(*)..").should().notDependOnEachOther().check(SOURCE);
  }

  @Test
  void onlyTheListOfFeaturesNamesOne() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.refloat.feature..")
        .and()
        .doNotBelongToAnyOf(Features.class)
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.refloat.feature..")
        .check(SOURCE);
  }

  /** To make another outcome of one, code would have to take it, and return one. */
  @Test
  void noMethodTurnsAnOutcomeIntoAnother() {
    assertThat(
            SOURCE.stream()
                .flatMap(type -> type.getCodeUnits().stream())
                .filter(
                    method ->
                        isOutcome(method.getRawReturnType())
                            && (isOutcome(method.getOwner())
                                || method.getRawParameterTypes().stream()
                                    .anyMatch(ArchitectureTest::isOutcome)))
                .map(JavaCodeUnit::getFullName))
        .isEmpty();
  }

  /** A reason is a word for users. Only code that renders words may look at one. */
  @Test
  void noDecisionReadsAReason() {
    noClasses()
        .that()
        .resideInAnyPackage(DECIDING)
        .and()
        .doNotImplement(Reports.class)
        // It only passes the reason of a refusal on.
        .and()
        .doNotBelongToAnyOf(Objection.class)
        .should()
        .callMethod(StatusMessage.class, "reason")
        .orShould()
        .callMethod(WorkloadStatus.Condition.class, "reason")
        .orShould()
        .callMethod(Warning.class, "reason")
        .orShould()
        .callMethod(Reason.class, "topic")
        .check(SOURCE);
  }

  @Test
  void noDecisionReadsARulesName() {
    noClasses()
        .that()
        .resideInAnyPackage(DECIDING)
        .should()
        .callMethod(RolloutStatus.Blocker.class, "rule")
        .check(SOURCE);
    noClasses()
        .that()
        .doNotBelongToAnyOf(Block.class, Rules.class)
        .should()
        .callMethod(Rule.class, "name")
        .check(SOURCE);
  }

  @Test
  void onlyTheSchedulingOfPassesReadsARequeueTime() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.refloat.operator.schedule")
        .should()
        .callMethod(Pace.class, "delay")
        .orShould()
        .callMethod(Act.class, "nextPass")
        .check(SOURCE);
  }

  @Test
  void aDecisionHasNoClientClockOrLog() {
    noClasses()
        .that()
        .resideInAnyPackage(DECIDING)
        .or()
        .resideInAnyPackage(
            "dev.refloat.json",
            "dev.refloat.workload..",
            "dev.refloat.task",
            "dev.refloat.cli.preview",
            "dev.refloat.cli.adoption")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.fabric8.kubernetes.client..", "org.slf4j..", "java.net..", "java.nio.file..")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(SOURCE);
  }

  @Test
  void theCoreAndTheGateSendRequestsOnlyToRead() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.refloat.core..", "dev.refloat.gate..")
        .and()
        .resideOutsideOfPackage("dev.refloat.core.read")
        .should()
        .dependOnClassesThat()
        .areAssignableTo(Api.class)
        .check(SOURCE);
  }

  @Test
  void onlyTheOperatorUsesTheSdk() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.refloat.operator..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.javaoperatorsdk..")
        .check(SOURCE);
  }

  @Test
  void onlyTheExecutorTheReporterAndTheCommandsWrite() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "dev.refloat.operator.execute",
            "dev.refloat.operator.report",
            "dev.refloat.kube",
            "dev.refloat.cli.adoption.live",
            "dev.refloat.cli.switches")
        .should()
        .callMethodWhere(
            describe(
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

  private static boolean isOutcome(JavaClass type) {
    return type.isAssignableTo(Outcome.class);
  }

  private static void assertOrder(List<String> lowestFirst) {
    String[] packages =
        lowestFirst.stream().map(name -> "dev.refloat." + name).toArray(String[]::new);
    for (int index = 0; index < packages.length - 1; index++) {
      noClasses()
          .that()
          .resideInAPackage(packages[index])
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(Arrays.copyOfRange(packages, index + 1, packages.length))
          .check(SOURCE);
    }
  }
}
