CREATE TABLE experiment (
    id             INTEGER PRIMARY KEY,
    name           TEXT    NOT NULL,
    settings       TEXT    NOT NULL, -- JSON, with every default written out
    seed           INTEGER NOT NULL,
    engine_version INTEGER NOT NULL,
    extended       INTEGER NOT NULL, -- whether runs were added after some had finished
    position       INTEGER NOT NULL,
    note           TEXT    NOT NULL,
    cancelled      INTEGER NOT NULL,
    deleted        INTEGER NOT NULL, -- 0, or its place among the deleted, from 1
    failure        TEXT    NOT NULL, -- why its runs last stopped, if they could not go on
    maths          TEXT    NOT NULL, -- the fingerprint of the machine that runs it, or 'several'
    language       TEXT    NOT NULL  -- JSON: the branches, and the primitive for each code
);
CREATE UNIQUE INDEX experiment_name ON experiment (name) WHERE NOT deleted;

-- Users' data and plug-in sources, which settings name by digest.
CREATE TABLE attachment (
    digest TEXT PRIMARY KEY,
    type   TEXT NOT NULL,
    facts  TEXT NOT NULL, -- JSON
    origin TEXT NOT NULL, -- JSON
    body   BLOB NOT NULL
);

CREATE TABLE outcome (
    experiment      INTEGER NOT NULL REFERENCES experiment,
    run             INTEGER NOT NULL, -- from 1
    solved          INTEGER NOT NULL,
    generation      INTEGER NOT NULL,
    individuals     INTEGER NOT NULL,
    adjusted        REAL    NOT NULL,
    goal_only       INTEGER NOT NULL,
    best_fitness    REAL,             -- NULL if an imported run does not say, as -1 is below
    best_hits       INTEGER NOT NULL,
    best_size       INTEGER NOT NULL,
    best_test_error REAL,             -- NULL if the problem has no test set
    cpu_seconds     REAL    NOT NULL,
    PRIMARY KEY (experiment, run)
) WITHOUT ROWID;

-- Apart from the outcomes, so that tables open without reading it.
CREATE TABLE detail (
    experiment INTEGER NOT NULL REFERENCES experiment,
    run        INTEGER NOT NULL,
    history    BLOB    NOT NULL,
    program    BLOB    NOT NULL,
    PRIMARY KEY (experiment, run)
);

-- What an imported run was called in its file, so that it is never imported twice.
CREATE TABLE label (
    experiment INTEGER NOT NULL REFERENCES experiment,
    label      TEXT    NOT NULL,
    run        INTEGER NOT NULL, -- after the key's columns, or SQLite 3.40 reports damage
    PRIMARY KEY (experiment, label)
) WITHOUT ROWID;

-- A pair that is to get more runs until it is decided.
CREATE TABLE race (
    baseline  INTEGER NOT NULL REFERENCES experiment,
    candidate INTEGER NOT NULL REFERENCES experiment,
    settings  TEXT    NOT NULL, -- JSON
    PRIMARY KEY (baseline, candidate)
);
