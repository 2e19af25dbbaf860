package dev.refloat.core;

import dev.refloat.api.Meta;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.render.ClaimTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Decides which PVCs belong to a StatefulSet. A PVC's name alone does not say: the template data-pg
 * of a set main names the same claims as the template data of a set pg-main.
 */
record ClaimOwnership(Snapshot snapshot, Child set) {
  List<TemplatedClaim> claims() {
    Set<String> mounted =
        snapshot.podsOf(set).stream()
            .flatMap(pod -> pod.claims().stream())
            .collect(Collectors.toSet());
    Map<String, String> selected = set.selector().matchLabels();
    List<TemplatedClaim> ours = new ArrayList<>();
    for (ClaimTemplate template : set.claimTemplates()) {
      String prefix = template.name() + "-";
      // Only matchLabels are copied to claims, so a selector without them leaves no mark.
      boolean labelsTell = !selected.isEmpty() || template.namesakes(snapshot.name()).isEmpty();
      boolean contested = snapshot.facts().contestedTemplates().contains(template.name());
      for (Claim live : snapshot.claims()) {
        Meta claim = live.meta();
        String pod = claim.name().startsWith(prefix) ? claim.name().substring(prefix.length()) : "";
        boolean marked =
            claim.ownedBy(set.uid())
                || (labelsTell && claim.labels().entrySet().containsAll(selected.entrySet()));
        if (snapshot.ordinal(pod).isPresent()
            && !contested
            && !hasForeignController(claim, pod)
            && (marked || mounted.contains(claim.name()))) {
          ours.add(new TemplatedClaim(live, template, pod));
        }
      }
    }
    return ours;
  }

  private boolean hasForeignController(Meta claim, String pod) {
    return claim
        .controller()
        .filter(
            owner ->
                !owner.uid().equals(set.uid())
                    && !(owner.kind().equals("Pod") && owner.name().equals(pod)))
        .isPresent();
  }
}
