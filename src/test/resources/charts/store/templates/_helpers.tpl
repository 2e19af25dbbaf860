{{- define "store.labels" -}}
{app: {{ .Release.Name }}, helm.sh/chart: store-{{ .Chart.Version }}, app.kubernetes.io/managed-by: Helm}
{{- end }}
