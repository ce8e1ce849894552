# One server on SQLite:
#
#     FAULTLINE_API_KEYS=$(openssl rand -hex 24) docker compose -f docker/compose.yaml up
name: faultline

services:
  faultline:
    build: ..
    environment:
      FAULTLINE_API_KEYS: ${FAULTLINE_API_KEYS:?set it to one or more comma-separated keys}
      FAULTLINE_READ_KEYS: ${FAULTLINE_READ_KEYS:-}
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data:/data"]
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped

volumes:
  data:
