---
# Generated: mvn test -Dtest=CrdsTest -Dcrds.update
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: managedstatefulsets.refloat.dev
spec:
  group: refloat.dev
  names:
    categories:
    - refloat
    kind: ManagedStatefulSet
    listKind: ManagedStatefulSetList
    plural: managedstatefulsets
    shortNames:
    - msts
    singular: managedstatefulset
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.ready
      name: Ready
      type: string
    - jsonPath: .status.updatedReplicas
      name: Up-to-date
      type: integer
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: "A StatefulSet whose spec arrives, or whose status says why not."
        properties:
          spec:
            description: "The spec of a StatefulSet, plus Refloat's own fields."
            properties:
              allowClaimRemoval:
                description: "The PVC templates that may be removed or renamed. Their PVCs are left behind, never deleted."
                items:
                  type: string
                nullable: true
                type: array
              checkPodAdmission:
                description: Whether to ask by dry run if the pods would be admitted. True by default; set false where only Kubernetes' controllers may create pods.
                nullable: true
                type: boolean
              deletionPolicy:
                description: "With Delete, the workload is deleted with this resource. With Orphan, it stays. The default is Orphan for a workload that was adopted, and else Delete."
                nullable: true
                type: string
                x-kubernetes-validations:
                - message: "must be one of Delete, Orphan"
                  rule: "self in ['Delete', 'Orphan']"
              helperPods:
                description: "Labels and annotations for trial, check and copy pods, which get none of the template's."
                nullable: true
                properties:
                  annotations:
                    additionalProperties:
                      nullable: true
                      type: string
                    description: "Their annotations, as a service mesh or a policy may need."
                    nullable: true
                    type: object
                  labels:
                    additionalProperties:
                      nullable: true
                      type: string
                    description: "Their labels, as a service mesh or a policy may need."
                    nullable: true
                    type: object
                type: object
                x-kubernetes-preserve-unknown-fields: true
              minReadySeconds:
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                nullable: true
                type: integer
              ordinals:
                nullable: true
                properties:
                  start:
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    nullable: true
                    type: integer
                type: object
                x-kubernetes-preserve-unknown-fields: true
              persistentVolumeClaimRetentionPolicy:
                nullable: true
                properties:
                  whenDeleted:
                    nullable: true
                    type: string
                  whenScaled:
                    nullable: true
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              podManagementPolicy:
                description: OrderedReady or Parallel. A change recreates the set and restarts no pod.
                nullable: true
                type: string
                x-kubernetes-validations:
                - message: "must be one of OrderedReady, Parallel"
                  rule: "self in ['OrderedReady', 'Parallel', '']"
              priorityClassName:
                description: "The pods' PriorityClass. Unless it is empty, it wins over the template's."
                nullable: true
                type: string
              progressDeadlineSeconds:
                description: How long a change may make no progress before this resource is Stalled. 600 by default.
                format: int32
                maximum: 2147483647
                minimum: 1
                nullable: true
                type: integer
              recovery:
                description: What is done about a rollout that fails.
                nullable: true
                properties:
                  autoRollback:
                    description: Whether a missed deadline or a check's failureLimit brings back the last good template. False by default.
                    nullable: true
                    type: boolean
                  retry:
                    description: "Any new value tries again after a rollback, a failed check or a failed copy."
                    nullable: true
                    type: string
                  strategy:
                    description: "How a stuck pod is freed. RecreateSet (the default) removes it while it recreates the StatefulSet. ReplacePod only removes it, and None only reports it."
                    nullable: true
                    type: string
                    x-kubernetes-validations:
                    - message: "must be one of RecreateSet, ReplacePod, None"
                      rule: "self in ['RecreateSet', 'ReplacePod', 'None']"
                  stuckAfterSeconds:
                    description: How long a pod that shows no fault may be unready before it counts as stuck. 120 by default.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    nullable: true
                    type: integer
                type: object
                x-kubernetes-preserve-unknown-fields: true
              releaseDigest:
                description: "Set by the Helm post-renderer, so that each change of the release is a new generation."
                nullable: true
                type: string
              replicas:
                description: "The number of pods. If it is unset, whoever scales the workload decides."
                format: int32
                maximum: 10000
                minimum: 0
                type: integer
              revisionHistoryLimit:
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                nullable: true
                type: integer
              rollout:
                description: "The stages that a release must pass. With this field, even an empty one, Refloat replaces a StatefulSet's pods itself instead of Kubernetes."
                nullable: true
                properties:
                  checks:
                    description: "Tests that each pod must pass. Each has exactly one of httpGet, run and prometheus."
                    items:
                      properties:
                        failureLimit:
                          description: "So many failures fail the rollout at once. Unset, only the deadline does."
                          format: int32
                          maximum: 2147483647
                          minimum: 1
                          nullable: true
                          type: integer
                        httpGet:
                          description: A request from the operator to the pod's IP. A status of 2xx passes.
                          nullable: true
                          properties:
                            contains:
                              description: Text that the first MiB of the body must have.
                              maxLength: 1024
                              nullable: true
                              type: string
                            host:
                              description: "Always refused: a check goes to the pod's own IP."
                              nullable: true
                              type: string
                            path:
                              description: "With its query, if any. / by default."
                              maxLength: 2048
                              nullable: true
                              pattern: "^([-A-Za-z0-9._~!$&'()*+,;=:@/?]|%[0-9A-Fa-f]{2})*$"
                              type: string
                            port:
                              description: "A number, or the name of a container's port."
                              maximum: 65535
                              minimum: 1
                              pattern: "^[-a-z0-9]{1,15}$"
                              x-kubernetes-int-or-string: true
                            scheme:
                              description: HTTP by default. With HTTPS the certificate is not verified.
                              nullable: true
                              type: string
                              x-kubernetes-validations:
                              - message: "must be one of HTTP, HTTPS"
                                rule: "self in ['HTTP', 'HTTPS']"
                            timeoutSeconds:
                              description: After this there is no answer. 5 by default.
                              format: int32
                              maximum: 60
                              minimum: 1
                              nullable: true
                              type: integer
                          required:
                          - port
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-validations:
                          - message: "a check goes to the pod's own IP: remove host"
                            rule: '!has(self.host)'
                        intervalSeconds:
                          description: "Between two tries, and through a pause. 10 by default."
                          format: int32
                          maximum: 2147483647
                          minimum: 1
                          nullable: true
                          type: integer
                        name:
                          description: Shown in status and Events.
                          maxLength: 63
                          pattern: "^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$"
                          type: string
                        prometheus:
                          description: An instant query to the server that the operator's --prometheus-url names.
                          nullable: true
                          properties:
                            max:
                              description: No sample may be above this.
                              maxItems: 0
                              maxLength: 64
                              maxProperties: 0
                              minItems: 1
                              minProperties: 1
                              not:
                                enum:
                                - true
                                - false
                              nullable: true
                              pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([eE][+-]?[0-9]{1,3})?$"
                              x-kubernetes-preserve-unknown-fields: true
                            min:
                              description: No sample may be below this.
                              maxItems: 0
                              maxLength: 64
                              maxProperties: 0
                              minItems: 1
                              minProperties: 1
                              not:
                                enum:
                                - true
                                - false
                              nullable: true
                              pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([eE][+-]?[0-9]{1,3})?$"
                              x-kubernetes-preserve-unknown-fields: true
                            query:
                              description: $pod and $namespace are filled in within quotes.
                              maxLength: 4096
                              minLength: 1
                              type: string
                            timeoutSeconds:
                              description: After this there is no answer. 5 by default.
                              format: int32
                              maximum: 60
                              minimum: 1
                              nullable: true
                              type: integer
                          required:
                          - query
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        run:
                          description: A command in a pod of its own. Exit code 0 passes.
                          nullable: true
                          properties:
                            args:
                              description: As in a container.
                              items:
                                nullable: true
                                type: string
                              nullable: true
                              type: array
                            command:
                              description: It gets REFLOAT_POD and REFLOAT_POD_IP.
                              items:
                                nullable: true
                                type: string
                              minItems: 1
                              type: array
                            env:
                              description: As in a container; added to those of the workload's first container.
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            image:
                              description: By default that of the workload's first container.
                              nullable: true
                              type: string
                            resources:
                              description: As in a container. By default it requests nothing.
                              nullable: true
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            timeoutSeconds:
                              description: After this there is no answer. 300 by default.
                              format: int32
                              maximum: 2147483647
                              minimum: 1
                              nullable: true
                              type: integer
                          required:
                          - command
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        when:
                          description: "After (the default): on each updated pod. Before: on each pod that is about to go."
                          nullable: true
                          type: string
                          x-kubernetes-validations:
                          - message: "must be one of After, Before"
                            rule: "self in ['After', 'Before']"
                      required:
                      - name
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      x-kubernetes-validations:
                      - message: "must have exactly one of httpGet, prometheus, run"
                        rule: "[has(self.httpGet), has(self.prometheus), has(self.run)].exists_one(given, given)"
                    maxItems: 10
                    nullable: true
                    type: array
                    x-kubernetes-validations:
                    - message: two checks have one name
                      rule: "self.all(a, self.exists_one(b, b.name == a.name))"
                  configMaps:
                    description: "The pods read an immutable copy of each of these ConfigMaps, so that an edit of one is a release. Needs the chart's config.enabled."
                    items:
                      maxLength: 234
                      pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"
                      type: string
                    maxItems: 20
                    nullable: true
                    type: array
                  group:
                    description: "Of the sets of a namespace that name one group, only one has Ready pods taken down at a time."
                    maxLength: 63
                    nullable: true
                    pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"
                    type: string
                  inPlace:
                    description: "Whether pods are resized, and not replaced, if only their containers' resources change. False by default."
                    nullable: true
                    type: boolean
                  leader:
                    description: "How to tell the pod that leads, which goes last."
                    nullable: true
                    properties:
                      handover:
                        description: A command that makes REFLOAT_POD hand over to REFLOAT_SUCCESSOR.
                        nullable: true
                        properties:
                          args:
                            description: As in a container.
                            items:
                              nullable: true
                              type: string
                            nullable: true
                            type: array
                          command:
                            description: It gets REFLOAT_POD and REFLOAT_POD_IP.
                            items:
                              nullable: true
                              type: string
                            minItems: 1
                            type: array
                          env:
                            description: As in a container; added to those of the workload's first container.
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            nullable: true
                            type: array
                          image:
                            description: By default that of the workload's first container.
                            nullable: true
                            type: string
                          resources:
                            description: As in a container. By default it requests nothing.
                            nullable: true
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          timeoutSeconds:
                            description: After this there is no answer. 300 by default.
                            format: int32
                            maximum: 2147483647
                            minimum: 1
                            nullable: true
                            type: integer
                        required:
                        - command
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      httpGet:
                        description: A request from the operator to the pod's IP. A status of 2xx passes.
                        nullable: true
                        properties:
                          contains:
                            description: Text that the first MiB of the body must have.
                            maxLength: 1024
                            nullable: true
                            type: string
                          host:
                            description: "Always refused: a check goes to the pod's own IP."
                            nullable: true
                            type: string
                          path:
                            description: "With its query, if any. / by default."
                            maxLength: 2048
                            nullable: true
                            pattern: "^([-A-Za-z0-9._~!$&'()*+,;=:@/?]|%[0-9A-Fa-f]{2})*$"
                            type: string
                          port:
                            description: "A number, or the name of a container's port."
                            maximum: 65535
                            minimum: 1
                            pattern: "^[-a-z0-9]{1,15}$"
                            x-kubernetes-int-or-string: true
                          scheme:
                            description: HTTP by default. With HTTPS the certificate is not verified.
                            nullable: true
                            type: string
                            x-kubernetes-validations:
                            - message: "must be one of HTTP, HTTPS"
                              rule: "self in ['HTTP', 'HTTPS']"
                          timeoutSeconds:
                            description: After this there is no answer. 5 by default.
                            format: int32
                            maximum: 60
                            minimum: 1
                            nullable: true
                            type: integer
                        required:
                        - port
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-validations:
                        - message: "a check goes to the pod's own IP: remove host"
                          rule: '!has(self.host)'
                      run:
                        description: A command that exits with 0 for a pod that leads.
                        nullable: true
                        properties:
                          args:
                            description: As in a container.
                            items:
                              nullable: true
                              type: string
                            nullable: true
                            type: array
                          command:
                            description: It gets REFLOAT_POD and REFLOAT_POD_IP.
                            items:
                              nullable: true
                              type: string
                            minItems: 1
                            type: array
                          env:
                            description: As in a container; added to those of the workload's first container.
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            nullable: true
                            type: array
                          image:
                            description: By default that of the workload's first container.
                            nullable: true
                            type: string
                          resources:
                            description: As in a container. By default it requests nothing.
                            nullable: true
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          timeoutSeconds:
                            description: After this there is no answer. 300 by default.
                            format: int32
                            maximum: 2147483647
                            minimum: 1
                            nullable: true
                            type: integer
                        required:
                        - command
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      selector:
                        description: The labels of a pod that leads.
                        nullable: true
                        properties:
                          matchExpressions:
                            items:
                              nullable: true
                              properties:
                                key:
                                  nullable: true
                                  type: string
                                operator:
                                  nullable: true
                                  type: string
                                values:
                                  items:
                                    nullable: true
                                    type: string
                                  nullable: true
                                  type: array
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            nullable: true
                            type: array
                          matchLabels:
                            additionalProperties:
                              nullable: true
                              type: string
                            nullable: true
                            type: object
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    x-kubernetes-validations:
                    - message: "must have exactly one of httpGet, run, selector"
                      rule: "[has(self.httpGet), has(self.run), has(self.selector)].exists_one(given, given)"
                  membership:
                    description: "With this field, even an empty one, pods are added and removed one at a time."
                    nullable: true
                    properties:
                      join:
                        description: "A command that adds REFLOAT_POD to the cluster, once a scale-up has given it an address. REFLOAT_PEER names a pod that stays."
                        nullable: true
                        properties:
                          args:
                            description: As in a container.
                            items:
                              nullable: true
                              type: string
                            nullable: true
                            type: array
                          command:
                            description: It gets REFLOAT_POD and REFLOAT_POD_IP.
                            items:
                              nullable: true
                              type: string
                            minItems: 1
                            type: array
                          env:
                            description: As in a container; added to those of the workload's first container.
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            nullable: true
                            type: array
                          image:
                            description: By default that of the workload's first container.
                            nullable: true
                            type: string
                          resources:
                            description: As in a container. By default it requests nothing.
                            nullable: true
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          timeoutSeconds:
                            description: After this there is no answer. 300 by default.
                            format: int32
                            maximum: 2147483647
                            minimum: 1
                            nullable: true
                            type: integer
                        required:
                        - command
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      leave:
                        description: "A command that takes REFLOAT_POD out of the cluster, before a scale-down removes it. REFLOAT_PEER names a pod that stays."
                        nullable: true
                        properties:
                          args:
                            description: As in a container.
                            items:
                              nullable: true
                              type: string
                            nullable: true
                            type: array
                          command:
                            description: It gets REFLOAT_POD and REFLOAT_POD_IP.
                            items:
                              nullable: true
                              type: string
                            minItems: 1
                            type: array
                          env:
                            description: As in a container; added to those of the workload's first container.
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            nullable: true
                            type: array
                          image:
                            description: By default that of the workload's first container.
                            nullable: true
                            type: string
                          resources:
                            description: As in a container. By default it requests nothing.
                            nullable: true
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          timeoutSeconds:
                            description: After this there is no answer. 300 by default.
                            format: int32
                            maximum: 2147483647
                            minimum: 1
                            nullable: true
                            type: integer
                        required:
                        - command
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  steps:
                    description: How many pods run the new template before going on. The rest follow the last step.
                    items:
                      properties:
                        approval:
                          description: Whether to wait for kubectl refloat promote.
                          nullable: true
                          type: boolean
                        pauseSeconds:
                          description: How long to wait with all checks passing.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          nullable: true
                          type: integer
                        replicas:
                          description: "A number of pods, or a percentage, which rounds up."
                          maximum: 2147483647
                          minimum: 0
                          pattern: "^(100|[1-9]?[0-9])%$"
                          x-kubernetes-int-or-string: true
                      required:
                      - replicas
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    maxItems: 10
                    nullable: true
                    type: array
                    x-kubernetes-validations:
                    - message: the replicas of steps must not go down
                      rule: "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].all(j, j >= size(self) || [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].all(i, i >= j || (type(self[i].replicas) == int ? type(self[j].replicas) != int || self[i].replicas <= int(self[j].replicas) : type(self[j].replicas) == int || {'0%': 0, '1%': 1, '2%': 2, '3%': 3, '4%': 4, '5%': 5, '6%': 6, '7%': 7, '8%': 8, '9%': 9, '10%': 10, '11%': 11, '12%': 12, '13%': 13, '14%': 14, '15%': 15, '16%': 16, '17%': 17, '18%': 18, '19%': 19, '20%': 20, '21%': 21, '22%': 22, '23%': 23, '24%': 24, '25%': 25, '26%': 26, '27%': 27, '28%': 28, '29%': 29, '30%': 30, '31%': 31, '32%': 32, '33%': 33, '34%': 34, '35%': 35, '36%': 36, '37%': 37, '38%': 38, '39%': 39, '40%': 40, '41%': 41, '42%': 42, '43%': 43, '44%': 44, '45%': 45, '46%': 46, '47%': 47, '48%': 48, '49%': 49, '50%': 50, '51%': 51, '52%': 52, '53%': 53, '54%': 54, '55%': 55, '56%': 56, '57%': 57, '58%': 58, '59%': 59, '60%': 60, '61%': 61, '62%': 62, '63%': 63, '64%': 64, '65%': 65, '66%': 66, '67%': 67, '68%': 68, '69%': 69, '70%': 70, '71%': 71, '72%': 72, '73%': 73, '74%': 74, '75%': 75, '76%': 76, '77%': 77, '78%': 78, '79%': 79, '80%': 80, '81%': 81, '82%': 82, '83%': 83, '84%': 84, '85%': 85, '86%': 86, '87%': 87, '88%': 88, '89%': 89, '90%': 90, '91%': 91, '92%': 92, '93%': 93, '94%': 94, '95%': 95, '96%': 96, '97%': 97, '98%': 98, '99%': 99, '100%': 100}[self[i].replicas] <= {'0%': 0, '1%': 1, '2%': 2, '3%': 3, '4%': 4, '5%': 5, '6%': 6, '7%': 7, '8%': 8, '9%': 9, '10%': 10, '11%': 11, '12%': 12, '13%': 13, '14%': 14, '15%': 15, '16%': 16, '17%': 17, '18%': 18, '19%': 19, '20%': 20, '21%': 21, '22%': 22, '23%': 23, '24%': 24, '25%': 25, '26%': 26, '27%': 27, '28%': 28, '29%': 29, '30%': 30, '31%': 31, '32%': 32, '33%': 33, '34%': 34, '35%': 35, '36%': 36, '37%': 37, '38%': 38, '39%': 39, '40%': 40, '41%': 41, '42%': 42, '43%': 43, '44%': 44, '45%': 45, '46%': 46, '47%': 47, '48%': 48, '49%': 49, '50%': 50, '51%': 51, '52%': 52, '53%': 53, '54%': 54, '55%': 55, '56%': 56, '57%': 57, '58%': 58, '59%': 59, '60%': 60, '61%': 61, '62%': 62, '63%': 63, '64%': 64, '65%': 65, '66%': 66, '67%': 67, '68%': 68, '69%': 69, '70%': 70, '71%': 71, '72%': 72, '73%': 73, '74%': 74, '75%': 75, '76%': 76, '77%': 77, '78%': 78, '79%': 79, '80%': 80, '81%': 81, '82%': 82, '83%': 83, '84%': 84, '85%': 85, '86%': 86, '87%': 87, '88%': 88, '89%': 89, '90%': 90, '91%': 91, '92%': 92, '93%': 93, '94%': 94, '95%': 95, '96%': 96, '97%': 97, '98%': 98, '99%': 99, '100%': 100}[self[j].replicas])))"
                  trialPod:
                    description: Whether a pod that runs nothing first shows that the new template can start. False by default.
                    nullable: true
                    type: boolean
                  zoneKey:
                    description: A node label. One zone is finished before the next starts.
                    maxLength: 317
                    nullable: true
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              selector:
                description: "Selects the pods. A change recreates the workload, and relabels what it owns."
                properties:
                  matchExpressions:
                    items:
                      nullable: true
                      properties:
                        key:
                          nullable: true
                          type: string
                        operator:
                          nullable: true
                          type: string
                        values:
                          items:
                            nullable: true
                            type: string
                          nullable: true
                          type: array
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    nullable: true
                    type: array
                  matchLabels:
                    additionalProperties:
                      nullable: true
                      type: string
                    nullable: true
                    type: object
                type: object
                x-kubernetes-preserve-unknown-fields: true
              serviceName:
                description: The governing Service. A change recreates the set and replaces each pod once.
                nullable: true
                type: string
              storage:
                description: What happens to the data in the PVCs.
                nullable: true
                properties:
                  copy:
                    description: How data is copied.
                    nullable: true
                    properties:
                      keepOwners:
                        description: Whether files must keep their owners and modes. True by default; set false for storage that refuses chown.
                        nullable: true
                        type: boolean
                      whileRunning:
                        description: Whether a first copy is made while the pod runs. True by default; set false for storage that refuses a second mount.
                        nullable: true
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  copyFrom:
                    additionalProperties:
                      maxLength: 240
                      nullable: true
                      pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"
                      type: string
                    description: "For each PVC template, the prefix of the PVCs PREFIX-ORDINAL that hold its data. PVCs that do not exist yet are filled from them."
                    nullable: true
                    type: object
                  migration:
                    description: "With Copy, a PVC that cannot follow its template in place is replaced by a copy, and its volume is kept. None by default."
                    nullable: true
                    type: string
                    x-kubernetes-validations:
                    - message: "must be one of None, Copy"
                      rule: "self in ['None', 'Copy']"
                  snapshots:
                    description: "With this field, even an empty one, a pod's PVCs are snapshotted when it goes for a new template."
                    nullable: true
                    properties:
                      className:
                        description: "The VolumeSnapshotClass. Unset, the default class of each volume's CSI driver."
                        maxLength: 253
                        nullable: true
                        pattern: "^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$"
                        type: string
                      keep:
                        description: "How many releases' snapshots stay, besides those of the last good template. 2 by default."
                        format: int32
                        maximum: 2147483647
                        minimum: 1
                        nullable: true
                        type: integer
                      restoreOnRollback:
                        description: Whether a rollback restores the PVCs of a pod that was never Ready on the new template.
                        nullable: true
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              template:
                description: The pod template. Refloat adds nothing to it.
                properties:
                  metadata:
                    nullable: true
                    properties:
                      annotations:
                        additionalProperties:
                          nullable: true
                          type: string
                        nullable: true
                        type: object
                      creationTimestamp:
                        nullable: true
                        type: string
                      deletionGracePeriodSeconds:
                        format: int64
                        nullable: true
                        type: integer
                      deletionTimestamp:
                        nullable: true
                        type: string
                      finalizers:
                        items:
                          nullable: true
                          type: string
                        nullable: true
                        type: array
                      generateName:
                        nullable: true
                        type: string
                      generation:
                        format: int64
                        nullable: true
                        type: integer
                      labels:
                        additionalProperties:
                          nullable: true
                          type: string
                        nullable: true
                        type: object
                      name:
                        nullable: true
                        type: string
                      namespace:
                        nullable: true
                        type: string
                      ownerReferences:
                        items:
                          nullable: true
                          properties:
                            apiVersion:
                              nullable: true
                              type: string
                            blockOwnerDeletion:
                              nullable: true
                              type: boolean
                            controller:
                              nullable: true
                              type: boolean
                            kind:
                              nullable: true
                              type: string
                            name:
                              nullable: true
                              type: string
                            uid:
                              nullable: true
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        nullable: true
                        type: array
                      resourceVersion:
                        nullable: true
                        type: string
                      selfLink:
                        nullable: true
                        type: string
                      uid:
                        nullable: true
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  spec:
                    nullable: true
                    properties:
                      activeDeadlineSeconds:
                        format: int64
                        nullable: true
                        type: integer
                      affinity:
                        nullable: true
                        properties:
                          nodeAffinity:
                            nullable: true
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  nullable: true
                                  properties:
                                    preference:
                                      nullable: true
                                      properties:
                                        matchExpressions:
                                          items:
                                            nullable: true
                                            properties:
                                              key:
                                                nullable: true
                                                type: string
                                              operator:
                                                nullable: true
                                                type: string
                                              values:
                                                items:
                                                  nullable: true
                                                  type: string
                                                nullable: true
                                                type: array
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          type: array
                                        matchFields:
                                          items:
                                            nullable: true
                                            properties:
                                              key:
                                                nullable: true
                                                type: string
                                              operator:
                                                nullable: true
                                                type: string
                                              values:
                                                items:
                                                  nullable: true
                                                  type: string
                                                nullable: true
                                                type: array
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          type: array
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    weight:
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      type: integer
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                type: array
                              requiredDuringSchedulingIgnoredDuringExecution:
                                nullable: true
                                properties:
                                  nodeSelectorTerms:
                                    items:
                                      nullable: true
                                      properties:
                                        matchExpressions:
                                          items:
                                            nullable: true
                                            properties:
                                              key:
                                                nullable: true
                                                type: string
                                              operator:
                                                nullable: true
                                                type: string
                                              values:
                                                items:
                                                  nullable: true
                                                  type: string
                                                nullable: true
                                                type: array
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          type: array
                                        matchFields:
                                          items:
                                            nullable: true
                                            properties:
                                              key:
                                                nullable: true
                                                type: string
                                              operator:
                                                nullable: true
                                                type: string
                                              values:
                                                items:
                                                  nullable: true
                                                  type: string
                                                nullable: true
                                                type: array
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          type: array
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    nullable: true
                                    type: array
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          podAffinity:
                            nullable: true
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  nullable: true
                                  properties:
                                    podAffinityTerm:
                                      nullable: true
                                      properties:
                                        labelSelector:
                                          nullable: true
                                          properties:
                                            matchExpressions:
                                              items:
                                                nullable: true
                                                properties:
                                                  key:
                                                    nullable: true
                                                    type: string
                                                  operator:
                                                    nullable: true
                                                    type: string
                                                  values:
                                                    items:
                                                      nullable: true
                                                      type: string
                                                    nullable: true
                                                    type: array
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                              nullable: true
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                nullable: true
                                                type: string
                                              nullable: true
                                              type: object
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        matchLabelKeys:
                                          items:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: array
                                        mismatchLabelKeys:
                                          items:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: array
                                        namespaceSelector:
                                          nullable: true
                                          properties:
                                            matchExpressions:
                                              items:
                                                nullable: true
                                                properties:
                                                  key:
                                                    nullable: true
                                                    type: string
                                                  operator:
                                                    nullable: true
                                                    type: string
                                                  values:
                                                    items:
                                                      nullable: true
                                                      type: string
                                                    nullable: true
                                                    type: array
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                              nullable: true
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                nullable: true
                                                type: string
                                              nullable: true
                                              type: object
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        namespaces:
                                          items:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: array
                                        topologyKey:
                                          nullable: true
                                          type: string
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    weight:
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      type: integer
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                type: array
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  nullable: true
                                  properties:
                                    labelSelector:
                                      nullable: true
                                      properties:
                                        matchExpressions:
                                          items:
                                            nullable: true
                                            properties:
                                              key:
                                                nullable: true
                                                type: string
                                              operator:
                                                nullable: true
                                                type: string
                                              values:
                                                items:
                                                  nullable: true
                                                  type: string
                                                nullable: true
                                                type: array
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: object
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    matchLabelKeys:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                    mismatchLabelKeys:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                    namespaceSelector:
                                      nullable: true
                                      properties:
                                        matchExpressions:
                                          items:
                                            nullable: true
                                            properties:
                                              key:
                                                nullable: true
                                                type: string
                                              operator:
                                                nullable: true
                                                type: string
                                              values:
                                                items:
                                                  nullable: true
                                                  type: string
                                                nullable: true
                                                type: array
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: object
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    namespaces:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                    topologyKey:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                type: array
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          podAntiAffinity:
                            nullable: true
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  nullable: true
                                  properties:
                                    podAffinityTerm:
                                      nullable: true
                                      properties:
                                        labelSelector:
                                          nullable: true
                                          properties:
                                            matchExpressions:
                                              items:
                                                nullable: true
                                                properties:
                                                  key:
                                                    nullable: true
                                                    type: string
                                                  operator:
                                                    nullable: true
                                                    type: string
                                                  values:
                                                    items:
                                                      nullable: true
                                                      type: string
                                                    nullable: true
                                                    type: array
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                              nullable: true
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                nullable: true
                                                type: string
                                              nullable: true
                                              type: object
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        matchLabelKeys:
                                          items:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: array
                                        mismatchLabelKeys:
                                          items:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: array
                                        namespaceSelector:
                                          nullable: true
                                          properties:
                                            matchExpressions:
                                              items:
                                                nullable: true
                                                properties:
                                                  key:
                                                    nullable: true
                                                    type: string
                                                  operator:
                                                    nullable: true
                                                    type: string
                                                  values:
                                                    items:
                                                      nullable: true
                                                      type: string
                                                    nullable: true
                                                    type: array
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                              nullable: true
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                nullable: true
                                                type: string
                                              nullable: true
                                              type: object
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        namespaces:
                                          items:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: array
                                        topologyKey:
                                          nullable: true
                                          type: string
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    weight:
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      type: integer
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                type: array
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  nullable: true
                                  properties:
                                    labelSelector:
                                      nullable: true
                                      properties:
                                        matchExpressions:
                                          items:
                                            nullable: true
                                            properties:
                                              key:
                                                nullable: true
                                                type: string
                                              operator:
                                                nullable: true
                                                type: string
                                              values:
                                                items:
                                                  nullable: true
                                                  type: string
                                                nullable: true
                                                type: array
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: object
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    matchLabelKeys:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                    mismatchLabelKeys:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                    namespaceSelector:
                                      nullable: true
                                      properties:
                                        matchExpressions:
                                          items:
                                            nullable: true
                                            properties:
                                              key:
                                                nullable: true
                                                type: string
                                              operator:
                                                nullable: true
                                                type: string
                                              values:
                                                items:
                                                  nullable: true
                                                  type: string
                                                nullable: true
                                                type: array
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: object
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    namespaces:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                    topologyKey:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                type: array
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      automountServiceAccountToken:
                        nullable: true
                        type: boolean
                      containers:
                        items:
                          nullable: true
                          properties:
                            args:
                              items:
                                nullable: true
                                type: string
                              nullable: true
                              type: array
                            command:
                              items:
                                nullable: true
                                type: string
                              nullable: true
                              type: array
                            env:
                              items:
                                nullable: true
                                properties:
                                  name:
                                    nullable: true
                                    type: string
                                  value:
                                    nullable: true
                                    type: string
                                  valueFrom:
                                    nullable: true
                                    properties:
                                      configMapKeyRef:
                                        nullable: true
                                        properties:
                                          key:
                                            nullable: true
                                            type: string
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      fieldRef:
                                        nullable: true
                                        properties:
                                          apiVersion:
                                            nullable: true
                                            type: string
                                          fieldPath:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      fileKeyRef:
                                        nullable: true
                                        properties:
                                          key:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                          path:
                                            nullable: true
                                            type: string
                                          volumeName:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      resourceFieldRef:
                                        nullable: true
                                        properties:
                                          containerName:
                                            nullable: true
                                            type: string
                                          divisor:
                                            maxItems: 0
                                            maxLength: 64
                                            maxProperties: 0
                                            not:
                                              enum:
                                              - true
                                              - false
                                            nullable: true
                                            pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                                            x-kubernetes-preserve-unknown-fields: true
                                          resource:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      secretKeyRef:
                                        nullable: true
                                        properties:
                                          key:
                                            nullable: true
                                            type: string
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            envFrom:
                              items:
                                nullable: true
                                properties:
                                  configMapRef:
                                    nullable: true
                                    properties:
                                      name:
                                        nullable: true
                                        type: string
                                      optional:
                                        nullable: true
                                        type: boolean
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  prefix:
                                    nullable: true
                                    type: string
                                  secretRef:
                                    nullable: true
                                    properties:
                                      name:
                                        nullable: true
                                        type: string
                                      optional:
                                        nullable: true
                                        type: boolean
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            image:
                              nullable: true
                              type: string
                            imagePullPolicy:
                              nullable: true
                              type: string
                            lifecycle:
                              nullable: true
                              properties:
                                postStart:
                                  nullable: true
                                  properties:
                                    exec:
                                      nullable: true
                                      properties:
                                        command:
                                          items:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: array
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    httpGet:
                                      nullable: true
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          items:
                                            nullable: true
                                            properties:
                                              name:
                                                nullable: true
                                                type: string
                                              value:
                                                nullable: true
                                                type: string
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          type: array
                                        path:
                                          nullable: true
                                          type: string
                                        port:
                                          maximum: 2147483647
                                          minimum: -2147483648
                                          nullable: true
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    sleep:
                                      nullable: true
                                      properties:
                                        seconds:
                                          format: int64
                                          nullable: true
                                          type: integer
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    tcpSocket:
                                      nullable: true
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          maximum: 2147483647
                                          minimum: -2147483648
                                          nullable: true
                                          x-kubernetes-int-or-string: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                preStop:
                                  nullable: true
                                  properties:
                                    exec:
                                      nullable: true
                                      properties:
                                        command:
                                          items:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: array
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    httpGet:
                                      nullable: true
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          items:
                                            nullable: true
                                            properties:
                                              name:
                                                nullable: true
                                                type: string
                                              value:
                                                nullable: true
                                                type: string
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          type: array
                                        path:
                                          nullable: true
                                          type: string
                                        port:
                                          maximum: 2147483647
                                          minimum: -2147483648
                                          nullable: true
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    sleep:
                                      nullable: true
                                      properties:
                                        seconds:
                                          format: int64
                                          nullable: true
                                          type: integer
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    tcpSocket:
                                      nullable: true
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          maximum: 2147483647
                                          minimum: -2147483648
                                          nullable: true
                                          x-kubernetes-int-or-string: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                stopSignal:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            livenessProbe:
                              nullable: true
                              properties:
                                exec:
                                  nullable: true
                                  properties:
                                    command:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                failureThreshold:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                httpGet:
                                  nullable: true
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      items:
                                        nullable: true
                                        properties:
                                          name:
                                            nullable: true
                                            type: string
                                          value:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      nullable: true
                                      type: array
                                    path:
                                      nullable: true
                                      type: string
                                    port:
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                initialDelaySeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                terminationGracePeriodSeconds:
                                  format: int64
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            name:
                              nullable: true
                              type: string
                            ports:
                              items:
                                nullable: true
                                properties:
                                  containerPort:
                                    format: int32
                                    maximum: 2147483647
                                    minimum: -2147483648
                                    nullable: true
                                    type: integer
                                  hostIP:
                                    nullable: true
                                    type: string
                                  hostPort:
                                    format: int32
                                    maximum: 2147483647
                                    minimum: -2147483648
                                    nullable: true
                                    type: integer
                                  name:
                                    nullable: true
                                    type: string
                                  protocol:
                                    nullable: true
                                    type: string
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            readinessProbe:
                              nullable: true
                              properties:
                                exec:
                                  nullable: true
                                  properties:
                                    command:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                failureThreshold:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                httpGet:
                                  nullable: true
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      items:
                                        nullable: true
                                        properties:
                                          name:
                                            nullable: true
                                            type: string
                                          value:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      nullable: true
                                      type: array
                                    path:
                                      nullable: true
                                      type: string
                                    port:
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                initialDelaySeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                terminationGracePeriodSeconds:
                                  format: int64
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            resizePolicy:
                              items:
                                nullable: true
                                properties:
                                  resourceName:
                                    nullable: true
                                    type: string
                                  restartPolicy:
                                    nullable: true
                                    type: string
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            resources:
                              nullable: true
                              properties:
                                claims:
                                  items:
                                    nullable: true
                                    properties:
                                      name:
                                        nullable: true
                                        type: string
                                      request:
                                        nullable: true
                                        type: string
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  nullable: true
                                  type: array
                                limits:
                                  additionalProperties:
                                    maxItems: 0
                                    maxLength: 64
                                    maxProperties: 0
                                    not:
                                      enum:
                                      - true
                                      - false
                                    nullable: true
                                    pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                                    x-kubernetes-preserve-unknown-fields: true
                                  nullable: true
                                  type: object
                                requests:
                                  additionalProperties:
                                    maxItems: 0
                                    maxLength: 64
                                    maxProperties: 0
                                    not:
                                      enum:
                                      - true
                                      - false
                                    nullable: true
                                    pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                                    x-kubernetes-preserve-unknown-fields: true
                                  nullable: true
                                  type: object
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            restartPolicy:
                              nullable: true
                              type: string
                            restartPolicyRules:
                              items:
                                nullable: true
                                properties:
                                  action:
                                    nullable: true
                                    type: string
                                  exitCodes:
                                    nullable: true
                                    properties:
                                      operator:
                                        nullable: true
                                        type: string
                                      values:
                                        items:
                                          format: int32
                                          maximum: 2147483647
                                          minimum: -2147483648
                                          nullable: true
                                          type: integer
                                        nullable: true
                                        type: array
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            securityContext:
                              nullable: true
                              properties:
                                allowPrivilegeEscalation:
                                  nullable: true
                                  type: boolean
                                appArmorProfile:
                                  nullable: true
                                  properties:
                                    localhostProfile:
                                      nullable: true
                                      type: string
                                    type:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                capabilities:
                                  nullable: true
                                  properties:
                                    add:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                    drop:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                privileged:
                                  nullable: true
                                  type: boolean
                                procMount:
                                  nullable: true
                                  type: string
                                readOnlyRootFilesystem:
                                  nullable: true
                                  type: boolean
                                runAsGroup:
                                  format: int64
                                  nullable: true
                                  type: integer
                                runAsNonRoot:
                                  nullable: true
                                  type: boolean
                                runAsUser:
                                  format: int64
                                  nullable: true
                                  type: integer
                                seLinuxOptions:
                                  nullable: true
                                  properties:
                                    level:
                                      nullable: true
                                      type: string
                                    role:
                                      nullable: true
                                      type: string
                                    type:
                                      nullable: true
                                      type: string
                                    user:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                seccompProfile:
                                  nullable: true
                                  properties:
                                    localhostProfile:
                                      nullable: true
                                      type: string
                                    type:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                windowsOptions:
                                  nullable: true
                                  properties:
                                    gmsaCredentialSpec:
                                      nullable: true
                                      type: string
                                    gmsaCredentialSpecName:
                                      nullable: true
                                      type: string
                                    hostProcess:
                                      nullable: true
                                      type: boolean
                                    runAsUserName:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            startupProbe:
                              nullable: true
                              properties:
                                exec:
                                  nullable: true
                                  properties:
                                    command:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                failureThreshold:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                httpGet:
                                  nullable: true
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      items:
                                        nullable: true
                                        properties:
                                          name:
                                            nullable: true
                                            type: string
                                          value:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      nullable: true
                                      type: array
                                    path:
                                      nullable: true
                                      type: string
                                    port:
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                initialDelaySeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                terminationGracePeriodSeconds:
                                  format: int64
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            stdin:
                              nullable: true
                              type: boolean
                            stdinOnce:
                              nullable: true
                              type: boolean
                            terminationMessagePath:
                              nullable: true
                              type: string
                            terminationMessagePolicy:
                              nullable: true
                              type: string
                            tty:
                              nullable: true
                              type: boolean
                            volumeDevices:
                              items:
                                nullable: true
                                properties:
                                  devicePath:
                                    nullable: true
                                    type: string
                                  name:
                                    nullable: true
                                    type: string
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            volumeMounts:
                              items:
                                nullable: true
                                properties:
                                  bindMountOptions:
                                    items:
                                      nullable: true
                                      type: string
                                    nullable: true
                                    type: array
                                  mountPath:
                                    nullable: true
                                    type: string
                                  mountPropagation:
                                    nullable: true
                                    type: string
                                  name:
                                    nullable: true
                                    type: string
                                  readOnly:
                                    nullable: true
                                    type: boolean
                                  recursiveReadOnly:
                                    nullable: true
                                    type: string
                                  subPath:
                                    nullable: true
                                    type: string
                                  subPathExpr:
                                    nullable: true
                                    type: string
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            workingDir:
                              nullable: true
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        nullable: true
                        type: array
                      dnsConfig:
                        nullable: true
                        properties:
                          nameservers:
                            items:
                              nullable: true
                              type: string
                            nullable: true
                            type: array
                          options:
                            items:
                              nullable: true
                              properties:
                                name:
                                  nullable: true
                                  type: string
                                value:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            nullable: true
                            type: array
                          searches:
                            items:
                              nullable: true
                              type: string
                            nullable: true
                            type: array
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      dnsPolicy:
                        nullable: true
                        type: string
                      enableServiceLinks:
                        nullable: true
                        type: boolean
                      ephemeralContainers:
                        items:
                          nullable: true
                          properties:
                            args:
                              items:
                                nullable: true
                                type: string
                              nullable: true
                              type: array
                            command:
                              items:
                                nullable: true
                                type: string
                              nullable: true
                              type: array
                            env:
                              items:
                                nullable: true
                                properties:
                                  name:
                                    nullable: true
                                    type: string
                                  value:
                                    nullable: true
                                    type: string
                                  valueFrom:
                                    nullable: true
                                    properties:
                                      configMapKeyRef:
                                        nullable: true
                                        properties:
                                          key:
                                            nullable: true
                                            type: string
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      fieldRef:
                                        nullable: true
                                        properties:
                                          apiVersion:
                                            nullable: true
                                            type: string
                                          fieldPath:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      fileKeyRef:
                                        nullable: true
                                        properties:
                                          key:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                          path:
                                            nullable: true
                                            type: string
                                          volumeName:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      resourceFieldRef:
                                        nullable: true
                                        properties:
                                          containerName:
                                            nullable: true
                                            type: string
                                          divisor:
                                            maxItems: 0
                                            maxLength: 64
                                            maxProperties: 0
                                            not:
                                              enum:
                                              - true
                                              - false
                                            nullable: true
                                            pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                                            x-kubernetes-preserve-unknown-fields: true
                                          resource:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      secretKeyRef:
                                        nullable: true
                                        properties:
                                          key:
                                            nullable: true
                                            type: string
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            envFrom:
                              items:
                                nullable: true
                                properties:
                                  configMapRef:
                                    nullable: true
                                    properties:
                                      name:
                                        nullable: true
                                        type: string
                                      optional:
                                        nullable: true
                                        type: boolean
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  prefix:
                                    nullable: true
                                    type: string
                                  secretRef:
                                    nullable: true
                                    properties:
                                      name:
                                        nullable: true
                                        type: string
                                      optional:
                                        nullable: true
                                        type: boolean
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            image:
                              nullable: true
                              type: string
                            imagePullPolicy:
                              nullable: true
                              type: string
                            lifecycle:
                              nullable: true
                              properties:
                                postStart:
                                  nullable: true
                                  properties:
                                    exec:
                                      nullable: true
                                      properties:
                                        command:
                                          items:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: array
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    httpGet:
                                      nullable: true
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          items:
                                            nullable: true
                                            properties:
                                              name:
                                                nullable: true
                                                type: string
                                              value:
                                                nullable: true
                                                type: string
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          type: array
                                        path:
                                          nullable: true
                                          type: string
                                        port:
                                          maximum: 2147483647
                                          minimum: -2147483648
                                          nullable: true
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    sleep:
                                      nullable: true
                                      properties:
                                        seconds:
                                          format: int64
                                          nullable: true
                                          type: integer
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    tcpSocket:
                                      nullable: true
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          maximum: 2147483647
                                          minimum: -2147483648
                                          nullable: true
                                          x-kubernetes-int-or-string: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                preStop:
                                  nullable: true
                                  properties:
                                    exec:
                                      nullable: true
                                      properties:
                                        command:
                                          items:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: array
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    httpGet:
                                      nullable: true
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          items:
                                            nullable: true
                                            properties:
                                              name:
                                                nullable: true
                                                type: string
                                              value:
                                                nullable: true
                                                type: string
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          type: array
                                        path:
                                          nullable: true
                                          type: string
                                        port:
                                          maximum: 2147483647
                                          minimum: -2147483648
                                          nullable: true
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    sleep:
                                      nullable: true
                                      properties:
                                        seconds:
                                          format: int64
                                          nullable: true
                                          type: integer
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    tcpSocket:
                                      nullable: true
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          maximum: 2147483647
                                          minimum: -2147483648
                                          nullable: true
                                          x-kubernetes-int-or-string: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                stopSignal:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            livenessProbe:
                              nullable: true
                              properties:
                                exec:
                                  nullable: true
                                  properties:
                                    command:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                failureThreshold:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                httpGet:
                                  nullable: true
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      items:
                                        nullable: true
                                        properties:
                                          name:
                                            nullable: true
                                            type: string
                                          value:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      nullable: true
                                      type: array
                                    path:
                                      nullable: true
                                      type: string
                                    port:
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                initialDelaySeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                terminationGracePeriodSeconds:
                                  format: int64
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            name:
                              nullable: true
                              type: string
                            ports:
                              items:
                                nullable: true
                                properties:
                                  containerPort:
                                    format: int32
                                    maximum: 2147483647
                                    minimum: -2147483648
                                    nullable: true
                                    type: integer
                                  hostIP:
                                    nullable: true
                                    type: string
                                  hostPort:
                                    format: int32
                                    maximum: 2147483647
                                    minimum: -2147483648
                                    nullable: true
                                    type: integer
                                  name:
                                    nullable: true
                                    type: string
                                  protocol:
                                    nullable: true
                                    type: string
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            readinessProbe:
                              nullable: true
                              properties:
                                exec:
                                  nullable: true
                                  properties:
                                    command:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                failureThreshold:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                httpGet:
                                  nullable: true
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      items:
                                        nullable: true
                                        properties:
                                          name:
                                            nullable: true
                                            type: string
                                          value:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      nullable: true
                                      type: array
                                    path:
                                      nullable: true
                                      type: string
                                    port:
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                initialDelaySeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                terminationGracePeriodSeconds:
                                  format: int64
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            resizePolicy:
                              items:
                                nullable: true
                                properties:
                                  resourceName:
                                    nullable: true
                                    type: string
                                  restartPolicy:
                                    nullable: true
                                    type: string
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            resources:
                              nullable: true
                              properties:
                                claims:
                                  items:
                                    nullable: true
                                    properties:
                                      name:
                                        nullable: true
                                        type: string
                                      request:
                                        nullable: true
                                        type: string
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  nullable: true
                                  type: array
                                limits:
                                  additionalProperties:
                                    maxItems: 0
                                    maxLength: 64
                                    maxProperties: 0
                                    not:
                                      enum:
                                      - true
                                      - false
                                    nullable: true
                                    pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                                    x-kubernetes-preserve-unknown-fields: true
                                  nullable: true
                                  type: object
                                requests:
                                  additionalProperties:
                                    maxItems: 0
                                    maxLength: 64
                                    maxProperties: 0
                                    not:
                                      enum:
                                      - true
                                      - false
                                    nullable: true
                                    pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                                    x-kubernetes-preserve-unknown-fields: true
                                  nullable: true
                                  type: object
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            restartPolicy:
                              nullable: true
                              type: string
                            restartPolicyRules:
                              items:
                                nullable: true
                                properties:
                                  action:
                                    nullable: true
                                    type: string
                                  exitCodes:
                                    nullable: true
                                    properties:
                                      operator:
                                        nullable: true
                                        type: string
                                      values:
                                        items:
                                          format: int32
                                          maximum: 2147483647
                                          minimum: -2147483648
                                          nullable: true
                                          type: integer
                                        nullable: true
                                        type: array
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            securityContext:
                              nullable: true
                              properties:
                                allowPrivilegeEscalation:
                                  nullable: true
                                  type: boolean
                                appArmorProfile:
                                  nullable: true
                                  properties:
                                    localhostProfile:
                                      nullable: true
                                      type: string
                                    type:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                capabilities:
                                  nullable: true
                                  properties:
                                    add:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                    drop:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                privileged:
                                  nullable: true
                                  type: boolean
                                procMount:
                                  nullable: true
                                  type: string
                                readOnlyRootFilesystem:
                                  nullable: true
                                  type: boolean
                                runAsGroup:
                                  format: int64
                                  nullable: true
                                  type: integer
                                runAsNonRoot:
                                  nullable: true
                                  type: boolean
                                runAsUser:
                                  format: int64
                                  nullable: true
                                  type: integer
                                seLinuxOptions:
                                  nullable: true
                                  properties:
                                    level:
                                      nullable: true
                                      type: string
                                    role:
                                      nullable: true
                                      type: string
                                    type:
                                      nullable: true
                                      type: string
                                    user:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                seccompProfile:
                                  nullable: true
                                  properties:
                                    localhostProfile:
                                      nullable: true
                                      type: string
                                    type:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                windowsOptions:
                                  nullable: true
                                  properties:
                                    gmsaCredentialSpec:
                                      nullable: true
                                      type: string
                                    gmsaCredentialSpecName:
                                      nullable: true
                                      type: string
                                    hostProcess:
                                      nullable: true
                                      type: boolean
                                    runAsUserName:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            startupProbe:
                              nullable: true
                              properties:
                                exec:
                                  nullable: true
                                  properties:
                                    command:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                failureThreshold:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                httpGet:
                                  nullable: true
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      items:
                                        nullable: true
                                        properties:
                                          name:
                                            nullable: true
                                            type: string
                                          value:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      nullable: true
                                      type: array
                                    path:
                                      nullable: true
                                      type: string
                                    port:
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                initialDelaySeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                terminationGracePeriodSeconds:
                                  format: int64
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            stdin:
                              nullable: true
                              type: boolean
                            stdinOnce:
                              nullable: true
                              type: boolean
                            targetContainerName:
                              nullable: true
                              type: string
                            terminationMessagePath:
                              nullable: true
                              type: string
                            terminationMessagePolicy:
                              nullable: true
                              type: string
                            tty:
                              nullable: true
                              type: boolean
                            volumeDevices:
                              items:
                                nullable: true
                                properties:
                                  devicePath:
                                    nullable: true
                                    type: string
                                  name:
                                    nullable: true
                                    type: string
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            volumeMounts:
                              items:
                                nullable: true
                                properties:
                                  bindMountOptions:
                                    items:
                                      nullable: true
                                      type: string
                                    nullable: true
                                    type: array
                                  mountPath:
                                    nullable: true
                                    type: string
                                  mountPropagation:
                                    nullable: true
                                    type: string
                                  name:
                                    nullable: true
                                    type: string
                                  readOnly:
                                    nullable: true
                                    type: boolean
                                  recursiveReadOnly:
                                    nullable: true
                                    type: string
                                  subPath:
                                    nullable: true
                                    type: string
                                  subPathExpr:
                                    nullable: true
                                    type: string
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            workingDir:
                              nullable: true
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        nullable: true
                        type: array
                      evictionResponders:
                        items:
                          nullable: true
                          properties:
                            name:
                              nullable: true
                              type: string
                            priority:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              nullable: true
                              type: integer
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        nullable: true
                        type: array
                      hostAliases:
                        items:
                          nullable: true
                          properties:
                            hostnames:
                              items:
                                nullable: true
                                type: string
                              nullable: true
                              type: array
                            ip:
                              nullable: true
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        nullable: true
                        type: array
                      hostIPC:
                        nullable: true
                        type: boolean
                      hostNetwork:
                        nullable: true
                        type: boolean
                      hostPID:
                        nullable: true
                        type: boolean
                      hostUsers:
                        nullable: true
                        type: boolean
                      hostname:
                        nullable: true
                        type: string
                      hostnameOverride:
                        nullable: true
                        type: string
                      imagePullSecrets:
                        items:
                          nullable: true
                          properties:
                            name:
                              nullable: true
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        nullable: true
                        type: array
                      initContainers:
                        items:
                          nullable: true
                          properties:
                            args:
                              items:
                                nullable: true
                                type: string
                              nullable: true
                              type: array
                            command:
                              items:
                                nullable: true
                                type: string
                              nullable: true
                              type: array
                            env:
                              items:
                                nullable: true
                                properties:
                                  name:
                                    nullable: true
                                    type: string
                                  value:
                                    nullable: true
                                    type: string
                                  valueFrom:
                                    nullable: true
                                    properties:
                                      configMapKeyRef:
                                        nullable: true
                                        properties:
                                          key:
                                            nullable: true
                                            type: string
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      fieldRef:
                                        nullable: true
                                        properties:
                                          apiVersion:
                                            nullable: true
                                            type: string
                                          fieldPath:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      fileKeyRef:
                                        nullable: true
                                        properties:
                                          key:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                          path:
                                            nullable: true
                                            type: string
                                          volumeName:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      resourceFieldRef:
                                        nullable: true
                                        properties:
                                          containerName:
                                            nullable: true
                                            type: string
                                          divisor:
                                            maxItems: 0
                                            maxLength: 64
                                            maxProperties: 0
                                            not:
                                              enum:
                                              - true
                                              - false
                                            nullable: true
                                            pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                                            x-kubernetes-preserve-unknown-fields: true
                                          resource:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      secretKeyRef:
                                        nullable: true
                                        properties:
                                          key:
                                            nullable: true
                                            type: string
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            envFrom:
                              items:
                                nullable: true
                                properties:
                                  configMapRef:
                                    nullable: true
                                    properties:
                                      name:
                                        nullable: true
                                        type: string
                                      optional:
                                        nullable: true
                                        type: boolean
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  prefix:
                                    nullable: true
                                    type: string
                                  secretRef:
                                    nullable: true
                                    properties:
                                      name:
                                        nullable: true
                                        type: string
                                      optional:
                                        nullable: true
                                        type: boolean
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            image:
                              nullable: true
                              type: string
                            imagePullPolicy:
                              nullable: true
                              type: string
                            lifecycle:
                              nullable: true
                              properties:
                                postStart:
                                  nullable: true
                                  properties:
                                    exec:
                                      nullable: true
                                      properties:
                                        command:
                                          items:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: array
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    httpGet:
                                      nullable: true
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          items:
                                            nullable: true
                                            properties:
                                              name:
                                                nullable: true
                                                type: string
                                              value:
                                                nullable: true
                                                type: string
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          type: array
                                        path:
                                          nullable: true
                                          type: string
                                        port:
                                          maximum: 2147483647
                                          minimum: -2147483648
                                          nullable: true
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    sleep:
                                      nullable: true
                                      properties:
                                        seconds:
                                          format: int64
                                          nullable: true
                                          type: integer
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    tcpSocket:
                                      nullable: true
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          maximum: 2147483647
                                          minimum: -2147483648
                                          nullable: true
                                          x-kubernetes-int-or-string: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                preStop:
                                  nullable: true
                                  properties:
                                    exec:
                                      nullable: true
                                      properties:
                                        command:
                                          items:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: array
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    httpGet:
                                      nullable: true
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          items:
                                            nullable: true
                                            properties:
                                              name:
                                                nullable: true
                                                type: string
                                              value:
                                                nullable: true
                                                type: string
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          type: array
                                        path:
                                          nullable: true
                                          type: string
                                        port:
                                          maximum: 2147483647
                                          minimum: -2147483648
                                          nullable: true
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    sleep:
                                      nullable: true
                                      properties:
                                        seconds:
                                          format: int64
                                          nullable: true
                                          type: integer
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    tcpSocket:
                                      nullable: true
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          maximum: 2147483647
                                          minimum: -2147483648
                                          nullable: true
                                          x-kubernetes-int-or-string: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                stopSignal:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            livenessProbe:
                              nullable: true
                              properties:
                                exec:
                                  nullable: true
                                  properties:
                                    command:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                failureThreshold:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                httpGet:
                                  nullable: true
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      items:
                                        nullable: true
                                        properties:
                                          name:
                                            nullable: true
                                            type: string
                                          value:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      nullable: true
                                      type: array
                                    path:
                                      nullable: true
                                      type: string
                                    port:
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                initialDelaySeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                terminationGracePeriodSeconds:
                                  format: int64
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            name:
                              nullable: true
                              type: string
                            ports:
                              items:
                                nullable: true
                                properties:
                                  containerPort:
                                    format: int32
                                    maximum: 2147483647
                                    minimum: -2147483648
                                    nullable: true
                                    type: integer
                                  hostIP:
                                    nullable: true
                                    type: string
                                  hostPort:
                                    format: int32
                                    maximum: 2147483647
                                    minimum: -2147483648
                                    nullable: true
                                    type: integer
                                  name:
                                    nullable: true
                                    type: string
                                  protocol:
                                    nullable: true
                                    type: string
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            readinessProbe:
                              nullable: true
                              properties:
                                exec:
                                  nullable: true
                                  properties:
                                    command:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                failureThreshold:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                httpGet:
                                  nullable: true
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      items:
                                        nullable: true
                                        properties:
                                          name:
                                            nullable: true
                                            type: string
                                          value:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      nullable: true
                                      type: array
                                    path:
                                      nullable: true
                                      type: string
                                    port:
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                initialDelaySeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                terminationGracePeriodSeconds:
                                  format: int64
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            resizePolicy:
                              items:
                                nullable: true
                                properties:
                                  resourceName:
                                    nullable: true
                                    type: string
                                  restartPolicy:
                                    nullable: true
                                    type: string
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            resources:
                              nullable: true
                              properties:
                                claims:
                                  items:
                                    nullable: true
                                    properties:
                                      name:
                                        nullable: true
                                        type: string
                                      request:
                                        nullable: true
                                        type: string
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  nullable: true
                                  type: array
                                limits:
                                  additionalProperties:
                                    maxItems: 0
                                    maxLength: 64
                                    maxProperties: 0
                                    not:
                                      enum:
                                      - true
                                      - false
                                    nullable: true
                                    pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                                    x-kubernetes-preserve-unknown-fields: true
                                  nullable: true
                                  type: object
                                requests:
                                  additionalProperties:
                                    maxItems: 0
                                    maxLength: 64
                                    maxProperties: 0
                                    not:
                                      enum:
                                      - true
                                      - false
                                    nullable: true
                                    pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                                    x-kubernetes-preserve-unknown-fields: true
                                  nullable: true
                                  type: object
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            restartPolicy:
                              nullable: true
                              type: string
                            restartPolicyRules:
                              items:
                                nullable: true
                                properties:
                                  action:
                                    nullable: true
                                    type: string
                                  exitCodes:
                                    nullable: true
                                    properties:
                                      operator:
                                        nullable: true
                                        type: string
                                      values:
                                        items:
                                          format: int32
                                          maximum: 2147483647
                                          minimum: -2147483648
                                          nullable: true
                                          type: integer
                                        nullable: true
                                        type: array
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            securityContext:
                              nullable: true
                              properties:
                                allowPrivilegeEscalation:
                                  nullable: true
                                  type: boolean
                                appArmorProfile:
                                  nullable: true
                                  properties:
                                    localhostProfile:
                                      nullable: true
                                      type: string
                                    type:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                capabilities:
                                  nullable: true
                                  properties:
                                    add:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                    drop:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                privileged:
                                  nullable: true
                                  type: boolean
                                procMount:
                                  nullable: true
                                  type: string
                                readOnlyRootFilesystem:
                                  nullable: true
                                  type: boolean
                                runAsGroup:
                                  format: int64
                                  nullable: true
                                  type: integer
                                runAsNonRoot:
                                  nullable: true
                                  type: boolean
                                runAsUser:
                                  format: int64
                                  nullable: true
                                  type: integer
                                seLinuxOptions:
                                  nullable: true
                                  properties:
                                    level:
                                      nullable: true
                                      type: string
                                    role:
                                      nullable: true
                                      type: string
                                    type:
                                      nullable: true
                                      type: string
                                    user:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                seccompProfile:
                                  nullable: true
                                  properties:
                                    localhostProfile:
                                      nullable: true
                                      type: string
                                    type:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                windowsOptions:
                                  nullable: true
                                  properties:
                                    gmsaCredentialSpec:
                                      nullable: true
                                      type: string
                                    gmsaCredentialSpecName:
                                      nullable: true
                                      type: string
                                    hostProcess:
                                      nullable: true
                                      type: boolean
                                    runAsUserName:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            startupProbe:
                              nullable: true
                              properties:
                                exec:
                                  nullable: true
                                  properties:
                                    command:
                                      items:
                                        nullable: true
                                        type: string
                                      nullable: true
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                failureThreshold:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                httpGet:
                                  nullable: true
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      items:
                                        nullable: true
                                        properties:
                                          name:
                                            nullable: true
                                            type: string
                                          value:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      nullable: true
                                      type: array
                                    path:
                                      nullable: true
                                      type: string
                                    port:
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                initialDelaySeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                terminationGracePeriodSeconds:
                                  format: int64
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            stdin:
                              nullable: true
                              type: boolean
                            stdinOnce:
                              nullable: true
                              type: boolean
                            terminationMessagePath:
                              nullable: true
                              type: string
                            terminationMessagePolicy:
                              nullable: true
                              type: string
                            tty:
                              nullable: true
                              type: boolean
                            volumeDevices:
                              items:
                                nullable: true
                                properties:
                                  devicePath:
                                    nullable: true
                                    type: string
                                  name:
                                    nullable: true
                                    type: string
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            volumeMounts:
                              items:
                                nullable: true
                                properties:
                                  bindMountOptions:
                                    items:
                                      nullable: true
                                      type: string
                                    nullable: true
                                    type: array
                                  mountPath:
                                    nullable: true
                                    type: string
                                  mountPropagation:
                                    nullable: true
                                    type: string
                                  name:
                                    nullable: true
                                    type: string
                                  readOnly:
                                    nullable: true
                                    type: boolean
                                  recursiveReadOnly:
                                    nullable: true
                                    type: string
                                  subPath:
                                    nullable: true
                                    type: string
                                  subPathExpr:
                                    nullable: true
                                    type: string
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            workingDir:
                              nullable: true
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        nullable: true
                        type: array
                      nodeName:
                        nullable: true
                        type: string
                      nodeSelector:
                        additionalProperties:
                          nullable: true
                          type: string
                        nullable: true
                        type: object
                      os:
                        nullable: true
                        properties:
                          name:
                            nullable: true
                            type: string
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      overhead:
                        additionalProperties:
                          maxItems: 0
                          maxLength: 64
                          maxProperties: 0
                          not:
                            enum:
                            - true
                            - false
                          nullable: true
                          pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                          x-kubernetes-preserve-unknown-fields: true
                        nullable: true
                        type: object
                      preemptionPolicy:
                        nullable: true
                        type: string
                      priority:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483648
                        nullable: true
                        type: integer
                      priorityClassName:
                        nullable: true
                        type: string
                      readinessGates:
                        items:
                          nullable: true
                          properties:
                            conditionType:
                              nullable: true
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        nullable: true
                        type: array
                      resourceClaims:
                        items:
                          nullable: true
                          properties:
                            name:
                              nullable: true
                              type: string
                            resourceClaimName:
                              nullable: true
                              type: string
                            resourceClaimTemplateName:
                              nullable: true
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        nullable: true
                        type: array
                      resources:
                        nullable: true
                        properties:
                          claims:
                            items:
                              nullable: true
                              properties:
                                name:
                                  nullable: true
                                  type: string
                                request:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            nullable: true
                            type: array
                          limits:
                            additionalProperties:
                              maxItems: 0
                              maxLength: 64
                              maxProperties: 0
                              not:
                                enum:
                                - true
                                - false
                              nullable: true
                              pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                              x-kubernetes-preserve-unknown-fields: true
                            nullable: true
                            type: object
                          requests:
                            additionalProperties:
                              maxItems: 0
                              maxLength: 64
                              maxProperties: 0
                              not:
                                enum:
                                - true
                                - false
                              nullable: true
                              pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                              x-kubernetes-preserve-unknown-fields: true
                            nullable: true
                            type: object
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      restartPolicy:
                        nullable: true
                        type: string
                      runtimeClassName:
                        nullable: true
                        type: string
                      schedulerName:
                        nullable: true
                        type: string
                      schedulingGates:
                        items:
                          nullable: true
                          properties:
                            name:
                              nullable: true
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        nullable: true
                        type: array
                      schedulingGroup:
                        nullable: true
                        properties:
                          podGroupName:
                            nullable: true
                            type: string
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      securityContext:
                        nullable: true
                        properties:
                          appArmorProfile:
                            nullable: true
                            properties:
                              localhostProfile:
                                nullable: true
                                type: string
                              type:
                                nullable: true
                                type: string
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          fsGroup:
                            format: int64
                            nullable: true
                            type: integer
                          fsGroupChangePolicy:
                            nullable: true
                            type: string
                          runAsGroup:
                            format: int64
                            nullable: true
                            type: integer
                          runAsNonRoot:
                            nullable: true
                            type: boolean
                          runAsUser:
                            format: int64
                            nullable: true
                            type: integer
                          seLinuxChangePolicy:
                            nullable: true
                            type: string
                          seLinuxOptions:
                            nullable: true
                            properties:
                              level:
                                nullable: true
                                type: string
                              role:
                                nullable: true
                                type: string
                              type:
                                nullable: true
                                type: string
                              user:
                                nullable: true
                                type: string
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          seccompProfile:
                            nullable: true
                            properties:
                              localhostProfile:
                                nullable: true
                                type: string
                              type:
                                nullable: true
                                type: string
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          supplementalGroups:
                            items:
                              format: int64
                              nullable: true
                              type: integer
                            nullable: true
                            type: array
                          supplementalGroupsPolicy:
                            nullable: true
                            type: string
                          sysctls:
                            items:
                              nullable: true
                              properties:
                                name:
                                  nullable: true
                                  type: string
                                value:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            nullable: true
                            type: array
                          windowsOptions:
                            nullable: true
                            properties:
                              gmsaCredentialSpec:
                                nullable: true
                                type: string
                              gmsaCredentialSpecName:
                                nullable: true
                                type: string
                              hostProcess:
                                nullable: true
                                type: boolean
                              runAsUserName:
                                nullable: true
                                type: string
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      serviceAccount:
                        nullable: true
                        type: string
                      serviceAccountName:
                        nullable: true
                        type: string
                      setHostnameAsFQDN:
                        nullable: true
                        type: boolean
                      shareProcessNamespace:
                        nullable: true
                        type: boolean
                      subdomain:
                        nullable: true
                        type: string
                      terminationGracePeriodSeconds:
                        format: int64
                        nullable: true
                        type: integer
                      tolerations:
                        items:
                          nullable: true
                          properties:
                            effect:
                              nullable: true
                              type: string
                            key:
                              nullable: true
                              type: string
                            operator:
                              nullable: true
                              type: string
                            tolerationSeconds:
                              format: int64
                              nullable: true
                              type: integer
                            value:
                              nullable: true
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        nullable: true
                        type: array
                      topologySpreadConstraints:
                        items:
                          nullable: true
                          properties:
                            labelSelector:
                              nullable: true
                              properties:
                                matchExpressions:
                                  items:
                                    nullable: true
                                    properties:
                                      key:
                                        nullable: true
                                        type: string
                                      operator:
                                        nullable: true
                                        type: string
                                      values:
                                        items:
                                          nullable: true
                                          type: string
                                        nullable: true
                                        type: array
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  nullable: true
                                  type: array
                                matchLabels:
                                  additionalProperties:
                                    nullable: true
                                    type: string
                                  nullable: true
                                  type: object
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            matchLabelKeys:
                              items:
                                nullable: true
                                type: string
                              nullable: true
                              type: array
                            maxSkew:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              nullable: true
                              type: integer
                            minDomains:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              nullable: true
                              type: integer
                            nodeAffinityPolicy:
                              nullable: true
                              type: string
                            nodeTaintsPolicy:
                              nullable: true
                              type: string
                            topologyKey:
                              nullable: true
                              type: string
                            whenUnsatisfiable:
                              nullable: true
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        nullable: true
                        type: array
                      volumes:
                        items:
                          nullable: true
                          properties:
                            awsElasticBlockStore:
                              nullable: true
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                partition:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                readOnly:
                                  nullable: true
                                  type: boolean
                                volumeID:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            azureDisk:
                              nullable: true
                              properties:
                                cachingMode:
                                  nullable: true
                                  type: string
                                diskName:
                                  nullable: true
                                  type: string
                                diskURI:
                                  nullable: true
                                  type: string
                                fsType:
                                  nullable: true
                                  type: string
                                kind:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            azureFile:
                              nullable: true
                              properties:
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretName:
                                  nullable: true
                                  type: string
                                shareName:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            cephfs:
                              nullable: true
                              properties:
                                monitors:
                                  items:
                                    nullable: true
                                    type: string
                                  nullable: true
                                  type: array
                                path:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretFile:
                                  nullable: true
                                  type: string
                                secretRef:
                                  nullable: true
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                user:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            cinder:
                              nullable: true
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretRef:
                                  nullable: true
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                volumeID:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            configMap:
                              nullable: true
                              properties:
                                defaultMode:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                defaultUser:
                                  format: int64
                                  nullable: true
                                  type: integer
                                items:
                                  items:
                                    nullable: true
                                    properties:
                                      key:
                                        nullable: true
                                        type: string
                                      mode:
                                        format: int32
                                        maximum: 2147483647
                                        minimum: -2147483648
                                        nullable: true
                                        type: integer
                                      path:
                                        nullable: true
                                        type: string
                                      user:
                                        format: int64
                                        nullable: true
                                        type: integer
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  nullable: true
                                  type: array
                                name:
                                  nullable: true
                                  type: string
                                optional:
                                  nullable: true
                                  type: boolean
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            csi:
                              nullable: true
                              properties:
                                driver:
                                  nullable: true
                                  type: string
                                fsType:
                                  nullable: true
                                  type: string
                                nodePublishSecretRef:
                                  nullable: true
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                readOnly:
                                  nullable: true
                                  type: boolean
                                volumeAttributes:
                                  additionalProperties:
                                    nullable: true
                                    type: string
                                  nullable: true
                                  type: object
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            downwardAPI:
                              nullable: true
                              properties:
                                defaultMode:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                defaultUser:
                                  format: int64
                                  nullable: true
                                  type: integer
                                items:
                                  items:
                                    nullable: true
                                    properties:
                                      fieldRef:
                                        nullable: true
                                        properties:
                                          apiVersion:
                                            nullable: true
                                            type: string
                                          fieldPath:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      mode:
                                        format: int32
                                        maximum: 2147483647
                                        minimum: -2147483648
                                        nullable: true
                                        type: integer
                                      path:
                                        nullable: true
                                        type: string
                                      resourceFieldRef:
                                        nullable: true
                                        properties:
                                          containerName:
                                            nullable: true
                                            type: string
                                          divisor:
                                            maxItems: 0
                                            maxLength: 64
                                            maxProperties: 0
                                            not:
                                              enum:
                                              - true
                                              - false
                                            nullable: true
                                            pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                                            x-kubernetes-preserve-unknown-fields: true
                                          resource:
                                            nullable: true
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      user:
                                        format: int64
                                        nullable: true
                                        type: integer
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  nullable: true
                                  type: array
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            emptyDir:
                              nullable: true
                              properties:
                                medium:
                                  nullable: true
                                  type: string
                                mode:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                sizeLimit:
                                  maxItems: 0
                                  maxLength: 64
                                  maxProperties: 0
                                  not:
                                    enum:
                                    - true
                                    - false
                                  nullable: true
                                  pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                                  x-kubernetes-preserve-unknown-fields: true
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            ephemeral:
                              nullable: true
                              properties:
                                volumeClaimTemplate:
                                  nullable: true
                                  properties:
                                    metadata:
                                      nullable: true
                                      properties:
                                        annotations:
                                          additionalProperties:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: object
                                        creationTimestamp:
                                          nullable: true
                                          type: string
                                        deletionGracePeriodSeconds:
                                          format: int64
                                          nullable: true
                                          type: integer
                                        deletionTimestamp:
                                          nullable: true
                                          type: string
                                        finalizers:
                                          items:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: array
                                        generateName:
                                          nullable: true
                                          type: string
                                        generation:
                                          format: int64
                                          nullable: true
                                          type: integer
                                        labels:
                                          additionalProperties:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: object
                                        name:
                                          nullable: true
                                          type: string
                                        namespace:
                                          nullable: true
                                          type: string
                                        ownerReferences:
                                          items:
                                            nullable: true
                                            properties:
                                              apiVersion:
                                                nullable: true
                                                type: string
                                              blockOwnerDeletion:
                                                nullable: true
                                                type: boolean
                                              controller:
                                                nullable: true
                                                type: boolean
                                              kind:
                                                nullable: true
                                                type: string
                                              name:
                                                nullable: true
                                                type: string
                                              uid:
                                                nullable: true
                                                type: string
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          type: array
                                        resourceVersion:
                                          nullable: true
                                          type: string
                                        selfLink:
                                          nullable: true
                                          type: string
                                        uid:
                                          nullable: true
                                          type: string
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    spec:
                                      nullable: true
                                      properties:
                                        accessModes:
                                          items:
                                            nullable: true
                                            type: string
                                          nullable: true
                                          type: array
                                        dataSource:
                                          nullable: true
                                          properties:
                                            apiGroup:
                                              nullable: true
                                              type: string
                                            kind:
                                              nullable: true
                                              type: string
                                            name:
                                              nullable: true
                                              type: string
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        dataSourceRef:
                                          nullable: true
                                          properties:
                                            apiGroup:
                                              nullable: true
                                              type: string
                                            kind:
                                              nullable: true
                                              type: string
                                            name:
                                              nullable: true
                                              type: string
                                            namespace:
                                              nullable: true
                                              type: string
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        resources:
                                          nullable: true
                                          properties:
                                            limits:
                                              additionalProperties:
                                                maxItems: 0
                                                maxLength: 64
                                                maxProperties: 0
                                                not:
                                                  enum:
                                                  - true
                                                  - false
                                                nullable: true
                                                pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                                                x-kubernetes-preserve-unknown-fields: true
                                              nullable: true
                                              type: object
                                            requests:
                                              additionalProperties:
                                                maxItems: 0
                                                maxLength: 64
                                                maxProperties: 0
                                                not:
                                                  enum:
                                                  - true
                                                  - false
                                                nullable: true
                                                pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                                                x-kubernetes-preserve-unknown-fields: true
                                              nullable: true
                                              type: object
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        selector:
                                          nullable: true
                                          properties:
                                            matchExpressions:
                                              items:
                                                nullable: true
                                                properties:
                                                  key:
                                                    nullable: true
                                                    type: string
                                                  operator:
                                                    nullable: true
                                                    type: string
                                                  values:
                                                    items:
                                                      nullable: true
                                                      type: string
                                                    nullable: true
                                                    type: array
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                              nullable: true
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                nullable: true
                                                type: string
                                              nullable: true
                                              type: object
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        storageClassName:
                                          nullable: true
                                          type: string
                                        volumeAttributesClassName:
                                          nullable: true
                                          type: string
                                        volumeMode:
                                          nullable: true
                                          type: string
                                        volumeName:
                                          nullable: true
                                          type: string
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            fc:
                              nullable: true
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                lun:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                readOnly:
                                  nullable: true
                                  type: boolean
                                targetWWNs:
                                  items:
                                    nullable: true
                                    type: string
                                  nullable: true
                                  type: array
                                wwids:
                                  items:
                                    nullable: true
                                    type: string
                                  nullable: true
                                  type: array
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            flexVolume:
                              nullable: true
                              properties:
                                driver:
                                  nullable: true
                                  type: string
                                fsType:
                                  nullable: true
                                  type: string
                                options:
                                  additionalProperties:
                                    nullable: true
                                    type: string
                                  nullable: true
                                  type: object
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretRef:
                                  nullable: true
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            flocker:
                              nullable: true
                              properties:
                                datasetName:
                                  nullable: true
                                  type: string
                                datasetUUID:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            gcePersistentDisk:
                              nullable: true
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                partition:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                pdName:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            gitRepo:
                              nullable: true
                              properties:
                                directory:
                                  nullable: true
                                  type: string
                                repository:
                                  nullable: true
                                  type: string
                                revision:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            glusterfs:
                              nullable: true
                              properties:
                                endpoints:
                                  nullable: true
                                  type: string
                                path:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            hostPath:
                              nullable: true
                              properties:
                                path:
                                  nullable: true
                                  type: string
                                type:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            image:
                              nullable: true
                              properties:
                                pullPolicy:
                                  nullable: true
                                  type: string
                                reference:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            iscsi:
                              nullable: true
                              properties:
                                chapAuthDiscovery:
                                  nullable: true
                                  type: boolean
                                chapAuthSession:
                                  nullable: true
                                  type: boolean
                                fsType:
                                  nullable: true
                                  type: string
                                initiatorName:
                                  nullable: true
                                  type: string
                                iqn:
                                  nullable: true
                                  type: string
                                iscsiInterface:
                                  nullable: true
                                  type: string
                                lun:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                portals:
                                  items:
                                    nullable: true
                                    type: string
                                  nullable: true
                                  type: array
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretRef:
                                  nullable: true
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                targetPortal:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            name:
                              nullable: true
                              type: string
                            nfs:
                              nullable: true
                              properties:
                                path:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                server:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            persistentVolumeClaim:
                              nullable: true
                              properties:
                                claimName:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            photonPersistentDisk:
                              nullable: true
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                pdID:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            portworxVolume:
                              nullable: true
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                volumeID:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            projected:
                              nullable: true
                              properties:
                                defaultMode:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                defaultUser:
                                  format: int64
                                  nullable: true
                                  type: integer
                                sources:
                                  items:
                                    nullable: true
                                    properties:
                                      clusterTrustBundle:
                                        nullable: true
                                        properties:
                                          labelSelector:
                                            nullable: true
                                            properties:
                                              matchExpressions:
                                                items:
                                                  nullable: true
                                                  properties:
                                                    key:
                                                      nullable: true
                                                      type: string
                                                    operator:
                                                      nullable: true
                                                      type: string
                                                    values:
                                                      items:
                                                        nullable: true
                                                        type: string
                                                      nullable: true
                                                      type: array
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                nullable: true
                                                type: array
                                              matchLabels:
                                                additionalProperties:
                                                  nullable: true
                                                  type: string
                                                nullable: true
                                                type: object
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                          path:
                                            nullable: true
                                            type: string
                                          signerName:
                                            nullable: true
                                            type: string
                                          user:
                                            format: int64
                                            nullable: true
                                            type: integer
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      configMap:
                                        nullable: true
                                        properties:
                                          items:
                                            items:
                                              nullable: true
                                              properties:
                                                key:
                                                  nullable: true
                                                  type: string
                                                mode:
                                                  format: int32
                                                  maximum: 2147483647
                                                  minimum: -2147483648
                                                  nullable: true
                                                  type: integer
                                                path:
                                                  nullable: true
                                                  type: string
                                                user:
                                                  format: int64
                                                  nullable: true
                                                  type: integer
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                            nullable: true
                                            type: array
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      downwardAPI:
                                        nullable: true
                                        properties:
                                          items:
                                            items:
                                              nullable: true
                                              properties:
                                                fieldRef:
                                                  nullable: true
                                                  properties:
                                                    apiVersion:
                                                      nullable: true
                                                      type: string
                                                    fieldPath:
                                                      nullable: true
                                                      type: string
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                mode:
                                                  format: int32
                                                  maximum: 2147483647
                                                  minimum: -2147483648
                                                  nullable: true
                                                  type: integer
                                                path:
                                                  nullable: true
                                                  type: string
                                                resourceFieldRef:
                                                  nullable: true
                                                  properties:
                                                    containerName:
                                                      nullable: true
                                                      type: string
                                                    divisor:
                                                      maxItems: 0
                                                      maxLength: 64
                                                      maxProperties: 0
                                                      not:
                                                        enum:
                                                        - true
                                                        - false
                                                      nullable: true
                                                      pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    resource:
                                                      nullable: true
                                                      type: string
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                user:
                                                  format: int64
                                                  nullable: true
                                                  type: integer
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                            nullable: true
                                            type: array
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      podCertificate:
                                        nullable: true
                                        properties:
                                          certificateChainPath:
                                            nullable: true
                                            type: string
                                          credentialBundlePath:
                                            nullable: true
                                            type: string
                                          keyPath:
                                            nullable: true
                                            type: string
                                          keyType:
                                            nullable: true
                                            type: string
                                          maxExpirationSeconds:
                                            format: int32
                                            maximum: 2147483647
                                            minimum: -2147483648
                                            nullable: true
                                            type: integer
                                          signerName:
                                            nullable: true
                                            type: string
                                          user:
                                            format: int64
                                            nullable: true
                                            type: integer
                                          userAnnotations:
                                            additionalProperties:
                                              nullable: true
                                              type: string
                                            nullable: true
                                            type: object
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      secret:
                                        nullable: true
                                        properties:
                                          items:
                                            items:
                                              nullable: true
                                              properties:
                                                key:
                                                  nullable: true
                                                  type: string
                                                mode:
                                                  format: int32
                                                  maximum: 2147483647
                                                  minimum: -2147483648
                                                  nullable: true
                                                  type: integer
                                                path:
                                                  nullable: true
                                                  type: string
                                                user:
                                                  format: int64
                                                  nullable: true
                                                  type: integer
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                            nullable: true
                                            type: array
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      serviceAccountToken:
                                        nullable: true
                                        properties:
                                          audience:
                                            nullable: true
                                            type: string
                                          expirationSeconds:
                                            format: int64
                                            nullable: true
                                            type: integer
                                          path:
                                            nullable: true
                                            type: string
                                          user:
                                            format: int64
                                            nullable: true
                                            type: integer
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  nullable: true
                                  type: array
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            quobyte:
                              nullable: true
                              properties:
                                group:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                registry:
                                  nullable: true
                                  type: string
                                tenant:
                                  nullable: true
                                  type: string
                                user:
                                  nullable: true
                                  type: string
                                volume:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            rbd:
                              nullable: true
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                image:
                                  nullable: true
                                  type: string
                                keyring:
                                  nullable: true
                                  type: string
                                monitors:
                                  items:
                                    nullable: true
                                    type: string
                                  nullable: true
                                  type: array
                                pool:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretRef:
                                  nullable: true
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                user:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            scaleIO:
                              nullable: true
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                gateway:
                                  nullable: true
                                  type: string
                                protectionDomain:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretRef:
                                  nullable: true
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                sslEnabled:
                                  nullable: true
                                  type: boolean
                                storageMode:
                                  nullable: true
                                  type: string
                                storagePool:
                                  nullable: true
                                  type: string
                                system:
                                  nullable: true
                                  type: string
                                volumeName:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            secret:
                              nullable: true
                              properties:
                                defaultMode:
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  nullable: true
                                  type: integer
                                defaultUser:
                                  format: int64
                                  nullable: true
                                  type: integer
                                items:
                                  items:
                                    nullable: true
                                    properties:
                                      key:
                                        nullable: true
                                        type: string
                                      mode:
                                        format: int32
                                        maximum: 2147483647
                                        minimum: -2147483648
                                        nullable: true
                                        type: integer
                                      path:
                                        nullable: true
                                        type: string
                                      user:
                                        format: int64
                                        nullable: true
                                        type: integer
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  nullable: true
                                  type: array
                                optional:
                                  nullable: true
                                  type: boolean
                                secretName:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            storageos:
                              nullable: true
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretRef:
                                  nullable: true
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                volumeName:
                                  nullable: true
                                  type: string
                                volumeNamespace:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            vsphereVolume:
                              nullable: true
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                storagePolicyID:
                                  nullable: true
                                  type: string
                                storagePolicyName:
                                  nullable: true
                                  type: string
                                volumePath:
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        nullable: true
                        type: array
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              updateStrategy:
                description: How pods are replaced. rollingUpdate without a type means RollingUpdate.
                nullable: true
                properties:
                  rollingUpdate:
                    nullable: true
                    properties:
                      maxSurge:
                        description: "Always refused: a StatefulSet cannot surge."
                        nullable: true
                        x-kubernetes-int-or-string: true
                      maxUnavailable:
                        description: "Pods that may be down in a rollout. Where the server drops it, Refloat honours it for a Parallel set, and else warns."
                        maximum: 2147483647
                        minimum: -2147483648
                        nullable: true
                        x-kubernetes-int-or-string: true
                      partition:
                        description: "Pods below this, counted from ordinals.start, keep their revision. 0 by default."
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483648
                        nullable: true
                        type: integer
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    x-kubernetes-validations:
                    - message: "a StatefulSet cannot surge: remove maxSurge"
                      rule: '!has(self.maxSurge)'
                  type:
                    nullable: true
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
                x-kubernetes-validations:
                - message: rollingUpdate is only for the type RollingUpdate
                  rule: "!has(self.rollingUpdate) || !has(self.type) || self.type in ['', 'RollingUpdate'] || (has(self.rollingUpdate.partition) && self.rollingUpdate.partition == 0 && (!has(self.rollingUpdate.maxUnavailable) || (type(self.rollingUpdate.maxUnavailable) == int && self.rollingUpdate.maxUnavailable == 1)))"
              volumeClaimTemplates:
                description: "The PVC templates. Any part may change. Existing PVCs follow in labels, annotations, a larger size and the attributes class."
                items:
                  nullable: true
                  properties:
                    apiVersion:
                      nullable: true
                      type: string
                    kind:
                      nullable: true
                      type: string
                    metadata:
                      nullable: true
                      properties:
                        annotations:
                          additionalProperties:
                            nullable: true
                            type: string
                          nullable: true
                          type: object
                        creationTimestamp:
                          nullable: true
                          type: string
                        deletionGracePeriodSeconds:
                          format: int64
                          nullable: true
                          type: integer
                        deletionTimestamp:
                          nullable: true
                          type: string
                        finalizers:
                          items:
                            nullable: true
                            type: string
                          nullable: true
                          type: array
                        generateName:
                          nullable: true
                          type: string
                        generation:
                          format: int64
                          nullable: true
                          type: integer
                        labels:
                          additionalProperties:
                            nullable: true
                            type: string
                          nullable: true
                          type: object
                        name:
                          nullable: true
                          type: string
                        namespace:
                          nullable: true
                          type: string
                        ownerReferences:
                          items:
                            nullable: true
                            properties:
                              apiVersion:
                                nullable: true
                                type: string
                              blockOwnerDeletion:
                                nullable: true
                                type: boolean
                              controller:
                                nullable: true
                                type: boolean
                              kind:
                                nullable: true
                                type: string
                              name:
                                nullable: true
                                type: string
                              uid:
                                nullable: true
                                type: string
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          nullable: true
                          type: array
                        resourceVersion:
                          nullable: true
                          type: string
                        selfLink:
                          nullable: true
                          type: string
                        uid:
                          nullable: true
                          type: string
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    spec:
                      nullable: true
                      properties:
                        accessModes:
                          items:
                            nullable: true
                            type: string
                          nullable: true
                          type: array
                        dataSource:
                          nullable: true
                          properties:
                            apiGroup:
                              nullable: true
                              type: string
                            kind:
                              nullable: true
                              type: string
                            name:
                              nullable: true
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        dataSourceRef:
                          nullable: true
                          properties:
                            apiGroup:
                              nullable: true
                              type: string
                            kind:
                              nullable: true
                              type: string
                            name:
                              nullable: true
                              type: string
                            namespace:
                              nullable: true
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        resources:
                          nullable: true
                          properties:
                            limits:
                              additionalProperties:
                                maxItems: 0
                                maxLength: 64
                                maxProperties: 0
                                not:
                                  enum:
                                  - true
                                  - false
                                nullable: true
                                pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: object
                            requests:
                              additionalProperties:
                                maxItems: 0
                                maxLength: 64
                                maxProperties: 0
                                not:
                                  enum:
                                  - true
                                  - false
                                nullable: true
                                pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: object
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        selector:
                          nullable: true
                          properties:
                            matchExpressions:
                              items:
                                nullable: true
                                properties:
                                  key:
                                    nullable: true
                                    type: string
                                  operator:
                                    nullable: true
                                    type: string
                                  values:
                                    items:
                                      nullable: true
                                      type: string
                                    nullable: true
                                    type: array
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            matchLabels:
                              additionalProperties:
                                nullable: true
                                type: string
                              nullable: true
                              type: object
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        storageClassName:
                          nullable: true
                          type: string
                        volumeAttributesClassName:
                          nullable: true
                          type: string
                        volumeMode:
                          nullable: true
                          type: string
                        volumeName:
                          nullable: true
                          type: string
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    status:
                      nullable: true
                      properties:
                        accessModes:
                          items:
                            nullable: true
                            type: string
                          nullable: true
                          type: array
                        allocatedResourceStatuses:
                          additionalProperties:
                            nullable: true
                            type: string
                          nullable: true
                          type: object
                        allocatedResources:
                          additionalProperties:
                            maxItems: 0
                            maxLength: 64
                            maxProperties: 0
                            not:
                              enum:
                              - true
                              - false
                            nullable: true
                            pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                            x-kubernetes-preserve-unknown-fields: true
                          nullable: true
                          type: object
                        capacity:
                          additionalProperties:
                            maxItems: 0
                            maxLength: 64
                            maxProperties: 0
                            not:
                              enum:
                              - true
                              - false
                            nullable: true
                            pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"
                            x-kubernetes-preserve-unknown-fields: true
                          nullable: true
                          type: object
                        conditions:
                          items:
                            nullable: true
                            properties:
                              lastProbeTime:
                                nullable: true
                                type: string
                              lastTransitionTime:
                                nullable: true
                                type: string
                              message:
                                nullable: true
                                type: string
                              reason:
                                nullable: true
                                type: string
                              status:
                                nullable: true
                                type: string
                              type:
                                nullable: true
                                type: string
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          nullable: true
                          type: array
                        currentVolumeAttributesClassName:
                          nullable: true
                          type: string
                        healthStatus:
                          nullable: true
                          properties:
                            healthConditions:
                              items:
                                nullable: true
                                properties:
                                  message:
                                    nullable: true
                                    type: string
                                  reason:
                                    nullable: true
                                    type: string
                                  status:
                                    nullable: true
                                    type: string
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                            lastTransitionTime:
                              nullable: true
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        modifyVolumeStatus:
                          nullable: true
                          properties:
                            status:
                              nullable: true
                              type: string
                            targetVolumeAttributesClassName:
                              nullable: true
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        phase:
                          nullable: true
                          type: string
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                nullable: true
                type: array
            required:
            - selector
            - template
            type: object
            x-kubernetes-preserve-unknown-fields: true
          status:
            default:
              observedGeneration: -1
            description: Where the workload stands.
            properties:
              availableReplicas:
                description: Pods that have been Ready for minReadySeconds.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              conditions:
                description: "Ready, Reconciling and Stalled. Exactly one of them is True."
                items:
                  properties:
                    lastTransitionTime:
                      description: When status last changed.
                      type: string
                    message:
                      description: "The object, the cause and what to do."
                      type: string
                    observedGeneration:
                      description: The generation that this condition describes.
                      format: int64
                      type: integer
                    reason:
                      description: "The cause, in one word."
                      type: string
                    status:
                      description: True or False.
                      type: string
                    type:
                      description: "Ready, Reconciling or Stalled."
                      type: string
                  required:
                  - type
                  - status
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              currentRevision:
                description: "The revision that the rollout started from: a ControllerRevision or a ReplicaSet."
                type: string
              drains:
                description: "The pods that a drain wants to evict, and what each waits for."
                items:
                  properties:
                    message:
                      description: What it waits for.
                      type: string
                    pod:
                      description: The pod's name.
                      type: string
                    rule:
                      description: The rule that holds it; absent once it may go.
                      type: string
                    since:
                      description: When its eviction was first refused.
                      type: string
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              history:
                description: "The last ten releases, newest first."
                items:
                  properties:
                    approvals:
                      description: "The approvals that it got, oldest first."
                      items:
                        properties:
                          at:
                            description: When Refloat saw it.
                            type: string
                          manager:
                            description: "The field manager that wrote the annotation, such as refloat-cli or argocd-controller."
                            type: string
                          step:
                            description: "The step, from 1."
                            format: int32
                            maximum: 2147483647
                            minimum: -2147483648
                            type: integer
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      type: array
                    cause:
                      description: Why it was rolled back or aborted.
                      type: string
                    changeCause:
                      description: The resource's annotation kubernetes.io/change-cause.
                      type: string
                    endedAt:
                      description: When it ended; absent while it is under way.
                      type: string
                    outcome:
                      description: "Succeeded, RolledBack, Aborted or Superseded; absent while it is under way."
                      type: string
                    revision:
                      description: "Its ControllerRevision or ReplicaSet, once it has one."
                      type: string
                    startedAt:
                      description: When the StatefulSet or Deployment got that template.
                      type: string
                    template:
                      description: Digest of its pod template.
                      type: string
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              observedGeneration:
                description: The generation that this status describes; -1 until Refloat has seen one.
                format: int64
                type: integer
              ready:
                description: "Ready pods and wanted pods, such as 2/3, for kubectl get."
                type: string
              readyReplicas:
                description: Pods that are Ready.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              replicas:
                description: Pods of the workload.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              rollout:
                description: The gate. Absent while it is open and no rule objects.
                properties:
                  approval:
                    description: The value of the annotation refloat.dev/approved that passes the waiting step.
                    type: string
                  blockedBy:
                    description: "The rule that keeps the next pod from going, if any."
                    properties:
                      message:
                        description: "Why, and what to do."
                        type: string
                      pod:
                        description: The pod that it holds; absent for a Deployment.
                        type: string
                      rule:
                        description: The rule's name.
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  checks:
                    description: Each check and its last result.
                    items:
                      properties:
                        failures:
                          description: How often it has failed in this rollout.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        log:
                          description: "The last failed pod, which is kept for its logs."
                          type: string
                        message:
                          description: Why it did not pass.
                          type: string
                        name:
                          description: The check's name.
                          type: string
                        pod:
                          description: The pod that it was about.
                          type: string
                        result:
                          description: "Pending, Passed, Failed, NoAnswer or CannotRun."
                          type: string
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  frozen:
                    description: Whether its namespace is frozen.
                    type: boolean
                  gate:
                    description: "Open: Kubernetes replaces the pods. Closed: only Refloat does."
                    type: string
                  leader:
                    description: The pod that led when last asked; several are joined by commas.
                    type: string
                  paused:
                    description: "Whether the resource is paused, or its namespace is frozen."
                    type: boolean
                  promoted:
                    description: Whether promote --full has lifted rules for this rollout.
                    type: boolean
                  revision:
                    description: The revision that a StatefulSet's rollout leads to.
                    type: string
                  step:
                    description: "The step that the rollout is at, from 1; absent after the last."
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  steps:
                    description: Each step and where it stands.
                    items:
                      properties:
                        pods:
                          description: The pods that it asks for.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        state:
                          description: "Passed, Rolling, Paused, AwaitingApproval or Pending."
                          type: string
                        until:
                          description: "When its pause ends, if all stays well."
                          type: string
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  trial:
                    description: The trial pod's result.
                    properties:
                      failures:
                        description: How often it has failed in this rollout.
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483648
                        type: integer
                      log:
                        description: "The last failed pod, which is kept for its logs."
                        type: string
                      message:
                        description: Why it did not pass.
                        type: string
                      name:
                        description: The check's name.
                        type: string
                      pod:
                        description: The pod that it was about.
                        type: string
                      result:
                        description: "Pending, Passed, Failed, NoAnswer or CannotRun."
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  zone:
                    description: The zone that is being finished.
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              selector:
                description: "The pods' label selector, for autoscalers."
                type: string
              storage:
                description: "Data that is being moved, and old volumes that are kept."
                properties:
                  claims:
                    description: The PVCs whose data has yet to arrive; at most 100.
                    items:
                      properties:
                        name:
                          description: The PVC's name.
                          type: string
                        phase:
                          description: "Pending, Copying, Copied, FinalCopy, Preparing, Prepared, Swapping, Retiring, Undoing or Failed."
                          type: string
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  retired:
                    description: "The PVCs that keep old volumes, and are yours to delete; at most 100."
                    items:
                      type: string
                    type: array
                type: object
                x-kubernetes-preserve-unknown-fields: true
              tracking:
                description: What Refloat must remember across its restarts. Not meant for other programs.
                properties:
                  baseline:
                    description: What the server made of Refloat's last write; a difference is a hand edit.
                    properties:
                      settings:
                        description: Digest of the other fields.
                        type: string
                      template:
                        description: Digest of the pod template.
                        type: string
                      write:
                        description: Digest of the workload's UID and of what was asked for.
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  claimTemplates:
                    description: "The names of the StatefulSet's PVC templates, in case it is deleted."
                    items:
                      type: string
                    type: array
                  clock:
                    description: The clock of the rollout's deadline.
                    properties:
                      best:
                        description: The most progress seen.
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483648
                        type: integer
                      finished:
                        description: Whether all pods have been available on it.
                        type: boolean
                      parkedAt:
                        description: "The partition at which the rollout has arrived, if any."
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483648
                        type: integer
                      release:
                        description: "The value of spec.releaseDigest, if there is one."
                        type: string
                      replicas:
                        description: The replicas that this was measured against.
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483648
                        type: integer
                      rollout:
                        description: Digest of the revision and template.
                        type: string
                      since:
                        description: When the most progress was seen; absent while the clock stands.
                        type: string
                      taken:
                        description: The most ordinals seen without a pod on an old template.
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483648
                        type: integer
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  config:
                    description: The copies of spec.rollout.configMaps.
                    properties:
                      copies:
                        additionalProperties:
                          type: string
                        description: "By the name of each ConfigMap, that of its latest copy."
                        type: object
                      due:
                        description: The edit that has yet to become one.
                        properties:
                          began:
                            description: When the first of these edits was seen.
                            type: string
                          digest:
                            description: Digest of the ConfigMaps' content and the resource's generation.
                            type: string
                          since:
                            description: When that last changed.
                            type: string
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      edits:
                        description: How many edits of them have become a release.
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483648
                        type: integer
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  edit:
                    description: The latest edit of the workload that was put back.
                    properties:
                      at:
                        description: When it was put back.
                        type: string
                      generation:
                        description: The resource's generation then.
                        format: int64
                        type: integer
                      words:
                        description: "What, by whom, and what to do instead."
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  fallback:
                    description: "The last good template and any rollback, as JSON, in case the workload is deleted."
                    type: string
                  fault:
                    description: What was first said of the fault that status names.
                    properties:
                      of:
                        description: The pod's name and its fault.
                        type: string
                      words:
                        description: The first words that were seen.
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  goodTemplate:
                    description: Digest of the last template that was fully available.
                    type: string
                  hadFields:
                    description: Whether the post-renderer has given rollout or recovery.
                    type: boolean
                  proof:
                    description: How the last template that was fully available has fared since.
                    properties:
                      copy:
                        description: "The template that crashed, as JSON, in case the StatefulSet or Deployment is deleted."
                        type: string
                      crashed:
                        description: "Whether a container exited in that minute, and it has not run for a minute since."
                        type: boolean
                      earlier:
                        description: The good template before it.
                        properties:
                          asked:
                            description: As the resource had it.
                            type: string
                          stored:
                            description: As the server stored it.
                            type: string
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      older:
                        description: "Digests of the good templates before it, for undo."
                        items:
                          type: string
                        type: array
                      releaseHasBegun:
                        description: Whether a pod has had an unproven template since all had this one.
                        type: boolean
                      revision:
                        description: Its ControllerRevision or ReplicaSet.
                        type: string
                      rolledBack:
                        description: Whether the workload has gone back from it since it crashed.
                        type: boolean
                      since:
                        description: When its first minute began; absent if that no longer matters.
                        type: string
                      stored:
                        description: Digest of the template as the server stored it.
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  recovery:
                    description: The latest attempt to free a stuck pod in this rollout.
                    properties:
                      at:
                        description: When it was last tried.
                        type: string
                      count:
                        description: How often it was tried.
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483648
                        type: integer
                      pod:
                        description: The pod's name.
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  replicas:
                    description: "The workload's replicas, while the resource sets none."
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  rollout:
                    description: The latest change of a StatefulSet's template.
                    properties:
                      revision:
                        description: The update revision.
                        type: string
                      since:
                        description: When it was first seen.
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  scaling:
                    description: The clock of a change of replicas.
                    properties:
                      left:
                        description: The fewest pods seen left to add or remove.
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483648
                        type: integer
                      reached:
                        description: The count before the pods that are being added.
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483648
                        type: integer
                      since:
                        description: When it last made progress.
                        type: string
                      to:
                        description: The replicas that the workload is being scaled to.
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483648
                        type: integer
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  stages:
                    description: How far the latest change has come through spec.rollout.
                    properties:
                      began:
                        description: When the first change since the last proven one began.
                        type: string
                      change:
                        description: Digest of what the pods are to get.
                        type: string
                      id:
                        description: Names this try of it in approvals and helper pods.
                        type: string
                      kept:
                        description: Failed check pods of the change that was given up.
                        items:
                          type: string
                        type: array
                      opened:
                        description: Whether a Deployment's own rollout has begun.
                        type: boolean
                      proven:
                        description: The last change that reached all pods and passed all stages.
                        type: string
                      provenChecks:
                        description: Digests of the checks that a whole release has passed.
                        items:
                          type: string
                        type: array
                      retry:
                        description: The value of recovery.retry when it began.
                        type: string
                      scaling:
                        description: "Scaling, if it passes the gate. It outlasts the change."
                        properties:
                          member:
                            description: "A copy of the annotation refloat.dev/member, in case the set is deleted."
                            type: string
                          members:
                            description: "The last count above zero, at which the set wakes."
                            format: int32
                            maximum: 2147483647
                            minimum: -2147483648
                            type: integer
                          since:
                            description: When scaling last made progress; absent while its clock stands.
                            type: string
                          waking:
                            description: Whether its pods have yet to be available after zero.
                            type: boolean
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      staged:
                        description: Whether steps and checks still apply.
                        type: boolean
                      steps:
                        description: The steps.
                        properties:
                          approvedAt:
                            description: When its approval was first seen.
                            type: string
                          interrupted:
                            description: Whether trouble has made its pause start anew.
                            type: boolean
                          passed:
                            description: "Those that were passed, as they then read."
                            items:
                              type: string
                            type: array
                          reached:
                            description: The next as it read when it had its pods; from then on it can be approved.
                            type: string
                          since:
                            description: Since when it has waited with all well.
                            type: string
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      suspects:
                        description: "After a revert, the pods that started since then, by short digests of their UIDs."
                        type: string
                      tasks:
                        description: "The trial, each check, the leader and the handover."
                        items:
                          properties:
                            digest:
                              description: Digest of its spec.
                              type: string
                            failures:
                              description: How often it has failed.
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              type: integer
                            last:
                              description: The latest answer.
                              properties:
                                about:
                                  description: Digest of what it is about.
                                  type: string
                                at:
                                  description: When it came.
                                  type: string
                                pod:
                                  description: The pod's name.
                                  type: string
                                result:
                                  description: "Passed, Failed, NoAnswer or CannotRun."
                                  type: string
                                words:
                                  description: Why it did not pass.
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            log:
                              description: The failed pod that is kept for its logs.
                              type: string
                            name:
                              description: "trial, leader, handover, leave, join, canary, or check/NAME."
                              type: string
                            passed:
                              description: "The pods that passed, by short digests; for canary, their ordinals."
                              type: string
                            round:
                              description: Rises so that no answer counts twice.
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              type: integer
                            usable:
                              description: Whether it is known to be able to run.
                              type: boolean
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        type: array
                      zone:
                        description: The zone that is being finished.
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  turn:
                    description: What the set tells the other sets of its group.
                    properties:
                      away:
                        description: "Pods that are not available, or are leaving or joining."
                        items:
                          type: string
                        type: array
                      failed:
                        description: "Whether a release has failed, and is still asked for."
                        type: boolean
                      group:
                        description: "The group, which the resource may since have left."
                        type: string
                      releasing:
                        description: "Whether a release has reached some pods, and is not over."
                        type: boolean
                      request:
                        description: Present while a Ready pod waits only for the group.
                        properties:
                          forRelease:
                            description: Whether it goes for a release.
                            type: boolean
                          holds:
                            description: Whether the set has taken the turn.
                            type: boolean
                          pod:
                            description: The pod that is to go.
                            type: string
                          ticket:
                            description: The set's place in the queue; the lowest is first.
                            format: int64
                            type: integer
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      unchecked:
                        description: "Pods that are back, and have not passed their checks."
                        items:
                          type: string
                        type: array
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              updateRevision:
                description: "The revision that the rollout leads to: a ControllerRevision or a ReplicaSet."
                type: string
              updatedReplicas:
                description: Pods on the update revision.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              waitingSince:
                description: When the present wait or pause began.
                type: string
              warnings:
                description: What deserves attention but blocks nothing.
                items:
                  properties:
                    message:
                      description: "The object, the cause and what to do."
                      type: string
                    reason:
                      description: "The cause, in one word."
                      type: string
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
            type: object
            x-kubernetes-preserve-unknown-fields: true
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: "metadata.name may have at most 52 characters, or the StatefulSet could create no pods"
          rule: self.metadata.name.size() <= 52
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
      status: {}
