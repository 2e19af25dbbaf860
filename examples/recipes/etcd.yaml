# Three etcd members. A release must take a write on its first member, and the leader hands over and goes last.
# To scale it, change replicas: each member leaves or joins the cluster in turn.
apiVersion: v1
kind: Service
metadata: {name: etcd}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: etcd}
---
apiVersion: refloat.dev/v1alpha1
kind: ManagedStatefulSet
metadata: {name: etcd}
spec:
  recovery: {autoRollback: true}
  rollout:
    trialPod: true
    checks:
      - name: writes
        failureLimit: 3
        run:
          command: [sh, -c, 'etcdctl --endpoints $REFLOAT_POD_IP:2379 put refloat-check $(seq -s- 200)']
    leader:
      httpGet: {path: /metrics, port: client, contains: etcd_server_is_leader 1}
      handover:
        command:
          - sh
          - -ec
          - |
            id=$(etcdctl --endpoints $REFLOAT_SUCCESSOR_IP:2379 endpoint status | cut -d, -f2)
            etcdctl --endpoints $REFLOAT_POD_IP:2379 move-leader $id
    membership:
      # A hook may run twice, so each first looks at the list of members.
      leave:
        command:
          - sh
          - -ec
          - |
            export ETCDCTL_ENDPOINTS=$REFLOAT_PEER_IP:2379
            members=$(etcdctl member list)
            id=$(echo "$members" | grep "//$REFLOAT_POD.etcd:2380" | cut -d, -f1)
            [ -z "$id" ] || etcdctl member remove $id
      join:
        command:
          - sh
          - -ec
          - |
            export ETCDCTL_ENDPOINTS=$REFLOAT_PEER_IP:2379
            members=$(etcdctl member list)
            echo "$members" | grep -q "//$REFLOAT_POD.etcd:2380" ||
              etcdctl member add $REFLOAT_POD --peer-urls http://$REFLOAT_POD.etcd:2380
  replicas: 3
  serviceName: etcd
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: etcd}
  template:
    metadata:
      labels: {app: etcd}
    spec:
      securityContext: {runAsUser: 65534}
      initContainers:
        # Not every kind of volume heeds fsGroup.
        - name: own-data
          image: localhost/refloat-recipes:1
          command: [chown, "65534", /data]
          securityContext: {runAsUser: 0}
          volumeMounts: [{name: data, mountPath: /data}]
      containers:
        - name: etcd
          image: localhost/refloat-recipes:1
          command:
            - sh
            - -c
            - |
              trap exit TERM
              me=http://$HOSTNAME.etcd:2380
              cluster=etcd-0=http://etcd-0.etcd:2380,etcd-1=http://etcd-1.etcd:2380,etcd-2=http://etcd-2.etcd:2380
              state=new
              ask() { members=$(etcdctl --endpoints etcd-0.etcd:2379 --dial-timeout 1s --command-timeout 1s member list); }
              # The first three found the cluster. A member that join has added is listed as unstarted, and begins with no data.
              while true; do
                if ! ask; then
                  [ -d /data/etcd ] || [ ${HOSTNAME#etcd-} -lt 3 ] && break
                elif echo "$members" | grep -q "unstarted, , $me"; then
                  rm -rf /data/etcd
                  cluster=$(echo "$members" | sed -E 's|.*(http://([^.]*).etcd:2380).*|\2=\1|' | paste -sd,)
                  state=existing
                  break
                elif echo "$members" | grep -q "$me"; then
                  break
                fi
                sleep 0.3
              done
              exec etcd --name $HOSTNAME --data-dir /data/etcd --pre-vote \
                --election-timeout 3000 --heartbeat-interval 200 \
                --initial-cluster $cluster --initial-cluster-state $state \
                --initial-advertise-peer-urls $me --listen-peer-urls http://0.0.0.0:2380 \
                --advertise-client-urls http://$HOSTNAME.etcd:2379 --listen-client-urls http://0.0.0.0:2379
          ports: [{name: client, containerPort: 2379}]
          readinessProbe:
            httpGet: {path: /health, port: client}
            periodSeconds: 2
            timeoutSeconds: 2
          volumeMounts: [{name: data, mountPath: /data}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
