# POSTGRES_PASSWORD=… docker compose up --build
services:
  cutaway:
    build: .
    init: true
    restart: unless-stopped
    ports: ["7420:7420"]
    environment:
      CUTAWAY_DATABASE: postgres://cutaway@database/cutaway
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    depends_on:
      database: { condition: service_healthy }
    # A compile in progress may take 30 seconds to finish.
    stop_grace_period: 40s
    read_only: true
    tmpfs: ["/tmp:size=1g"]
    cap_drop: [ALL]
    pids_limit: 512

  database:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: cutaway
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes: ["database:/var/lib/postgresql"]
    healthcheck:
      test: ["CMD", "pg_isready", "--username=cutaway"]
      interval: 5s

volumes:
  database:
