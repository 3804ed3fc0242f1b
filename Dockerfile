ARG RUST_IMAGE=rust:1.95-slim-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim
# Naming an image here, with /out and a CA bundle of its own, skips the compiler.
ARG BINARIES=build

FROM ${RUST_IMAGE} AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,id=caravan-registry,target=/usr/local/cargo/registry,sharing=locked \
    --mount=type=cache,id=caravan-target,target=/src/target,sharing=locked \
    cargo build --release --locked \
    && install -D -t /out target/release/caravan target/release/*-agent

FROM ${BINARIES} AS binaries

FROM ${RUNTIME_IMAGE}
RUN useradd --uid 10000 --user-group caravan && install -d -o caravan -g caravan /home/caravan
# A new volume takes this mode, so any user in the group can keep a private folder in it.
RUN install -d -m 1770 -o caravan -g caravan /data
COPY --from=binaries /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=binaries /out/ /usr/local/bin/
# HOME is fixed so that ~/.oci is found under any user id.
ENV HOME=/home/caravan CARAVAN_HOME=/data CARAVAN_SERVER__HOST=0.0.0.0
WORKDIR /home/caravan
USER 10000:10000
CMD ["caravan", "--help"]
