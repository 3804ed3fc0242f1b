# docker compose up                                          the four agents, and the whole team on port 10000
# docker compose run --rm orchestrator "3 days in Lisbon"    one trip
# Models are turned on in .env; see .env.example and docs/compose.md.
name: caravan

x-container: &container
  image: ${COMPOSE_PROJECT_NAME}
  pull_policy: never
  init: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  # Tasks get 5 s to finish, and a few more to be stored.
  stop_grace_period: 15s
  # Keys come through env_file alone. Any ${KEY} here or in .env would also read the user's shell.
  env_file:
    - path: .env
      required: false

x-agent: &agent
  <<: *container
  # It is inside the container that a filled-in key turns the backend on, so that the shell's keys cannot.
  entrypoint:
    - sh
    - -c
    - |
      if [ -z "$$CARAVAN_MODEL" ] && [ -n "$$OWN_BACKEND_KEYS" ] && [ -n "$$(printenv $$OWN_BACKEND_KEYS)" ]; then
        export CARAVAN_MODEL=default
      fi
      # Files are private, so each CARAVAN_OCI_USER needs a folder of its own.
      umask 077
      export CARAVAN_HOME=/data/$$(id -u)
      exec "$$@"
    - start-agent
  user: ${CARAVAN_OCI_USER:-10000}:10000
  volumes:
    - agents:/data
    # Compose has no optional mounts, so /dev/null stands for none.
    - ${CARAVAN_OCI_DIR:-/dev/null}:/home/caravan/.oci:ro
  depends_on:
    ollama-pull:
      condition: service_completed_successfully
      required: false

x-environment: &environment
  # Safe only because every port below is published on 127.0.0.1; see docs/access.md before widening one.
  CARAVAN_SERVER__ALLOW_UNAUTHENTICATED: "true"
  CARAVAN_OFFLINE:
  CARAVAN_LOG:

x-agent-urls: &agent-urls
  CARAVAN_AGENTS__PLANNER__URL: http://planner:10001
  CARAVAN_AGENTS__LANGUAGE__URL: http://language:10002
  CARAVAN_AGENTS__RESTAURANT__URL: http://restaurant:10003
  CARAVAN_AGENTS__CURRENCY__URL: http://currency:10004

x-agents-healthy: &agents-healthy
  planner: { condition: service_healthy }
  language: { condition: service_healthy }
  restaurant: { condition: service_healthy }
  currency: { condition: service_healthy }

x-orchestrator: &orchestrator
  <<: *container
  entrypoint:
    - sh
    - -c
    - |
      # The runs belong to user 10000, who cannot read the OCI key.
      case "$$CARAVAN_MODEL" in oci/*) unset CARAVAN_MODEL ;; esac
      exec caravan "$$@"
    - start-caravan
  volumes:
    - runs:/data
    # Under the same relative path as in the repository.
    - ./config/workflows:/home/caravan/config/workflows:ro
  depends_on: *agents-healthy

x-health: &health
  interval: 3s
  timeout: 5s
  retries: 5
  start_period: 30s

x-ollama: &ollama
  image: ollama/ollama:0.24.0
  profiles: [ollama]

services:
  planner:
    <<: *agent
    # One service builds the image for all: parallel builds of one tag can collide.
    build: .
    command: [travel-planner-agent]
    ports: ["127.0.0.1:${CARAVAN_PLANNER_PORT:-10001}:10001"]
    environment:
      <<: *environment
      CARAVAN_SERVER__ALLOWED_HOSTS: planner
      OWN_BACKEND_KEYS: OCI_COMPARTMENT_ID
    healthcheck:
      <<: *health
      test: [CMD, caravan, card, "127.0.0.1:10001"]

  language:
    <<: *agent
    command: [language-agent]
    ports: ["127.0.0.1:${CARAVAN_LANGUAGE_PORT:-10002}:10002"]
    environment:
      <<: *environment
      CARAVAN_SERVER__ALLOWED_HOSTS: language
      OWN_BACKEND_KEYS: GEMINI_API_KEY GOOGLE_API_KEY
    healthcheck:
      <<: *health
      test: [CMD, caravan, card, "127.0.0.1:10002"]

  restaurant:
    <<: *agent
    command: [restaurant-agent]
    ports: ["127.0.0.1:${CARAVAN_RESTAURANT_PORT:-10003}:10003"]
    environment:
      <<: *environment
      CARAVAN_SERVER__ALLOWED_HOSTS: restaurant
      OWN_BACKEND_KEYS: ANTHROPIC_API_KEY
    healthcheck:
      <<: *health
      test: [CMD, caravan, card, "127.0.0.1:10003"]

  currency:
    <<: *agent
    command: [currency-agent]
    ports: ["127.0.0.1:${CARAVAN_CURRENCY_PORT:-10004}:10004"]
    environment:
      <<: *environment
      CARAVAN_SERVER__ALLOWED_HOSTS: currency
      OWN_BACKEND_KEYS: OPENAI_API_KEY
    healthcheck:
      <<: *health
      test: [CMD, caravan, card, "127.0.0.1:10004"]

  caravan:
    <<: *orchestrator
    command: [serve]
    ports: ["127.0.0.1:${CARAVAN_SERVE_PORT:-10000}:10000"]
    environment:
      <<: [*environment, *agent-urls]
      CARAVAN_SERVER__ALLOWED_HOSTS: caravan
    healthcheck:
      <<: *health
      test: [CMD, caravan, card, "127.0.0.1:10000"]

  # The command line, on the same runs as the server.
  orchestrator:
    <<: *orchestrator
    # A profile keeps it out of `up`; `run` starts it all the same.
    profiles: [cli]
    command: [--help]
    environment:
      <<: [*environment, *agent-urls]

  ollama:
    <<: *ollama
    environment:
      OLLAMA_NO_CLOUD: "1"
    volumes: [ollama:/root/.ollama]
    healthcheck:
      <<: *health
      test: [CMD, ollama, list]

  ollama-pull:
    <<: *ollama
    # Once the model is in the volume, starting needs no internet.
    entrypoint: [sh, -c, 'ollama show "$$MODEL" >/dev/null 2>&1 || exec ollama pull "$$MODEL"']
    init: true
    environment:
      OLLAMA_HOST: ollama:11434
      MODEL: ${CARAVAN_OLLAMA_MODEL:-qwen3:4b-instruct-2507-q4_K_M}
    depends_on:
      ollama: { condition: service_healthy }

volumes:
  # Each agent's tasks, and the cache that they share.
  agents:
  # The runs, and the registry of agents.
  runs:
  ollama:
