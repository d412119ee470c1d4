-- The functions that are not SQLite's own are in checksums.py.

-- The defaults for a user's table have changed, so the old ones are written out.
UPDATE experiment SET settings = json_insert(
    iif(
        json_extract(settings, '$.problem.threshold') IS NULL,
        json_insert(settings, '$.problem.solved', 'hits'),
        settings
    ),
    '$.problem.split_seed', 0,
    '$.representation', 'tree'
)
WHERE CASE WHEN json_valid(settings) THEN
    json_extract(settings, '$.problem.data') IN (
        SELECT digest FROM attachment
        WHERE iif(json_valid(facts), json_extract(facts, '$.kind'), '') = 'regression table'
    )
END;

ALTER TABLE experiment ADD COLUMN predates_checksums INTEGER NOT NULL DEFAULT 0;
-- The other columns again, with zlib's checksum. They are read only if this fails it.
ALTER TABLE experiment ADD COLUMN copy BLOB;
UPDATE experiment SET
    name = as_text(CAST(name AS BLOB)),
    settings = as_text(CAST(settings AS BLOB)),
    note = as_text(CAST(note AS BLOB)),
    failure = as_text(CAST(failure AS BLOB)),
    maths = as_text(CAST(maths AS BLOB)),
    language = as_text(CAST(language AS BLOB)),
    predates_checksums = 1;
UPDATE experiment SET copy = row_copy(
    id, name, settings, seed, engine_version, extended, position, note, cancelled, deleted, failure,
    maths, language, predates_checksums
);

ALTER TABLE outcome RENAME TO old_outcome;
CREATE TABLE outcome (
    experiment   INTEGER NOT NULL REFERENCES experiment,
    run          INTEGER NOT NULL, -- from 1
    solved       INTEGER NOT NULL,
    generation   INTEGER NOT NULL,
    individuals  INTEGER NOT NULL,
    adjusted     REAL    NOT NULL,
    goal_only    INTEGER NOT NULL,
    best_fitness REAL,             -- NULL if an imported run does not say, as -1 is below
    best_hits    INTEGER NOT NULL,
    best_size    INTEGER NOT NULL,
    cpu_seconds  REAL    NOT NULL,
    measures     BLOB,             -- a float64 for each named measure, or NULL if it has none
    checksum     INTEGER,
    PRIMARY KEY (experiment, run)
) WITHOUT ROWID;
-- Text sorts after every number. A row that damage has put some into gets no checksum.
INSERT OR IGNORE INTO outcome SELECT *, CASE WHEN max(
    experiment, run, solved, generation, individuals, adjusted, goal_only, ifnull(best_fitness, 0),
    best_hits, best_size, cpu_seconds
) < '' THEN outcome_checksum(
    experiment, run, solved, generation, individuals, adjusted, goal_only, best_fitness, best_hits,
    best_size, cpu_seconds, measures
) END FROM (
    SELECT experiment, run, solved, generation, individuals, adjusted, goal_only, best_fitness,
        best_hits, best_size, cpu_seconds,
        CASE WHEN best_test_error < '' THEN pack_measures(best_test_error) END AS measures
    FROM old_outcome
);
DROP TABLE old_outcome;

-- The generation and the cost so far of each row of the history. NULL means that every generation
-- has a row, and that the cost is spread evenly. Each blob of this table has zlib's checksum.
ALTER TABLE detail ADD COLUMN positions BLOB;
-- JSON of the run's Pareto front, or NULL if its search keeps none.
ALTER TABLE detail ADD COLUMN front BLOB;

-- An attachment's digest already covers its facts and its body.
ALTER TABLE attachment ADD COLUMN checksum INTEGER;
UPDATE attachment SET checksum = checksum(as_text(CAST(origin AS BLOB)));

ALTER TABLE label ADD COLUMN checksum INTEGER;
UPDATE label SET checksum = checksum(experiment, as_text(CAST(label AS BLOB)), run);

ALTER TABLE race ADD COLUMN checksum INTEGER;
UPDATE race SET checksum = checksum(baseline, candidate, as_text(CAST(settings AS BLOB)));

-- A sweep whose members are raced against each other.
CREATE TABLE tuning (
    sweep    TEXT PRIMARY KEY,
    state    TEXT NOT NULL, -- JSON
    checksum INTEGER
);
