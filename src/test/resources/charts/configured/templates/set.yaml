apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ .Release.Name }}
  labels: {{ toJson .Values.labels }}
spec:
  replicas: 1
  serviceName: {{ .Release.Name }}
  # With no rollingUpdate block, as many charts have it.
  updateStrategy: {type: RollingUpdate}
  selector:
    matchLabels: {app: {{ .Release.Name }}}
  template:
    metadata:
      labels: {app: {{ .Release.Name }}}
      annotations:
        stand-in/acts-as: {{ ternary "app" "crash" (eq .Values.config "good") }}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: app
          image: {{ .Values.image | quote }}
          env: [{name: CONFIG, value: {{ .Values.config | quote }}}]
          command:
            - sh
            - -c
            - |
              test "$CONFIG" = good || exit 1
              test -f /data/id || cat /proc/sys/kernel/random/uuid >/data/id
              touch /tmp/ready
              trap exit TERM
              sleep 86400 & wait
          readinessProbe: {exec: {command: [test, -f, /tmp/ready]}, periodSeconds: 1}
          volumeMounts: [{name: data, mountPath: /data}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
