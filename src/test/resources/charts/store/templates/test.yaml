apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-test
  annotations: {helm.sh/hook: test}
spec:
  selector:
    matchLabels: {app: {{ .Release.Name }}-test}
  template:
    metadata:
      labels: {app: {{ .Release.Name }}-test}
    spec:
      containers: [{name: test, image: "{{ .Values.image }}"}]
