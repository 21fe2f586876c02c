# PostgreSQL, two Tablekeep processes, and Caddy for HTTPS. Copy deploy/env.example to .env and fill it in first.
x-app: &app
  build: .
  restart: unless-stopped
  stop_grace_period: 15s
  environment:
    TABLEKEEP_DATABASE_URL: postgresql://tablekeep@database/tablekeep
    # Apart from the URL, so that any characters will do.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    TABLEKEEP_PUBLIC_URL: https://${TABLEKEEP_DOMAIN:?Set TABLEKEEP_DOMAIN in .env}
    # No port is published, so only Caddy can connect, and it discards what a client says of its own address.
    TABLEKEEP_TRUSTED_PROXIES: "*"
    TABLEKEEP_METRICS_TOKEN: ${TABLEKEEP_METRICS_TOKEN:-}
  volumes:
    - data:/data
  depends_on:
    database:
      condition: service_healthy

services:
  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: tablekeep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that first sets the database up listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tablekeep]
      interval: 5s
      retries: 20

  # Their health check is in the Dockerfile.
  app: *app
  app2: *app

  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      TABLEKEEP_DOMAIN: ${TABLEKEEP_DOMAIN:?Set TABLEKEEP_DOMAIN in .env}
      TABLEKEEP_UPSTREAMS: app:8000 app2:8000
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 10s
    depends_on:
      app:
        condition: service_healthy

volumes:
  database:
  data:
  certificates:
