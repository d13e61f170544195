# Reins on PostgreSQL, with two workers. docs/deploying.md says what goes into .env.
x-reins: &reins
  build: .
  init: true
  restart: unless-stopped
  # A change that is under way gets up to 25 seconds to finish.
  stop_grace_period: 35s
  depends_on:
    postgres:
      condition: service_healthy
  environment:
    REINS_DATABASE_URL: postgresql://reins:${POSTGRES_PASSWORD:?Set it in .env}@postgres/reins
    REINS_SECRET: ${REINS_SECRET:?Set it in .env}
    REINS_URL: ${REINS_URL:-http://localhost:3000}
    REINS_PROXIES: ${REINS_PROXIES:-}

services:
  server:
    <<: *reins
    ports:
      - 127.0.0.1:3000:3000

  worker:
    <<: *reins
    command: worker
    deploy:
      replicas: 2

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: reins
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on a socket.
      test: pg_isready -h 127.0.0.1 -U reins
      interval: 2s
      retries: 30

volumes:
  postgres:
