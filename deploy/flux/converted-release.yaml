# Somebody else's chart, with its workloads as Refloat's kinds. Replace the names.
# Adopt the live workloads first, or Helm deletes them: docs/flux.md.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: db
  namespace: shop
spec:
  interval: 10m
  chartRef: {kind: OCIRepository, name: db}
  # An upgrade fails at once on a resource that is Stalled, also if it brings the cure. So it is tried again.
  install:
    strategy: {name: RetryOnFailure, retryInterval: 1m}
  upgrade:
    strategy: {name: RetryOnFailure, retryInterval: 1m}
  postRenderers:
    - kustomize:
        patches:
          # With Orphan, a commit that takes these patches out again deletes no pod and no PVC.
          - target: {group: apps, version: v1, kind: StatefulSet, annotationSelector: "!helm.sh/hook"}
            patch: |
              - {op: replace, path: /apiVersion, value: refloat.dev/v1alpha1}
              - {op: replace, path: /kind, value: ManagedStatefulSet}
              - {op: add, path: /spec/deletionPolicy, value: Orphan}
          - target: {group: apps, version: v1, kind: Deployment, annotationSelector: "!helm.sh/hook"}
            patch: |
              - {op: replace, path: /apiVersion, value: refloat.dev/v1alpha1}
              - {op: replace, path: /kind, value: ManagedDeployment}
              - {op: add, path: /spec/deletionPolicy, value: Orphan}
          # Refloat's own fields, for one workload.
          - target: {kind: ManagedStatefulSet, name: db}
            patch: |
              - {op: add, path: /spec/rollout, value: {}}
              - {op: add, path: /spec/recovery, value: {autoRollback: true}}
          # One for each autoscaler whose workload sets replicas.
          - target: {kind: HorizontalPodAutoscaler, name: web}
            patch: |
              - {op: add, path: /spec/scaleTargetRef/apiVersion, value: refloat.dev/v1alpha1}
              - {op: add, path: /spec/scaleTargetRef/kind, value: ManagedDeployment}
