# Ends a sync that has waited ten minutes, as for an approval, so that the next commit is taken.
# Argo CD has this limit only for all its Applications together. Merge it in, and restart the controller:
#   kubectl -n argocd patch configmap argocd-cmd-params-cm --patch-file sync-timeout.yaml
#   kubectl -n argocd rollout restart statefulset argocd-application-controller
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cmd-params-cm
  namespace: argocd
data:
  controller.sync.timeout.seconds: "600"
