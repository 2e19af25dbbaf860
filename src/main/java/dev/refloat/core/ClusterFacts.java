package dev.refloat.core;

import dev.refloat.task.Helpers;
import dev.refloat.workload.Autoscaler;
import dev.refloat.workload.Budget;
import dev.refloat.workload.Footprint;
import dev.refloat.workload.Quota;
import dev.refloat.workload.StorageSupply;
import dev.refloat.workload.Topology;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What was read beyond a workload's own objects, to explain it and to warn.
 *
 * @param topology the nodes and volumes of pods that may have to go, or find no node
 * @param creationFailure why a StatefulSet's controller cannot create a missing pod
 * @param exclusiveClaims the claims in a Deployment's template that only one node can mount
 * @param autoscalers those that target the child or its resource
 * @param quotas the namespace's, while claim templates are to change, or pods to grow or surge
 * @param podTemplates by revision, those of the pods that may have to go, where quotas were found
 * @param budgets those that cover a pod of a StatefulSet
 * @param contestedTemplates the claim templates whose claims another set names too
 * @param helpers read only for a resource that has stages, or had
 * @param supply read only while claim templates change
 */
public record ClusterFacts(
    Topology topology,
    Optional<String> creationFailure,
    List<String> exclusiveClaims,
    List<Autoscaler> autoscalers,
    List<Quota> quotas,
    Map<String, Footprint> podTemplates,
    List<Budget> budgets,
    Set<String> contestedTemplates,
    Helpers helpers,
    Optional<StorageSupply> supply,
    FeatureFacts ofFeatures) {}
