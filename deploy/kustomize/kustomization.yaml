# Makes kustomize treat ManagedStatefulSet and ManagedDeployment as it treats the native kinds.
# List this folder under `components`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: # in this order
  - fields
  - keep-built-in-schema
  - schema
