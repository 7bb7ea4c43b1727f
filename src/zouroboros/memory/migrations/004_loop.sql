-- `base` is the user's own setting when the value was learned, if they had one.
CREATE TABLE tunings (key TEXT PRIMARY KEY, value REAL NOT NULL, base REAL);

-- Changes that were kept or put to a person. `diff` holds both sides, so it is its own inverse.
CREATE TABLE changes (
    id TEXT PRIMARY KEY,
    playbook TEXT NOT NULL,
    status TEXT NOT NULL,
    summary TEXT NOT NULL,
    diff TEXT NOT NULL,
    seal TEXT NOT NULL,
    override INTEGER NOT NULL,
    at REAL NOT NULL,
    expires_at REAL,
    files_due INTEGER NOT NULL
);

-- Every test of target weights against held-out cases, so that reusing those cases is paid for.
CREATE TABLE looks (id TEXT PRIMARY KEY, look TEXT NOT NULL);

-- The one edit allowed is that of `memory forget`, which leaves its mark.
CREATE TRIGGER audit_trail_is_never_edited BEFORE UPDATE ON episodes WHEN old.origin = 'loop' AND (
    (new.id, new.origin, new.kind, new.outcome, new.at) != (old.id, old.origin, old.kind, old.outcome, old.at)
    OR NOT instr(new.summary || new.data, '[forgotten]')
)
BEGIN SELECT raise(ABORT, 'the audit trail is append-only'); END;
CREATE TRIGGER audit_trail_is_never_cut BEFORE DELETE ON episodes WHEN old.origin = 'loop'
BEGIN SELECT raise(ABORT, 'the audit trail is append-only'); END;
