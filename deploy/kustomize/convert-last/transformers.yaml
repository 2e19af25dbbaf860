# With Orphan, a commit that takes the conversion out again deletes no pod and no PVC.
apiVersion: builtin
kind: PatchTransformer
metadata: {name: refloat-convert-statefulsets}
target: {group: apps, version: v1, kind: StatefulSet, annotationSelector: "!helm.sh/hook"}
patch: |
  - {op: replace, path: /apiVersion, value: refloat.dev/v1alpha1}
  - {op: replace, path: /kind, value: ManagedStatefulSet}
  - {op: add, path: /spec/deletionPolicy, value: Orphan}
---
apiVersion: builtin
kind: PatchTransformer
metadata: {name: refloat-convert-deployments}
target: {group: apps, version: v1, kind: Deployment, annotationSelector: "!helm.sh/hook"}
patch: |
  - {op: replace, path: /apiVersion, value: refloat.dev/v1alpha1}
  - {op: replace, path: /kind, value: ManagedDeployment}
  - {op: add, path: /spec/deletionPolicy, value: Orphan}
