# Sennight and PostgreSQL. Settings go in a file named .env beside this one: see docs/hosting.md.
name: sennight

services:
  app:
    build: .
    command: [sennight, serve, --host, "0.0.0.0", --port, "8000", --workers, "${WORKERS:-2}"]
    environment:
      DATABASE_URL: postgresql://sennight@db/sennight
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?put a long random password in .env, as docs/hosting.md shows}
      SENNIGHT_URL: ${SENNIGHT_URL:-}
      SENNIGHT_ALLOWED_HOSTS: ${SENNIGHT_ALLOWED_HOSTS:-}
      SENNIGHT_SECRET_KEY: ${SENNIGHT_SECRET_KEY:-}
      SENNIGHT_THREADS: ${SENNIGHT_THREADS:-}
      # The address that is reserved for Caddy below.
      SENNIGHT_TRUSTED_PROXIES: ${SENNIGHT_TRUSTED_PROXIES:-172.29.77.2}
    ports: ["${LISTEN:-127.0.0.1:8000}:8000"]
    volumes: [data:/data]
    depends_on:
      db: {condition: service_healthy}
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import http.client as h; c = h.HTTPConnection("127.0.0.1", 8000); c.request("GET", "/healthz"); exit(c.getresponse().status != 200)
      interval: 10s
      timeout: 8s
      start_period: 60s
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

  db:
    image: postgres:17
    environment:
      POSTGRES_USER: sennight
      POSTGRES_PASSWORD: *password
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, because the image's first-run set-up answers on the socket before the real server is up.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sennight]
      interval: 5s
      timeout: 5s
      start_period: 60s
    restart: unless-stopped

  caddy:
    image: caddy:2
    profiles: [https]
    environment:
      SENNIGHT_URL: ${SENNIGHT_URL:-}
    configs: [{source: caddyfile, target: /etc/caddy/Caddyfile}]
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes: [certificates:/data]
    networks:
      default: {ipv4_address: 172.29.77.2}
    depends_on:
      app: {condition: service_healthy}
    restart: unless-stopped

configs:
  caddyfile:
    content: |
      {
        admin off
        # Paths can hold invite codes.
        log {
          format filter {
            wrap console
            fields {
              request>uri delete
            }
          }
        }
      }
      {$$SENNIGHT_URL} {
        reverse_proxy app:8000
      }

networks:
  default:
    ipam:
      config: [{subnet: 172.29.77.0/24, ip_range: 172.29.77.128/25, gateway: 172.29.77.1}]

volumes:
  certificates:
  data:
  database:
