-- Where the dialects differ, braces hold the SQLite text, a bar, and the PostgreSQL text.
-- Times are microseconds since 1970, or 0 until they have come. Only text is ever NULL.

CREATE TABLE faultline_schema (version BIGINT NOT NULL);

CREATE TABLE graphs (
    sequence   {INTEGER PRIMARY KEY AUTOINCREMENT|BIGSERIAL PRIMARY KEY},
    id         TEXT NOT NULL UNIQUE,
    nodes      BIGINT NOT NULL,
    edges      BIGINT NOT NULL,
    self_loops BIGINT NOT NULL,
    components BIGINT NOT NULL,
    weighted   BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    saved_at   BIGINT NOT NULL, -- the latest upload, from which the retention counts
    storage    TEXT NOT NULL,
    attributes TEXT NOT NULL
);
CREATE INDEX graphs_by_age ON graphs (saved_at);

CREATE TABLE jobs (
    sequence        {INTEGER PRIMARY KEY AUTOINCREMENT|BIGSERIAL PRIMARY KEY},
    id              TEXT NOT NULL UNIQUE,
    graph_id        TEXT NOT NULL REFERENCES graphs (id),
    status          TEXT NOT NULL DEFAULT 'queued',
    progress        DOUBLE PRECISION NOT NULL DEFAULT 0,
    attempt         BIGINT NOT NULL DEFAULT 0, -- the token of the claim that may publish
    crashes         BIGINT NOT NULL DEFAULT 0,
    lease_until     BIGINT NOT NULL DEFAULT 0,
    created_at      BIGINT NOT NULL,
    started_at      BIGINT NOT NULL DEFAULT 0,
    finished_at     BIGINT NOT NULL DEFAULT 0,
    updated_at      BIGINT NOT NULL,
    small           BIGINT NOT NULL,
    memory_bytes    BIGINT NOT NULL,
    timeout_s       DOUBLE PRECISION NOT NULL,
    compute_s       DOUBLE PRECISION NOT NULL DEFAULT 0,
    input_storage   TEXT,
    result_storage  TEXT,
    idempotency_key TEXT, -- hashed, so that it may be any bytes of any length
    fingerprint     TEXT, -- likewise
    request_id      TEXT,
    name            TEXT,
    algorithm       TEXT NOT NULL,
    params          TEXT NOT NULL,
    warnings        TEXT,
    summary         TEXT,
    problem         TEXT
);
CREATE INDEX jobs_by_status ON jobs (status, sequence);
CREATE INDEX jobs_by_graph ON jobs (graph_id, sequence, algorithm);
CREATE INDEX jobs_by_algorithm ON jobs (algorithm, sequence);
CREATE INDEX jobs_by_update ON jobs (updated_at);
CREATE INDEX jobs_small_and_queued ON jobs ({status, small, |}sequence)
    WHERE status = 'queued' AND small = 1;
CREATE UNIQUE INDEX jobs_by_key ON jobs (idempotency_key) WHERE idempotency_key IS NOT NULL;
-- A prefix, because an entry of a PostgreSQL index has at most 2,704 bytes.
CREATE INDEX jobs_by_name ON jobs (substr(name, 1, 200), sequence) WHERE name IS NOT NULL;

CREATE TABLE chunks (
    storage  TEXT NOT NULL,
    number   BIGINT NOT NULL,
    checksum BIGINT NOT NULL,
    bytes    {BLOB|BYTEA} NOT NULL,
    PRIMARY KEY (storage, number)
);

-- Storage that no graph or job owns: still being written, or waiting to be swept.
CREATE TABLE loose_storage (
    id          TEXT PRIMARY KEY,
    chunk_count BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL -- 0 once it is given up
){ WITHOUT ROWID|};
CREATE INDEX loose_storage_by_expiry ON loose_storage (expires_at);

{|
-- Whatever the statistics say, a claim must find this cheaper than a walk along the primary key.
CREATE INDEX jobs_queued ON jobs (sequence) WHERE status = 'queued';

-- Every job leaves dead rows at the head of the queue, where claims have to step over them.
ALTER TABLE jobs SET (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 5000);

-- Compressing chunks costs more time than writing them.
ALTER TABLE chunks ALTER bytes SET STORAGE EXTERNAL;

-- The SQLite driver supplies the same function.
CREATE OR REPLACE FUNCTION store_now() RETURNS BIGINT LANGUAGE sql STABLE
    AS 'SELECT CAST(extract(epoch FROM statement_timestamp()) * 1000000 AS BIGINT)';
}
