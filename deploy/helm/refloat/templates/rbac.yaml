{{- $name := include "refloat.name" . }}
{{- $clusterName := include "refloat.clusterName" . }}
{{- $rules := .Files.Get "files/rules.yaml" | fromYaml }}
{{- if (.Values.config).enabled }}
{{- $_ := set $rules "namespaced" (concat $rules.namespaced $rules.config.namespaced) }}
{{- end }}
{{- if (.Values.migration).enabled }}
{{- $rules = dict "namespaced" (concat $rules.namespaced $rules.migration.namespaced) "cluster" (concat $rules.cluster $rules.migration.cluster) }}
{{- end -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "refloat.labels" . | nindent 4 }}

{{- $everywhere := ternary (concat $rules.namespaced $rules.cluster) $rules.cluster (empty .Values.watchNamespaces) }}
{{- include "refloat.grant" (dict "root" . "name" $clusterName "rules" $everywhere) }}
{{- range .Values.watchNamespaces }}
{{- include "refloat.grant" (dict "root" $ "name" $clusterName "namespace" . "rules" $rules.namespaced) }}
{{- end }}

{{- /* RBAC cannot limit a create by name. */}}
{{- $leases := dict "apiGroups" (list "coordination.k8s.io") "resources" (list "leases") }}
{{- $create := merge (dict "verbs" (list "create")) $leases }}
{{- $hold := merge (dict "verbs" (list "get" "update" "patch") "resourceNames" (list $name)) $leases }}
{{- include "refloat.grant" (dict "root" . "name" (printf "%s-lease" $name) "namespace" .Release.Namespace "rules" (list $create $hold)) }}
