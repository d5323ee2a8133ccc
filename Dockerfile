# docker build -t connote .                            serves, and trains on the CPU
# docker build -t connote-trainer --target trainer .   trains on a GPU
ARG BASE=docker.io/library/python:3.11-slim-bookworm

FROM ${BASE} AS base
ENV PATH=/opt/connote/bin:$PATH PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1

# The dependencies have layers of their own, so that a change to the code does not install them again.
FROM base AS requirements
COPY pyproject.toml /
RUN python3 -c "import tomllib; \
project = tomllib.load(open('/pyproject.toml', 'rb'))['project']; extras = project['optional-dependencies']; \
print(*project['dependencies'], *extras['postgres'], sep='\\n', file=open('/server.txt', 'w')); \
print(*extras['gpu'], sep='\\n', file=open('/gpu.txt', 'w'))"

FROM base AS build
COPY --from=requirements /server.txt /
COPY constraints.txt /
# The versions that the tests run with. As variables, they also reach the build backend.
ENV PIP_CONSTRAINT=/constraints.txt PIP_BUILD_CONSTRAINT=/constraints.txt
RUN python3 -m venv /opt/connote && pip install -r /server.txt
WORKDIR /source
COPY . .
RUN pip install --no-deps .

FROM base AS runtime
COPY --from=build /opt/connote /opt/connote
# Everything that is written goes under /tmp, so any user will do, on a read-only root.
ENV HOME=/tmp USER=connote NUMBA_CACHE_DIR=/tmp/numba
RUN install -d -m 1777 /data
WORKDIR /data
ENTRYPOINT ["connote"]

FROM runtime AS trainer
COPY --from=requirements /gpu.txt /
COPY constraints.txt /
# Triton compiles its launcher at run time. The base image has Python.h, and torch's wheels bring CUDA.
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev \
 && rm -rf /var/lib/apt/lists/* \
 && pip install -c /constraints.txt -r /gpu.txt
VOLUME /tmp
USER 10001
CMD ["train", "--help"]

FROM runtime AS server
# With this host the server refuses to start without CONNOTE_API_KEY or CONNOTE_ALLOW_NO_KEY.
ENV CONNOTE_HOST=0.0.0.0 CONNOTE_PORT=8000
VOLUME /tmp
USER 10001
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["python3", "-c", \
    "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', os.environ['CONNOTE_PORT']); \
c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["serve"]
