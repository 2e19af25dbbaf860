# Turns every StatefulSet and Deployment into Refloat's kind, as a component. That runs before the
# patches of its own kustomization; convert-last runs after them. See docs/kustomize.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: # in this order
  - ../fields
  - ../keep-built-in-schema
  - ../schema
transformers:
  - ../convert-last
