# `./run test package` takes these same steps without Docker.

FROM python:3.13-slim-bookworm AS build
WORKDIR /source
# The toolchain comes first, so that a change to the code does not install it again.
COPY environment.yml ./
COPY scripts scripts
RUN scripts/install-toolchain && scripts/install-toolchain --compilers /opt/toolchain
COPY . .
RUN ./run exec cargo xtask package \
    && mkdir /opt/cutaway \
    && tar -xzf target/package/*.tar.gz --strip-components=1 -C /opt/cutaway

FROM debian:bookworm-slim
RUN useradd --uid 10001 --home-dir /data --create-home cutaway
COPY --from=build /opt/toolchain /opt/toolchain
COPY --from=build /opt/cutaway /opt/cutaway
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
ENV PATH=/opt/cutaway/bin:/opt/toolchain/bin:$PATH \
    CUTAWAY_LISTEN=0.0.0.0:7420 \
    CUTAWAY_DATABASE=sqlite:///data/links.db \
    CUTAWAY_LOG_FORMAT=json
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 7420
HEALTHCHECK --timeout=5s CMD ["/opt/cutaway/scripts/health-check"]
ENTRYPOINT ["cutaway"]
CMD ["serve"]
