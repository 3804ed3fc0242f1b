# Two replicas of each agent on one PostgreSQL, behind a proxy on the agents' usual ports.
# docker compose -f docker-compose.yml -f docker-compose.replicas.yml up; see docs/compose.md.

x-replicated: &replicated
  deploy: { replicas: 2 }
  networks: [default, database]
  environment:
    CARAVAN_STORE: postgres://caravan@postgres/caravan
    # Outside the URL, a password needs no escaping.
    PGPASSWORD: &password ${CARAVAN_POSTGRES_PASSWORD:?make one up and put it in .env}
    CARAVAN_SERVER__ALLOWED_HOSTS: proxy,planner,language,restaurant,currency
  depends_on:
    postgres: { condition: service_healthy }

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

  orchestrator:
    environment:
      CARAVAN_AGENTS__PLANNER__URL: http://proxy:10001
      CARAVAN_AGENTS__LANGUAGE__URL: http://proxy:10002
      CARAVAN_AGENTS__RESTAURANT__URL: http://proxy:10003
      CARAVAN_AGENTS__CURRENCY__URL: http://proxy:10004
    depends_on:
      proxy: { condition: service_healthy }

  proxy:
    image: ${CARAVAN_PROXY_IMAGE:-haproxy:3.2}
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    volumes: [./config/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro]
    ports:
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
        - exec 3<>/dev/tcp/127.0.0.1/10000 && printf 'GET /ready HTTP/1.0\r\n\r\n' >&3 && grep -q ' 200 ' <&3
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
