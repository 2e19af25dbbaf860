package dev.refloat.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.refloat.api.Kind;
import java.net.URLEncoder;
import java.util.Locale;

/** The kinds of object that Refloat reads or writes, and their paths. */
public record ApiType(String apiVersion, String plural) {
  public static final ApiType POD = new ApiType("v1", "pods");
  public static final ApiType CLAIM = new ApiType("v1", "persistentvolumeclaims");
  public static final ApiType CONFIG_MAP = new ApiType("v1", "configmaps");
  public static final ApiType VOLUME = new ApiType("v1", "persistentvolumes");
  public static final ApiType STORAGE_CLASS = new ApiType("storage.k8s.io/v1", "storageclasses");
  public static final ApiType VOLUME_SNAPSHOT =
      new ApiType("snapshot.storage.k8s.io/v1", "volumesnapshots");
  public static final ApiType SNAPSHOT_CLASS =
      new ApiType("snapshot.storage.k8s.io/v1", "volumesnapshotclasses");
  public static final ApiType CSI_DRIVER = new ApiType("storage.k8s.io/v1", "csidrivers");
  public static final ApiType NAMESPACE = new ApiType("v1", "namespaces");
  public static final ApiType NODE = new ApiType("v1", "nodes");
  public static final ApiType EVENT = new ApiType("v1", "events");
  public static final ApiType QUOTA = new ApiType("v1", "resourcequotas");
  public static final ApiType AUTOSCALER =
      new ApiType("autoscaling/v2", "horizontalpodautoscalers");
  public static final ApiType BUDGET = new ApiType("policy/v1", "poddisruptionbudgets");
  public static final ApiType REVISION = new ApiType("apps/v1", "controllerrevisions");
  public static final ApiType REPLICA_SET = new ApiType("apps/v1", "replicasets");

  public static ApiType resource(Kind kind) {
    return new ApiType(Kind.API_VERSION, kind.plural());
  }

  public static ApiType child(Kind kind) {
    return new ApiType("apps/v1", kind.nativeKind().toLowerCase(Locale.ROOT) + "s");
  }

  /** Where a child keeps its past templates. */
  public static ApiType history(Kind kind) {
    return kind == Kind.STATEFUL_SET ? REVISION : REPLICA_SET;
  }

  /** The path of the collection; with an empty namespace, across the cluster. */
  public String in(String namespace) {
    return (apiVersion.contains("/") ? "/apis/" : "/api/")
        + apiVersion
        + (namespace.isEmpty() ? "" : "/namespaces/" + URLEncoder.encode(namespace, UTF_8))
        + "/"
        + plural;
  }

  public String at(String namespace, String name) {
    return in(namespace) + "/" + URLEncoder.encode(name, UTF_8);
  }
}
