image:
  # Required: where you pushed the image.
  repository: ""
  # The chart's appVersion if empty.
  tag: ""
  # sha256:...; wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent
# [{name: my-registry}]
imagePullSecrets: []

# One copy acts; the others stand by.
replicaCount: 2
priorityClassName: ""
# Of the operator's own rollout.
maxUnavailable: 0
maxSurge: 1
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

# The heap is half of the memory limit.
resources:
  requests: {cpu: 100m, memory: 256Mi}
  limits: {memory: 512Mi}

nodeSelector: {}
tolerations: []
affinity: {}
# If empty, copies prefer different nodes.
topologySpreadConstraints: []
podLabels: {}
podAnnotations: {}
# Set runAsUser and runAsGroup to null where the platform assigns them, as OpenShift does.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile: {type: RuntimeDefault}

# Empty for the whole cluster. Listed namespaces must exist, and get a Role each.
watchNamespaces: []
# A label selector makes this release one shard, such as refloat.dev/shard=a or !refloat.dev/shard.
watchSelector: ""

config:
  # Lets the operator read, create and delete ConfigMaps, which spec.rollout.configMaps needs.
  enabled: false

migration:
  # Lets the operator delete claims and change volumes, which spec.storage needs.
  enabled: false
  # Required then: an image with sh and rsync.
  image: ""

snapshots:
  # Lets the operator take and delete VolumeSnapshots, which spec.storage.snapshots needs.
  # For a restore or a reseed, it also lets it delete claims and change volumes.
  enabled: false

drains:
  # A webhook has evictions of the pods of a set with spec.rollout wait for Refloat's rules.
  # It lets the operator patch that one ValidatingWebhookConfiguration.
  enabled: false
  # The API server must be able to reach the operator's pods on this port.
  port: 9443

prometheus:
  # The server that checks of the kind prometheus ask, such as http://prometheus.monitoring:9090.
  url: ""
  # Its credentials, from a Secret in the operator's namespace. Set the keys that you use.
  secret:
    name: ""
    # An address with USER:PASSWORD@ in it, in place of url.
    urlKey: ""
    # A bearer token.
    tokenKey: ""
    # The authorities of its certificate, in PEM.
    caKey: ""
    # Headers, one NAME: VALUE on each line. $namespace is the workload's.
    headersKey: ""

log:
  # debug, info, warn or error
  level: info
  # text or json
  format: text
# For the other settings of `refloat run`, such as REFLOAT_WORKERS.
extraEnv: []

admissionPolicies:
  # They refuse a conversion that adopt did not precede, and warn of edits of a managed workload.
  # Set false if you may not create ValidatingAdmissionPolicies.
  enabled: true

crds:
  # False where something else installs them, such as another release of this chart.
  install: true

metrics:
  service:
    enabled: true
  # These two need the Prometheus Operator's CRDs.
  serviceMonitor:
    enabled: false
    interval: 30s
    labels: {}
  alerts:
    enabled: false
    labels: {}
