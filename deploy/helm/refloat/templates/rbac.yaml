{{- $name := include "refloat.name" . }}
{{- $clusterName := include "refloat.clusterName" . }}
{{- $rules := .Files.Get "files/rules.yaml" | fromYaml }}
{{- $enabled := dict "config" (.Values.config).enabled "migration" (or (.Values.migration).enabled (.Values.snapshots).enabled) "snapshots" (.Values.snapshots).enabled }}
{{- range $part, $on := $enabled }}
{{- if $on }}
{{- range $scope, $more := get $rules $part }}
{{- $_ := set $rules $scope (concat (get $rules $scope) $more) }}
{{- end }}
{{- end }}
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
