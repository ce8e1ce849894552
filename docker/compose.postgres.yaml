# One server that only answers requests, and three workers, sharing PostgreSQL. With
# FAULTLINE_API_KEYS and POSTGRES_PASSWORD set:
#
#     docker compose -f docker/compose.postgres.yaml up
name: faultline-postgres

x-faultline: &faultline
  build: ..
  environment:
    FAULTLINE_DB: postgresql://faultline@postgres/faultline
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it to a password for the database}
    FAULTLINE_API_KEYS: ${FAULTLINE_API_KEYS:?set it to one or more comma-separated keys}
    FAULTLINE_READ_KEYS: ${FAULTLINE_READ_KEYS:-}
    TMPDIR: /data
  depends_on:
    postgres: { condition: service_healthy }
  read_only: true
  cap_drop: [ALL]
  restart: unless-stopped

services:
  api:
    <<: *faultline
    command: [serve, --workers, "0"]
    ports: ["127.0.0.1:8080:8080"]

  worker:
    <<: *faultline
    deploy: { replicas: 3 }

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: faultline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a password for the database}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, faultline]
      interval: 2s
      retries: 30
    volumes: ["postgres:/var/lib/postgresql/data"]
    restart: unless-stopped

volumes:
  postgres:
