# Where `replicas`, `labels` and `commonAnnotations` write. An entry without a kind serves both.
replicas:
  - {group: refloat.dev, path: spec/replicas, create: true}

commonAnnotations:
  - {group: refloat.dev, path: spec/template/metadata/annotations, create: true}

# labels with includeTemplates
templateLabels:
  - {group: refloat.dev, path: spec/template/metadata/labels, create: true}
  - {group: refloat.dev, kind: ManagedStatefulSet, path: "spec/volumeClaimTemplates[]/metadata/labels", create: true}

# labels with includeSelectors
commonLabels:
  - {group: refloat.dev, path: spec/template/metadata/labels, create: true}
  - {group: refloat.dev, kind: ManagedStatefulSet, path: "spec/volumeClaimTemplates[]/metadata/labels", create: true}
  - {group: refloat.dev, path: spec/selector/matchLabels, create: true}
  - group: refloat.dev
    path: spec/template/spec/topologySpreadConstraints/labelSelector/matchLabels
  - group: refloat.dev
    path: spec/template/spec/affinity/podAffinity/requiredDuringSchedulingIgnoredDuringExecution/labelSelector/matchLabels
  - group: refloat.dev
    path: spec/template/spec/affinity/podAffinity/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm/labelSelector/matchLabels
  - group: refloat.dev
    path: spec/template/spec/affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution/labelSelector/matchLabels
  - group: refloat.dev
    path: spec/template/spec/affinity/podAntiAffinity/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm/labelSelector/matchLabels
