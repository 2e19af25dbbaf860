package dev.refloat.cli;

import dev.refloat.cli.inspect.Doctor;
import dev.refloat.cli.preview.DoctorFindings;
import dev.refloat.core.read.HoldsPods;
import dev.refloat.core.read.Observer;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.operator.Features;
import dev.refloat.workload.Child;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;

@CommandLine.Command(
    name = "doctor",
    description =
        "Find native workloads that are stuck or will fail their next upgrade. Changes nothing, and"
            + " needs no operator.",
    footer = "%nExits with 3 if it finds something.")
final class DoctorCommand extends ClusterCommand {
  @CommandLine.Option(
      names = {"-A", "--all-namespaces"},
      description = "Look in every namespace.")
  boolean everywhere;

  @CommandLine.Mixin Selection selection = new Selection();

  @Override
  public Integer call() {
    if (everywhere && !selection.isEmpty()) {
      throw Failure.misuse("-A goes with neither TYPE/NAME nor -f");
    }
    try (Connection connection = cluster.connect()) {
      Doctor doctor = new Doctor(connection.api());
      String namespace = everywhere ? "" : connection.namespace();
      List<Doctor.Patient> patients =
          selection.isEmpty()
              ? doctor.patients(namespace)
              : selection.resolve(main.in(), cluster, connection.namespace()).stream()
                  .map(at -> doctor.patient(named(connection.api(), at)))
                  .toList();
      Map<String, Boolean> webhooks = doctor.drainWebhooks(namespace, patients);
      List<DoctorFindings.Finding> findings =
          Stream.concat(
                  patients.stream()
                      .flatMap(patient -> doctor.examine(patient, !selection.isEmpty()).stream()),
                  selection.isEmpty()
                      ? Stream.concat(
                          doctor.retiredClaims(namespace).stream(),
                          doctor.heldPods(namespace, any -> true).stream())
                      : patients.stream()
                          .map(patient -> patient.child().meta())
                          .flatMap(
                              set ->
                                  doctor
                                      .heldPods(
                                          set.namespace(),
                                          pod -> HoldsPods.setOf(pod).equals(set.name()))
                                      .stream()))
              .collect(Collectors.toCollection(ArrayList::new));
      webhooks.forEach(
          (name, answers) -> {
            if (!answers) {
              findings.add(DoctorFindings.ofSilentWebhook(name));
            }
          });
      print(
          (int)
              patients.stream()
                  .filter(patient -> !patient.managed() || !selection.isEmpty())
                  .count(),
          findings,
          webhooks,
          doctor.unchecked());
      return findings.isEmpty() ? Exit.DONE : Exit.NEEDS_A_PERSON;
    }
  }

  private static Child named(Api api, Selection.Chosen at) {
    return new Observer(api, Features.ALL)
        .child(at.kind(), at.namespace(), at.name())
        .orElseThrow(
            () ->
                new Failure(
                    "namespace %s has no %s %s"
                        .formatted(at.namespace(), at.kind().nativeKind(), at.name())));
  }

  private void print(
      int examined,
      List<DoctorFindings.Finding> findings,
      Map<String, Boolean> webhooks,
      List<String> unchecked) {
    PrintWriter out = spec.commandLine().getOut();
    if (output.json()) {
      out.println(
          Json.tree(
                  Map.of(
                      "examined",
                      examined,
                      "items",
                      findings,
                      "webhooks",
                      webhooks,
                      "unchecked",
                      unchecked))
              .toPrettyString());
      return;
    }
    Colours colours = Colours.detect();
    for (DoctorFindings.Finding finding : findings) {
      out.println(
          colours.bold(
                  finding.kind()
                      + " "
                      + (finding.namespace().isEmpty() ? "" : finding.namespace() + "/")
                      + finding.name())
              + ": "
              + colours.bad(finding.problem().name()));
      out.println("  " + finding.message());
    }
    webhooks.forEach(
        (name, answers) -> {
          if (answers) {
            out.println("The webhook " + name + " answers evictions.");
          }
        });
    unchecked.forEach(out::println);
    out.println(findings.size() + " finding(s) in " + examined + " native workload(s).");
    if (selection.isEmpty()) {
      out.println("For Refloat's own workloads: kubectl refloat status -A");
    }
  }
}
