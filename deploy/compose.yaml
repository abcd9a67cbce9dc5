# One server and one GPU node. From this folder:
#   printf 'ACCKILN_TOKEN=%s\nNODE_TOKEN=%s\n' $(openssl rand -hex 24) $(openssl rand -hex 24) >.env
#   docker compose up --build --detach
name: acckiln

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  init: true
  restart: unless-stopped
  stop_grace_period: 15s

services:
  service:
    <<: *confined
    image: acckiln
    build: {context: .., target: service}
    ports: ["127.0.0.1:8080:8080"]
    environment:
      ACCKILN_TOKENS: ${ACCKILN_TOKEN:?a token for clients}
      ACCKILN_CACHE_SIZE: 10G
      ACCKILN_GPU_NODE: http://gpu-node:8081
      ACCKILN_GPU_NODE_TOKEN: ${NODE_TOKEN:?a token for the GPU node}
    volumes: ["cache:/var/cache/acckiln"]
    networks: [default, nodes]
    healthcheck:
      test: [CMD, curl, --fail, --silent, --noproxy, "*", "http://127.0.0.1:8080/readyz"]

  gpu-node:
    <<: *confined
    image: acckiln-gpu-node
    build: {context: .., target: gpu-node}
    environment:
      ACCKILN_TOKENS: ${NODE_TOKEN:?a token for the GPU node}
    networks: [nodes]
    healthcheck:
      test: [CMD, curl, --fail, --silent, --noproxy, "*", "http://127.0.0.1:8081/readyz"]

networks:
  nodes: {internal: true}

volumes:
  cache:
