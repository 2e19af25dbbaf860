{{- $secret := (.Values.prometheus).secret | default dict }}
{{- /* Not in the schema, since Helm's error would quote the password. */}}
{{- if not (regexMatch "^(https?://[^@?#]+)?$" ((.Values.prometheus).url | default "")) }}
{{- fail "prometheus.url must be http(s)://HOST[:PORT][/PATH]. Put an address that has a password into a Secret, and set prometheus.secret.urlKey" }}
{{- end }}
{{- if ne (empty $secret.name) (empty (compact (list $secret.urlKey $secret.tokenKey $secret.caKey $secret.headersKey))) }}
{{- fail "prometheus.secret needs its name, and at least one of urlKey, tokenKey, caKey and headersKey" }}
{{- end }}
{{- if and $secret.name (eq (empty $secret.urlKey) (empty .Values.prometheus.url)) }}
{{- fail "prometheus.secret needs either prometheus.url or its own urlKey" }}
{{- end }}
{{- if and (regexMatch "^0+%?$" (toString .Values.maxUnavailable)) (regexMatch "^0+%?$" (toString .Values.maxSurge)) }}
{{- fail "maxUnavailable and maxSurge cannot both be zero" }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "refloat.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "refloat.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicaCount }}
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: {{ .Values.maxUnavailable }}
      maxSurge: {{ .Values.maxSurge }}
  selector:
    matchLabels: {{- include "refloat.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "refloat.labels" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "refloat.name" . }}
      # A Service's variables could pass for the operator's own REFLOAT_ settings.
      enableServiceLinks: false
      {{- range $field := list "priorityClassName" "imagePullSecrets" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      {{- with .Values.podSecurityContext }}
      securityContext: {{- toYaml . | nindent 8 }}
      {{- end }}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "refloat.selector" . | nindent 14 }}
        {{- end }}
      containers:
        - name: refloat
          image: {{ include "refloat.image" . | quote }}
          {{- with .Values.image.pullPolicy }}
          imagePullPolicy: {{ . }}
          {{- end }}
          args:
            - run
            - --leader-elect
            - --lease-name={{ include "refloat.name" . }}
            - --http-port=8080
            - --log-level={{ .Values.log.level }}
            - --log-format={{ .Values.log.format }}
            {{- with .Values.watchNamespaces }}
            - --namespaces={{ join "," . }}
            {{- end }}
            {{- if (.Values.migration).enabled }}
            - {{ printf "--copy-image=%s" (required "migration.image is required: build deploy/copy-image and push it" .Values.migration.image) | quote }}
            {{- end }}
            {{- if (.Values.drains).enabled }}
            - --drain-webhook={{ include "refloat.webhookName" . }}
            - --drain-host={{ include "refloat.name" . }}-drains.{{ .Release.Namespace }}.svc
            - --drain-port={{ .Values.drains.port | default 9443 }}
            {{- end }}
            {{- with (.Values.prometheus).url }}
            - {{ printf "--prometheus-url=%s" . | quote }}
            {{- end }}
            {{- if $secret.tokenKey }}
            - --prometheus-token-file=/prometheus/{{ $secret.tokenKey }}
            {{- end }}
            {{- if $secret.caKey }}
            - --prometheus-ca-file=/prometheus/{{ $secret.caKey }}
            {{- end }}
            {{- with .Values.watchSelector }}
            - {{ printf "--selector=%s" . | quote }}
            {{- end }}
          env:
            - name: REFLOAT_IDENTITY
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            {{- range $variable, $key := dict "URL" $secret.urlKey "HEADER" $secret.headersKey }}
            {{- if $key }}
            - name: REFLOAT_PROMETHEUS_{{ $variable }}
              valueFrom:
                secretKeyRef: {name: {{ quote $secret.name }}, key: {{ quote $key }}}
            {{- end }}
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: http, containerPort: 8080, protocol: TCP}
            {{- if (.Values.drains).enabled }}
            - {name: drains, containerPort: {{ .Values.drains.port | default 9443 }}, protocol: TCP}
            {{- end }}
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          {{- with .Values.resources }}
          resources: {{- toYaml . | nindent 12 }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          terminationMessagePolicy: FallbackToLogsOnError
      {{- with compact (list $secret.tokenKey $secret.caKey) }}
          volumeMounts:
            - {name: prometheus, mountPath: /prometheus, readOnly: true}
      volumes:
        - name: prometheus
          secret:
            secretName: {{ quote $secret.name }}
            items:
              {{- range . }}
              - {key: {{ quote . }}, path: {{ quote . }}}
              {{- end }}
      {{- end }}
