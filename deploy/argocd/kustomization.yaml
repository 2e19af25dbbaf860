# Adds the health script and the actions to argocd-cm. List this folder under `components` where you install Argo CD.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: argocd-cm
    behavior: merge
    options:
      disableNameSuffixHash: true
    files:
      - resource.customizations.health.refloat.dev_ManagedStatefulSet=health.lua
      - resource.customizations.health.refloat.dev_ManagedDeployment=health.lua
      - resource.customizations.actions.refloat.dev_ManagedStatefulSet=actions.yaml
      - resource.customizations.actions.refloat.dev_ManagedDeployment=actions.yaml
