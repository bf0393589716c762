FROM python:3.13-slim

RUN useradd --create-home --uid 1000 euchre && install -d -o euchre -m 700 /data
COPY . /source
RUN python -m venv /opt/euchre && /opt/euchre/bin/pip install --no-cache-dir /source

# A container's own network address is of no use in an invite.
ENV PATH=/opt/euchre/bin:$PATH \
    EUCHRE_DATABASE_URL=sqlite:////data/euchre.db \
    EUCHRE_LAN=false \
    NUMBA_CACHE_DIR=/data/cache
USER euchre
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["euchre", "serve", "--host", "0.0.0.0"]
