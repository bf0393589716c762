# PostgreSQL, two processes of the site, and Caddy in front. Needs Compose 2.23.1 or newer.
#
#   docker compose up --build --detach                                    http:// on port 80
#   EUCHRE_DOMAIN=euchre.example.org docker compose up --build --detach   https://, certificate and all
name: euchre

x-app: &app
  build: .
  restart: unless-stopped
  init: true
  environment:
    EUCHRE_DATABASE_URL: postgresql://euchre@/euchre?host=/run/postgresql
    EUCHRE_TRUSTED_PROXIES: &proxy 10.231.84.2
    EUCHRE_PUBLIC_URL: ${EUCHRE_DOMAIN:+https://${EUCHRE_DOMAIN}}
    EUCHRE_METRICS_TOKEN: ${EUCHRE_METRICS_TOKEN:-}
  volumes:
    - data:/data
    - socket:/run/postgresql
  depends_on:
    database:
      condition: service_healthy

services:
  app1: *app
  app2: *app

  # It has no network, and so needs no password: the only way in is a socket in a shared volume.
  database:
    image: postgres:17
    restart: unless-stopped
    network_mode: none
    environment:
      POSTGRES_USER: euchre
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - database:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # Its own loopback, on which the server that sets up a new database does not answer.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, euchre]
      interval: 2s
      retries: 60

  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    networks:
      default:
        ipv4_address: *proxy
    configs:
      - source: Caddyfile
        target: /etc/caddy/Caddyfile
    volumes:
      - certificates:/data
    depends_on: [app1, app2]

configs:
  Caddyfile:
    content: |
      ${EUCHRE_DOMAIN:-:80} {
        reverse_proxy app1:8000 app2:8000 {
          lb_policy least_conn
          lb_try_duration 5s
          health_uri /healthz
          health_interval 2s
          transport http {
            keepalive 60s
          }
        }
      }

networks:
  default:
    ipam:
      config:
        - subnet: 10.231.84.0/24
          ip_range: 10.231.84.128/25 # So that nothing else is ever given the proxy's address.

volumes:
  certificates:
  data:
  database:
  socket:
