apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: replica
spec:
  # haproxy.cfg and proxy.yaml name each one.
  replicas: 3
  serviceName: replicas
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: replica}
  template:
    metadata:
      labels: {app: replica}
    spec:
      automountServiceAccountToken: false
      # A Service named acckiln would add ACCKILN_* variables of its own.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      terminationGracePeriodSeconds: 75
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: replica}
      containers:
        - name: acckiln
          image: acckiln
          ports:
            - {name: http, containerPort: 8080}
          env:
            # A file follows its secret, and SIGHUP rereads it.
            - {name: ACCKILN_TOKENS_FILE, value: /run/tokens/clients}
            - name: ACCKILN_READ_TOKENS
              valueFrom:
                secretKeyRef: {name: tokens, key: readers, optional: true}
            - {name: ACCKILN_GPU_NODE_TOKEN_FILE, value: /run/tokens/nodes}
            - {name: ACCKILN_GPU_NODE, value: "http://gpu-nodes:8081"}
            # That URL stands for up to 16 nodes of 2 workers each.
            - {name: ACCKILN_DEVICE_BUILDS, value: "32"}
            - {name: ACCKILN_CACHE_SIZE, value: 18G}
            # With bodies, replies and hits in memory, these stay below the memory limit.
            - {name: ACCKILN_WORKERS, value: "4"}
            - {name: ACCKILN_JOB_MEMORY, value: 1G}
            # HAProxy needs two failed checks to notice a replica that is leaving.
            - {name: ACCKILN_STOP_DELAY, value: 5s}
            - {name: ACCKILN_STOP_TIMEOUT, value: 60s}
          resources:
            requests: {cpu: "4", memory: 2Gi}
            limits: {memory: 8Gi}
          volumeMounts:
            - {name: cache, mountPath: /var/cache/acckiln}
            - {name: tokens, mountPath: /run/tokens, readOnly: true}
          # A cache that must shrink does so before the server listens.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      volumes:
        - name: tokens
          secret: {secretName: tokens}
  # Block storage: SQLite's log does not work over a network file system.
  volumeClaimTemplates:
    - metadata:
        name: cache
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: replicas
spec:
  clusterIP: None
  # HAProxy checks readiness itself, sooner than DNS would tell it.
  publishNotReadyAddresses: true
  selector: {app: replica}
  ports:
    - {name: http, port: 8080}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: replica
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: replica}
