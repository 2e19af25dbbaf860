package dev.refloat.core.read;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Workload;
import dev.refloat.kube.ApiType;
import dev.refloat.task.Helper;
import dev.refloat.task.HelperOwner;
import dev.refloat.task.Helpers;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Revision;
import java.util.List;
import java.util.Map;

/** Reads a resource's trial, check and canary pods. */
record HelperObjects(Lists lists, Symptoms symptoms, Workload workload) {
  Helpers read() {
    String selector = Keys.HELPER_OF + "=" + HelperOwner.of(workload).label();
    return new Helpers(
        lists
            .ofFew(ApiType.POD, selector)
            // A ReplicaSet leaves evicted pods lying about.
            .filter(
                pod ->
                    !Pod.finished(pod)
                        || !Helpers.CANARY.equals(Meta.of(pod).labels().get(Keys.TASK)))
            .map(Helper::of)
            .map(this::explained)
            .toList(),
        workload.kind() == Kind.DEPLOYMENT
            ? lists.ofFew(ApiType.REPLICA_SET, selector).map(Revision::of).toList()
            : List.of(),
        underBudget());
  }

  private boolean underBudget() {
    return HelperBudgets.cover(
        lists,
        workload.options().helperPods(),
        Map.of(Keys.HELPER_OF, HelperOwner.of(workload).label(), Keys.TASK, "check"));
  }

  /** A missing ConfigMap of a volume shows only in an Event. */
  private Helper explained(Helper helper) {
    boolean mayBeStuck =
        !helper.tried() && helper.ended().isEmpty() && helper.disrupted().isEmpty();
    return mayBeStuck
        ? new Helper(
            symptoms.explain(List.of(helper.pod())).get(0),
            false,
            helper.ended(),
            helper.disrupted())
        : helper;
  }
}
