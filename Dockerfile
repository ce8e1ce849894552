ARG BASE=debian:12-slim

FROM $BASE AS build
RUN apt-get update && apt-get install -y --no-install-recommends make
WORKDIR /faultline
COPY .ci/packages .ci/
RUN .ci/packages build libpq
COPY . .
RUN make install DESTDIR=/out && strip /out/usr/local/bin/faultline

FROM $BASE
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl libcsv3 libexpat1 libjansson4 \
        libmicrohttpd12 libpq5 libsodium23 libsqlite3-0 zlib1g \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 --user-group --no-create-home faultline \
    && install -d -o faultline -g faultline /data
COPY --from=build /out/usr/local/bin/faultline /usr/local/bin/
COPY docker/healthcheck /usr/local/bin/faultline-healthcheck

# Beyond loopback the server does not start without FAULTLINE_API_KEYS or --no-auth.
ENV FAULTLINE_LISTEN=0.0.0.0:8080 FAULTLINE_DB=/data/faultline.db
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=5s CMD ["faultline-healthcheck"]
ENTRYPOINT ["faultline"]
CMD ["serve"]
