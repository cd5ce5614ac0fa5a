# From the top of the checkout:  docker build -f docker/Dockerfile -t armcycles .
# See docs/guides/docker.md.

FROM docker.io/library/debian:12-slim AS python
ARG DEBIAN_FRONTEND=noninteractive
# The libraries are for programs that the user mounts: gem5 embeds Python, and sim-outorder is often a 32-bit program.
RUN apt-get update \
    && apt-get install -y --no-install-recommends python3 libpython3.11 \
        $(test "$(dpkg --print-architecture)" != amd64 || echo libc6-i386) \
    && rm -rf /var/lib/apt/lists/*


FROM python AS compiler
ARG DEBIAN_FRONTEND=noninteractive
# The counts in the manual are those of these versions. Debian's own revision may move.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        'gcc-arm-none-eabi=15:12.2.rel1-*' 'binutils-arm-none-eabi=2.40-*' 'libnewlib-arm-none-eabi=3.3.0-*' \
    && rm -rf /var/lib/apt/lists/*


# What changes least comes first: tools, Python packages, crates, the engine, and then armcycles itself.
FROM python AS build
ARG DEBIAN_FRONTEND=noninteractive
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates cargo-web gcc libc6-dev python3-venv \
    && rm -rf /var/lib/apt/lists/*
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source

COPY pyproject.toml constraints.txt ./
RUN python3 -m venv /opt/armcycles \
    && python3 -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' \
        > requirements.txt \
    && /opt/armcycles/bin/pip install --constraint constraints.txt --requirement requirements.txt

COPY sim/Cargo.toml sim/Cargo.lock sim/
RUN cd sim && mkdir src && touch src/lib.rs && echo 'fn main() {}' > src/main.rs \
    && cargo build --release --locked \
    && cargo clean --release --package armcycles-engine && rm -r src

COPY sim/src sim/src
RUN cd sim && cargo build --release --locked

COPY . .
RUN /opt/armcycles/bin/pip wheel --no-deps --wheel-dir /wheel . \
    && /opt/armcycles/bin/pip install --no-deps /wheel/*.whl


FROM compiler
RUN useradd --uid 1000 --home-dir /tmp armcycles && install --directory --owner armcycles /work
COPY --from=build /opt/armcycles /opt/armcycles
# With these, the image also works under --user with an id that it does not know.
ENV PATH=/opt/armcycles/bin:$PATH HOME=/tmp USER=armcycles LANG=C.UTF-8
USER 1000
WORKDIR /work
ENTRYPOINT ["armcycles"]
CMD ["--help"]
