# docker compose up                                             the API on http://127.0.0.1:8000
# docker compose run --rm trainer train reviews.csv --promote   trains on a GPU, from ./reviews
name: connote

x-connote: &connote
  build:
    context: .
    target: server
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  networks: [store]
  environment: &store
    CONNOTE_STORE: postgresql://connote@db/connote
    PGPASSWORD: &password ${POSTGRES_PASSWORD:-connote}

services:
  db:
    image: docker.io/library/postgres:17
    restart: unless-stopped
    # No port is published and the network is internal, so the default password stays on this host.
    networks: [store]
    environment:
      POSTGRES_USER: connote
      POSTGRES_PASSWORD: *password
    volumes:
      - store:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=connote]
      interval: 2s
      retries: 30

  setup:
    <<: *connote
    depends_on:
      db: {condition: service_healthy}
    healthcheck: {disable: true}
    entrypoint: [sh, -euc]
    command:
      - |
        connote models migrate
        models=$$(connote models list --json)
        if [ "$$models" = '{"models":[]}' ]; then
          sample=$$(mktemp -d)/synthetic-sample.csv
          connote sample "$$sample"
          connote train "$$sample" --examples
        fi

  api:
    <<: *connote
    restart: unless-stopped
    depends_on:
      setup: {condition: service_completed_successfully}
    networks: [store, default]
    ports:
      # The server is told this address, and on any but loopback it does not start without CONNOTE_API_KEY.
      - host_ip: &address ${CONNOTE_PUBLISHED_ON:-127.0.0.1}
        published: ${CONNOTE_PORT:-8000}
        target: 8000
    stop_grace_period: 30s
    environment:
      <<: *store
      CONNOTE_API_KEY: ${CONNOTE_API_KEY:-}
      CONNOTE_PUBLISHED_ON: *address
      CONNOTE_WORKERS: ${CONNOTE_WORKERS:-1}

  trainer:
    <<: *connote
    profiles: [gpu]
    build:
      context: .
      target: trainer
    depends_on:
      db: {condition: service_healthy}
    user: ${CONNOTE_UID:-1000}
    volumes:
      - ${CONNOTE_REVIEWS:-./reviews}:/data:ro
      - scratch:/tmp # The spilled corpus, and checkpoints for --resume.
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: all, capabilities: [gpu]}

networks:
  store:
    internal: true

volumes:
  store:
  scratch:
