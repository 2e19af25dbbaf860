package dev.refloat.workload.render;

import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Annotations for the tools that would otherwise go by a child's owner. They are no part of its
 * manifest, and come with a write that is due anyway: each write runs admission again, so one made
 * for them alone could restart pods.
 */
public final class OwnerlessMarks {
  private OwnerlessMarks() {}

  public static Map<String, String> of(Meta resource) {
    Map<String, String> marks = new TreeMap<>();
    // The ID names the resource, so Argo CD draws the child and neither compares nor prunes it.
    for (String key : List.of(Keys.ARGO_TRACKING_ID, "argocd.argoproj.io/installation-id")) {
      resource.annotation(key).ifPresent(value -> marks.put(key, value));
    }
    if (marks.containsKey(Keys.ARGO_TRACKING_ID)) {
      marks.put(Keys.ARGO_SYNC_OPTIONS, "Prune=false,Delete=false");
      marks.put(Keys.ARGO_COMPARE_OPTIONS, "IgnoreExtraneous");
    }
    resource
        .annotation(Keys.HELM_RELEASE)
        .ifPresent(
            name ->
                marks.put(
                    Keys.CAME_WITH_RELEASE,
                    resource.annotation(Keys.HELM_NAMESPACE).orElse(resource.namespace())
                        + "/"
                        + name));
    return marks;
  }
}
