# Changes to crds/ that could break a user of the last release, and why each is made all the same.
# Copy each change from the failure of ReleasedCrdsTest. Empty the list at a release.
#
#   - change: "ManagedDeployment v1alpha1 .spec.replicas: maximum was 2147483647, is 100000"
#     reason: No cluster runs that many pods.
accepted: []
