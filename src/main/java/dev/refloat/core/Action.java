package dev.refloat.core;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Meta;
import dev.refloat.api.Probe;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import dev.refloat.workload.NewObject;
import java.util.List;
import java.util.Map;

/**
 * What an outcome asks of the cluster. Features build their own writes from these few. Two actions
 * are equal if they send the same request, so an action is the key to its answer in {@link
 * RolloutContext#answers}.
 */
public sealed interface Action {
  /** Changes the cluster. Each is bound to the version of the object that was read. */
  sealed interface Write extends Action {}

  /** Changes nothing. */
  sealed interface Question extends Action {}

  /** Sends the whole StatefulSet or Deployment. */
  sealed interface ChildWrite extends Write {
    Child child();
  }

  /** Creates the StatefulSet or Deployment, and fails if there is one. */
  record CreateChild(@Override Child child) implements ChildWrite {}

  /**
   * Replaces the StatefulSet or Deployment.
   *
   * @param keepsEditedTemplate whether a hand edit of the template is still to be put back later
   */
  record UpdateChild(@Override Child child, boolean keepsEditedTemplate) implements ChildWrite {}

  /** Creates any other object in the workload's namespace. */
  record Create(ApiType type, NewObject object, IfExists ifExists) implements Write {
    public Create(ApiType type, NewObject object) {
      this(type, object, IfExists.READ_AGAIN);
    }
  }

  /** What it means if the name of a new object is taken. */
  enum IfExists {
    READ_AGAIN,
    GO_ON,
    REFUSED
  }

  /** A merge patch, or a strategic one. */
  record Patch(String path, JsonNode patch, boolean strategic) implements Write {}

  /**
   * Deletes an object with its own grace period, and with its dependents unless it orphans them.
   */
  record Delete(ApiType type, Meta object, boolean orphans) implements Write {}

  /** Takes a Ready pod down, unless a PodDisruptionBudget objects. */
  record Evict(Meta pod) implements Write {}

  /**
   * Several writes in one pass.
   *
   * @param ordered whether a conflict stops the rest. If not, one pod that keeps changing does not
   *     keep the others waiting.
   */
  record Batch(List<Write> writes, boolean ordered) implements Write {}

  /** Would the server take this write? */
  record DryRun(Write write) implements Question {}

  /**
   * Asks pods or Prometheus. No worker waits for the answer, and a new call for a task ends the one
   * before.
   *
   * @param targets by each pod's UID, its URL or its query
   */
  record Call(String task, String attempt, Probe probe, Map<String, String> targets)
      implements Question {}
}
