apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ .Release.Name }}
  labels: {{ include "store.labels" . }}
spec:
  replicas: 2
  serviceName: {{ .Release.Name }}
  podManagementPolicy: Parallel
  # A set that is deleted by mistake takes its data along.
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  selector:
    matchLabels: {app: {{ .Release.Name }}}
  template:
    metadata:
      labels: {app: {{ .Release.Name }}}
    spec:
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ . }}
      {{- end }}
      terminationGracePeriodSeconds: 1
      containers:
        - name: store
          image: {{ .Values.image }}
          command:
            - sh
            - -c
            - |
              test -f /data/id || cat /proc/sys/kernel/random/uuid >/data/id
              trap exit TERM
              sleep 86400 & wait
          env: [{name: CACHE, value: "on"}, {name: MODE, value: "0644"}, {name: LIMIT, value: "1e3"}]
          readinessProbe: {exec: {command: [test, -s, /data/id]}, periodSeconds: 1}
          volumeMounts: [{name: data, mountPath: /data}]
  volumeClaimTemplates:
    - metadata:
        name: data
        labels: {{ include "store.labels" . }}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 1Gi}}
