# Settings come from .env in this folder; docs/deployment.md says what to put there.
x-app: &app
  build: {context: .., dockerfile: deploy/Dockerfile}
  env_file: .env
  environment:
    BLINDTASTE_URL: ${BLINDTASTE_URL:?}
    SECRET_KEY: ${SECRET_KEY:?}
    DATABASE_URL: postgres://blindtaste:${POSTGRES_PASSWORD:?}@postgres/blindtaste
    CELERY_BROKER_URL: redis://redis/0
  restart: unless-stopped
  depends_on:
    migrate: {condition: service_completed_successfully}

services:
  migrate:
    <<: *app
    command: [blindtaste, migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
  web-1: &web
    <<: *app
    command: [gunicorn, blindtaste.wsgi, --bind, "0.0.0.0:8000", --workers, "3", --threads, "4"]
  web-2: *web
  worker:
    <<: *app
    command: [blindtaste, worker]
    deploy: {replicas: 2}
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: blindtaste
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck: {test: [CMD, pg_isready, -h, 127.0.0.1, -U, blindtaste], interval: 3s, retries: 20}
    restart: unless-stopped
  redis:
    image: redis:7
    command: [redis-server, --save, ""]
    restart: unless-stopped
  proxy:
    image: nginx:stable
    ports: ["443:443"]
    volumes: [./nginx.conf:/etc/nginx/conf.d/default.conf:ro, ./tls:/etc/nginx/tls:ro]
    depends_on:
      web-1: {condition: service_started, restart: true}
      web-2: {condition: service_started, restart: true}
    restart: unless-stopped

volumes:
  database:
