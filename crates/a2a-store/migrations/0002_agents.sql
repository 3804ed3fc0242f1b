-- The agents that a user has registered.
CREATE TABLE a2a_agents (
    name TEXT PRIMARY KEY,
    address TEXT NOT NULL,
    -- The card as it was last read, in JSON.
    card TEXT NOT NULL,
    added_at BIGINT NOT NULL
);
