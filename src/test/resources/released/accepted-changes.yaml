# Changes to crds/ that could break a user of the last release, and why each is made all the same.
# Copy each change from the failure of ReleasedCrdsTest. Empty the list at a release.
accepted:
  - change: "ManagedDeployment v1alpha1 .spec.replicas: maximum was 2147483647, is 10000"
    reason: The last release read all pods of a workload in one piece, which its heap had no room for at that size.
  - change: "ManagedStatefulSet v1alpha1 .spec.replicas: maximum was 2147483647, is 10000"
    reason: The same; and a huge count makes the controller manager run out of memory.
