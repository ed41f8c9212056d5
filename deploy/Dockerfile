# From the root of the checkout: docker build -f deploy/Dockerfile -t plimsoll .
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /src
COPY packages.txt ./
COPY scripts/install-packages scripts/
RUN scripts/install-packages build
COPY . .
RUN cmake -S . -B build -G Ninja -DBUILD_TESTING=OFF \
 && cmake --build build --target plimsoll \
 && deploy/image-root build/plimsoll /image

# The binary and its libraries. There is no shell, and nothing is written at run time.
FROM scratch
COPY --from=build /image /
USER 65532:65532
EXPOSE 8443 8080
ENTRYPOINT ["/usr/bin/plimsoll"]
CMD ["serve"]
