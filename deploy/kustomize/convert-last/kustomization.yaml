# Turns every StatefulSet and Deployment into Refloat's kind, except Helm's hooks and tests.
# List this folder under `transformers`, and its parent under `components`.
# Adopt the live workloads first, or they are pruned: docs/kustomize.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - transformers.yaml
