# The companion. Alpine's Rust links against musl, statically, so the image needs nothing else.
FROM docker.io/library/rust:1.95-alpine AS build
RUN apk add --no-cache musl-dev
WORKDIR /src
COPY . .
RUN cargo build --locked --release --package gateway-cert

FROM scratch
COPY --from=build /src/target/release/gateway-cert /gateway-cert
USER 65532:65532
EXPOSE 8080
ENTRYPOINT ["/gateway-cert"]
CMD ["controller"]
