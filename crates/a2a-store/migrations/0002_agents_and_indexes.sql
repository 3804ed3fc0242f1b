-- The agents that a user has registered.
CREATE TABLE a2a_agents (
    name TEXT PRIMARY KEY,
    address TEXT NOT NULL,
    -- The card as it was last read, in JSON.
    card TEXT NOT NULL,
    added_at BIGINT NOT NULL
);

-- What a large batch holds besides artifacts and saved steps, so that a listing need not read those.
CREATE TABLE a2a_outlines (
    task_id TEXT NOT NULL REFERENCES a2a_tasks (id) ON DELETE CASCADE,
    -- That of the batch.
    version BIGINT NOT NULL,
    entries TEXT NOT NULL,
    -- The number of the batch's entries that are left out.
    omitted BIGINT NOT NULL,
    PRIMARY KEY (task_id, version)
);

CREATE INDEX a2a_tasks_by_state ON a2a_tasks (agent, caller, state, status_at, id);
DROP INDEX a2a_tasks_working;
CREATE INDEX a2a_tasks_working ON a2a_tasks (agent, owner) WHERE settled = 0;
CREATE INDEX a2a_tasks_settled ON a2a_tasks (agent, updated_at, bytes) WHERE settled = 1;
