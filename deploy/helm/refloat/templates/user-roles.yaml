{{- /* Kubernetes passes view on to edit, and edit on to admin; the labels say so all the same. */ -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "refloat.clusterName" . }}:view
  labels:
    {{- include "refloat.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [refloat.dev]
    resources: [managedstatefulsets, manageddeployments]
    verbs: [get, list, watch]
  - apiGroups: [refloat.dev]
    resources: [managedstatefulsets/status, manageddeployments/status, managedstatefulsets/scale, manageddeployments/scale]
    verbs: [get]
  {{- if (.Values.snapshots).enabled }}
  - apiGroups: [snapshot.storage.k8s.io]
    resources: [volumesnapshots]
    verbs: [get, list, watch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "refloat.clusterName" . }}:edit
  labels:
    {{- include "refloat.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [refloat.dev]
    resources: [managedstatefulsets, manageddeployments]
    verbs: [create, update, patch, delete, deletecollection]
  - apiGroups: [refloat.dev]
    resources: [managedstatefulsets/scale, manageddeployments/scale]
    verbs: [update, patch]
