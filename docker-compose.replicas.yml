# Two replicas of each agent and of caravan on one PostgreSQL, behind a proxy on their usual ports.
# docker compose -f docker-compose.yml -f docker-compose.replicas.yml up; see docs/compose.md.

x-environment: &environment
  CARAVAN_STORE: postgres://caravan@postgres/caravan
  # Outside the URL, a password needs no escaping.
  PGPASSWORD: &password ${CARAVAN_POSTGRES_PASSWORD:?make one up and put it in .env}
  CARAVAN_SERVER__ALLOWED_HOSTS: proxy,caravan,planner,language,restaurant,currency

x-replicated: &replicated
  deploy: { replicas: 2 }
  networks: [default, database]
  environment: *environment
  depends_on:
    postgres: { condition: service_healthy }

x-orchestrator: &orchestrator
  networks: [default, database]
  environment:
    <<: *environment
    CARAVAN_AGENTS__PLANNER__URL: http://proxy:10001
    CARAVAN_AGENTS__LANGUAGE__URL: http://proxy:10002
    CARAVAN_AGENTS__RESTAURANT__URL: http://proxy:10003
    CARAVAN_AGENTS__CURRENCY__URL: http://proxy:10004
  depends_on:
    postgres: { condition: service_healthy }
    proxy: { condition: service_healthy }

services:
  planner:
    <<: *replicated
    ports: !reset []

  language:
    <<: *replicated
    ports: !reset []

  restaurant:
    <<: *replicated
    ports: !reset []

  currency:
    <<: *replicated
    ports: !reset []

  caravan:
    <<: [*orchestrator, *replicated]
    ports: !reset []
    healthcheck:
      # It starts after the proxy, so `up --wait` has to wait here until the proxy has found it.
      test: [CMD-SHELL, caravan card 127.0.0.1:10000 && caravan card proxy:10000]

  orchestrator: *orchestrator

  proxy:
    image: ${CARAVAN_PROXY_IMAGE:-haproxy:3.2}
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    volumes: [./config/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro]
    ports:
      - 127.0.0.1:${CARAVAN_SERVE_PORT:-10000}:10000
      - 127.0.0.1:${CARAVAN_PLANNER_PORT:-10001}:10001
      - 127.0.0.1:${CARAVAN_LANGUAGE_PORT:-10002}:10002
      - 127.0.0.1:${CARAVAN_RESTAURANT_PORT:-10003}:10003
      - 127.0.0.1:${CARAVAN_CURRENCY_PORT:-10004}:10004
    healthcheck:
      # The image has no HTTP client.
      test:
        - CMD
        - bash
        - -c
        - exec 3<>/dev/tcp/127.0.0.1/8404 && printf 'GET /ready HTTP/1.0\r\n\r\n' >&3 && grep -q ' 200 ' <&3
      interval: 2s
      timeout: 5s
      start_period: 30s
    depends_on:
      planner: { condition: service_healthy }
      language: { condition: service_healthy }
      restaurant: { condition: service_healthy }
      currency: { condition: service_healthy }

  postgres:
    image: ${CARAVAN_POSTGRES_IMAGE:-postgres:17}
    user: postgres
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    networks: [database]
    environment:
      POSTGRES_USER: caravan
      POSTGRES_PASSWORD: *password
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, which is closed while the database is first set up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=caravan]
      interval: 2s
      timeout: 5s
      start_period: 60s

networks:
  database:
    internal: true

volumes:
  postgres:
