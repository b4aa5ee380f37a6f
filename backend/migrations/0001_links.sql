-- SQLite and PostgreSQL both run this. Databases record its checksum: never edit it, add another.
CREATE TABLE links (
    id TEXT NOT NULL PRIMARY KEY,
    document TEXT NOT NULL,
    made_here BIGINT NOT NULL,
    created BIGINT NOT NULL
);
