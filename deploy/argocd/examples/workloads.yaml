# Your own ManagedStatefulSets and ManagedDeployments. Replace the example.com address and the path.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/shop/manifests.git
    targetRevision: main
    path: production
  destination:
    server: https://kubernetes.default.svc
    namespace: shop
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - CreateNamespace=true
      # The old pods may need what a commit removes, such as a generated ConfigMap, until they are replaced.
      # A sync then waits for the rollout, and takes no other commit: see sync-timeout.yaml.
      - PruneLast=true
    # On a new cluster the first sync can come before Refloat's CRDs.
    retry:
      limit: 5
      refresh: true # a retry takes the newest commit, so a revert does not wait for all five
      backoff: {duration: 15s, factor: 2, maxDuration: 1m}
