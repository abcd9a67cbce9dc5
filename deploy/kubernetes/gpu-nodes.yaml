# These pods run flang and ptxas. They need processors, and no GPU.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gpu-node
spec:
  selector:
    matchLabels: {app: gpu-node}
  template:
    metadata:
      labels: {app: gpu-node}
    spec:
      automountServiceAccountToken: false
      # A Service named acckiln would add ACCKILN_* variables of its own.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      terminationGracePeriodSeconds: 135
      containers:
        - name: acckiln
          image: acckiln-gpu-node
          ports:
            - {name: http, containerPort: 8081}
          env:
            - {name: ACCKILN_TOKENS_FILE, value: /run/tokens/nodes}
            - {name: ACCKILN_WORKERS, value: "2"}
            - {name: ACCKILN_STOP_DELAY, value: 5s}
            - {name: ACCKILN_STOP_TIMEOUT, value: 2m}
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {memory: 14Gi}
          volumeMounts:
            - {name: tokens, mountPath: /run/tokens, readOnly: true}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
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
          secret:
            secretName: tokens
            items: [{key: nodes, path: nodes}]
---
apiVersion: v1
kind: Service
metadata:
  name: gpu-nodes
spec:
  selector: {app: gpu-node}
  ports:
    - {name: http, port: 8081}
---
# Each build keeps one processor busy, so processor use is the share of workers that are taken.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: gpu-node
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gpu-node}
  minReplicas: 1
  maxReplicas: 16
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
---
# The tools see users' code, so the nodes answer only the replicas and may call no one.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gpu-node
spec:
  podSelector:
    matchLabels: {app: gpu-node}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: replica}
