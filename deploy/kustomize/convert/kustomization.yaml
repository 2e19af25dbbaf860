# Turns every StatefulSet and Deployment into Refloat's kind, except Helm's hooks and tests.
# Adopt the live workloads first, or they are pruned: docs/helm.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {group: apps, version: v1, kind: StatefulSet, annotationSelector: "!helm.sh/hook"}
    patch: |
      - {op: replace, path: /apiVersion, value: refloat.dev/v1alpha1}
      - {op: replace, path: /kind, value: ManagedStatefulSet}
  - target: {group: apps, version: v1, kind: Deployment, annotationSelector: "!helm.sh/hook"}
    patch: |
      - {op: replace, path: /apiVersion, value: refloat.dev/v1alpha1}
      - {op: replace, path: /kind, value: ManagedDeployment}
