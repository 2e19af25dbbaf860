package dev.refloat.kube.config;

import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.Context;

/**
 * What the command line puts in the place of a kubeconfig's entries, as with kubectl's --as or
 * --server.
 */
public interface Overrides {
  Overrides NONE = new Overrides() {};

  default boolean isEmpty() {
    return true;
  }

  default void applyTo(Context context) {}

  default void applyTo(Cluster cluster) {}

  default void applyTo(AuthInfo user) {}
}
