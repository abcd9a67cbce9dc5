# Three replicas behind HAProxy, and a pool of GPU nodes: see docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: acckiln

resources:
  - kubernetes/replicas.yaml
  - kubernetes/proxy.yaml
  - kubernetes/gpu-nodes.yaml

configMapGenerator:
  - name: proxy
    files: [haproxy.cfg]

# Set each newName to where you have pushed the image.
images:
  - {name: acckiln, newName: acckiln, newTag: 0.1.0}
  - {name: acckiln-gpu-node, newName: acckiln-gpu-node, newTag: 0.1.0}
  - {name: haproxy, newName: haproxy, newTag: "3.0"}
