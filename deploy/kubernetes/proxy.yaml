apiVersion: apps/v1
kind: Deployment
metadata:
  name: proxy
spec:
  replicas: 2
  selector:
    matchLabels: {app: proxy}
  template:
    metadata:
      labels: {app: proxy}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: haproxy
          image: haproxy
          ports:
            - {name: http, containerPort: 8080}
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            # HAProxy's resolver takes only full names.
            - {name: ACCKILN_REPLICA_0, value: "replica-0.replicas.$(NAMESPACE).svc.cluster.local:8080"}
            - {name: ACCKILN_REPLICA_1, value: "replica-1.replicas.$(NAMESPACE).svc.cluster.local:8080"}
            - {name: ACCKILN_REPLICA_2, value: "replica-2.replicas.$(NAMESPACE).svc.cluster.local:8080"}
          resources:
            requests: {cpu: 500m, memory: 128Mi}
            limits: {memory: 1Gi}
          volumeMounts:
            - {name: config, mountPath: /usr/local/etc/haproxy, readOnly: true}
          readinessProbe:
            tcpSocket: {port: http}
          livenessProbe:
            tcpSocket: {port: http}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      volumes:
        - name: config
          configMap: {name: proxy}
---
# Clients use ACCKILN_URL=http://acckiln.acckiln:8080.
apiVersion: v1
kind: Service
metadata:
  name: acckiln
spec:
  selector: {app: proxy}
  ports:
    - {name: http, port: 8080}
