apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  labels: {{ include "store.labels" . }}
spec:
  clusterIP: None
  selector: {app: {{ .Release.Name }}}
  ports: [{port: {{ if .Values.broken }}70000{{ else }}80{{ end }}}]
