# The fields that follow an object when a generator's hash, a prefix or a suffix renames it.
nameReference:
  - kind: ConfigMap
    version: v1
    fieldSpecs:
      - {group: refloat.dev, path: spec/template/spec/containers/env/valueFrom/configMapKeyRef/name}
      - {group: refloat.dev, path: spec/template/spec/containers/envFrom/configMapRef/name}
      - {group: refloat.dev, path: spec/template/spec/initContainers/env/valueFrom/configMapKeyRef/name}
      - {group: refloat.dev, path: spec/template/spec/initContainers/envFrom/configMapRef/name}
      - {group: refloat.dev, path: spec/template/spec/volumes/projected/sources/configMap/name}
      - {group: refloat.dev, path: spec/template/spec/volumes/configMap/name}
      - {group: refloat.dev, path: spec/rollout/configMaps}
  - kind: Secret
    version: v1
    fieldSpecs:
      - {group: refloat.dev, path: spec/template/spec/containers/env/valueFrom/secretKeyRef/name}
      - {group: refloat.dev, path: spec/template/spec/containers/envFrom/secretRef/name}
      - {group: refloat.dev, path: spec/template/spec/initContainers/env/valueFrom/secretKeyRef/name}
      - {group: refloat.dev, path: spec/template/spec/initContainers/envFrom/secretRef/name}
      - {group: refloat.dev, path: spec/template/spec/volumes/projected/sources/secret/name}
      - {group: refloat.dev, path: spec/template/spec/volumes/secret/secretName}
      - {group: refloat.dev, path: spec/template/spec/imagePullSecrets/name}
  - kind: ServiceAccount
    version: v1
    fieldSpecs:
      - {group: refloat.dev, path: spec/template/spec/serviceAccountName}
  - kind: PersistentVolumeClaim
    version: v1
    fieldSpecs:
      - {group: refloat.dev, path: spec/template/spec/volumes/persistentVolumeClaim/claimName}
  - kind: Service
    version: v1
    fieldSpecs:
      - {group: refloat.dev, kind: ManagedStatefulSet, path: spec/serviceName}
  - kind: StorageClass
    group: storage.k8s.io
    version: v1
    fieldSpecs:
      - {group: refloat.dev, kind: ManagedStatefulSet, path: spec/volumeClaimTemplates/spec/storageClassName}
  - kind: PriorityClass
    group: scheduling.k8s.io
    version: v1
    fieldSpecs:
      - {group: refloat.dev, path: spec/priorityClassName}
      - {group: refloat.dev, path: spec/template/spec/priorityClassName}
  - kind: ManagedStatefulSet
    group: refloat.dev
    fieldSpecs:
      - {kind: HorizontalPodAutoscaler, path: spec/scaleTargetRef/name}
  - kind: ManagedDeployment
    group: refloat.dev
    fieldSpecs:
      - {kind: HorizontalPodAutoscaler, path: spec/scaleTargetRef/name}
