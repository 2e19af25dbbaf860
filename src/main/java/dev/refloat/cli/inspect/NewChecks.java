package dev.refloat.cli.inspect;

import dev.refloat.api.CheckSpec;
import dev.refloat.api.Probe;
import dev.refloat.api.Verdict;
import dev.refloat.api.Workload;
import dev.refloat.core.Snapshot;
import dev.refloat.core.read.Observer;
import dev.refloat.kube.Api;
import dev.refloat.operator.Features;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Optional;

/**
 * Tries the checks that an edit adds or changes on a pod that runs now, as far as a command can.
 */
public record NewChecks(Api api, Prober prober) {
  /** Puts a probe to one port of a pod. */
  public interface Prober {
    Verdict ask(Pod pod, int port, Probe.HttpGet probe);
  }

  List<String> warnings(Workload live, Workload edited) {
    List<String> known = live.options().rollout().checks().stream().map(CheckSpec::digest).toList();
    List<CheckSpec> added =
        edited.options().rollout().checks().stream()
            .filter(check -> !check.before() && !known.contains(check.digest()))
            .toList();
    if (added.isEmpty()) {
      return List.of();
    }
    Snapshot snapshot = Observer.forReport(api, Features.ALL).supposing(live);
    return snapshot.child().stream()
        .flatMap(child -> snapshot.podsOf(child).stream())
        .filter(pod -> pod.ready() && pod.stays())
        .limit(1)
        .flatMap(pod -> added.stream().flatMap(check -> warning(check, pod).stream()))
        .toList();
  }

  private Optional<String> warning(CheckSpec check, Pod pod) {
    Verdict verdict =
        check.probe() instanceof Probe.HttpGet get
            ? get.portAmong(pod.ports())
                .map(port -> prober.ask(pod, port, get))
                .orElse(Verdict.Result.NoAnswer.saying("the pod has no port " + get.port()))
            : Verdict.Result.CannotRun.saying("only the operator can run it");
    String start = "The new check " + check.name();
    return verdict.passed()
        ? Optional.empty()
        : Optional.of(
            verdict.result() == Verdict.Result.Failed
                ? start
                    + " fails on pod "
                    + pod.name()
                    + ", which runs now: "
                    + verdict.words()
                    + ". Unless it is meant for the new release alone, correct it."
                : start
                    + " was not tried on the pods that run now: "
                    + verdict.words()
                    + ". The next rollout tries it there before a pod goes.");
  }
}
