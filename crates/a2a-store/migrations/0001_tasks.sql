-- The same on SQLite and PostgreSQL. Times are microseconds since 1970.
CREATE TABLE a2a_tasks (
    id TEXT PRIMARY KEY,
    agent TEXT NOT NULL,
    caller TEXT NOT NULL,
    context_id TEXT NOT NULL,
    -- Cleared when a repeat of the first message is to start a new task.
    fingerprint TEXT,
    state TEXT NOT NULL,
    -- 1 when the task is finished or waiting.
    settled BIGINT NOT NULL,
    -- The number of entries in the log.
    version BIGINT NOT NULL,
    -- The process that wrote last.
    owner TEXT NOT NULL,
    bytes BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    -- The time of the latest status, in milliseconds.
    status_at BIGINT NOT NULL
);
CREATE UNIQUE INDEX a2a_tasks_by_fingerprint ON a2a_tasks (agent, fingerprint);
CREATE INDEX a2a_tasks_by_context ON a2a_tasks (context_id, agent);
CREATE INDEX a2a_tasks_by_status ON a2a_tasks (agent, caller, status_at, id);
CREATE INDEX a2a_tasks_working ON a2a_tasks (agent) WHERE settled = 0;

CREATE TABLE a2a_batches (
    task_id TEXT NOT NULL REFERENCES a2a_tasks (id) ON DELETE CASCADE,
    -- The version of the log before these entries.
    version BIGINT NOT NULL,
    -- A JSON array.
    entries TEXT NOT NULL,
    PRIMARY KEY (task_id, version)
);

CREATE TABLE a2a_webhooks (
    task_id TEXT NOT NULL REFERENCES a2a_tasks (id) ON DELETE CASCADE,
    id TEXT NOT NULL,
    -- A JSON array of the generation that set it and its 1.0 config.
    config TEXT NOT NULL,
    -- How many entries of the log have been delivered.
    delivered BIGINT NOT NULL,
    failures BIGINT NOT NULL,
    -- In milliseconds. Null when there will be nothing more to deliver.
    due_at BIGINT,
    PRIMARY KEY (task_id, id)
);
CREATE INDEX a2a_webhooks_due ON a2a_webhooks (due_at) WHERE due_at IS NOT NULL;

-- Used on PostgreSQL, by its own clock. On SQLite a file lock shows who is alive.
CREATE TABLE a2a_leases (
    owner TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL
);
