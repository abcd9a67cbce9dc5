# docker build --target service  --tag acckiln .
# docker build --target gpu-node --tag acckiln-gpu-node .

# Debian 12. The builder may be an image that already holds what scripts/setup installs.
ARG BASE_IMAGE=debian:12-slim
ARG BUILD_IMAGE=$BASE_IMAGE
# Any image with CUDA 12.8 or later in /usr/local/cuda. Only the gpu-node target reads it.
ARG CUDA_IMAGE=nvidia/cuda:13.0.0-devel-ubuntu24.04

FROM $BUILD_IMAGE AS build
WORKDIR /source
COPY scripts/setup scripts/
RUN scripts/setup package
COPY . .
RUN scripts/package /packages

FROM $CUDA_IMAGE AS cuda

# The package only recommends LLVM's tools, so this stage holds none of them.
FROM $BASE_IMAGE AS runtime
COPY --from=build /packages /packages
RUN apt-get update -qq && \
    apt-get install -y -qq --no-install-recommends /packages/*.deb ca-certificates curl && \
    apt-get clean && rm -r /packages /var/lib/apt/lists/* && \
    useradd --uid 10001 --user-group --home-dir /nonexistent --shell /usr/sbin/nologin acckiln && \
    install -d -o acckiln -g acckiln -m 700 /var/cache/acckiln
# In the exec form acckiln is the first process, and gets SIGTERM itself.
ENTRYPOINT ["acckiln"]

FROM runtime AS gpu-node
RUN apt-get update -qq && \
    apt-get install -y -qq --no-install-recommends flang-22 mlir-22-tools && \
    apt-get clean && rm -r /var/lib/apt/lists/*
COPY --from=cuda /usr/local/cuda/bin/ptxas /usr/local/cuda/bin/
COPY --from=cuda /usr/local/cuda/nvvm/libdevice/ /usr/local/cuda/nvvm/libdevice/
ENV ACCKILN_LISTEN=:8081
USER 10001:10001
EXPOSE 8081
CMD ["gpu-node"]

FROM runtime AS service
ENV ACCKILN_LISTEN=:8080 ACCKILN_CACHE=/var/cache/acckiln/cache.db
USER 10001:10001
VOLUME /var/cache/acckiln
EXPOSE 8080
CMD ["serve"]
