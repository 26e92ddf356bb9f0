-- One session. Every body is JSON, except the audio key and the audio.
CREATE TABLE parts (
    name TEXT PRIMARY KEY,  -- facts, recodes, tracks or audio_key
    body BLOB NOT NULL
);
CREATE TABLE analyses (
    id TEXT PRIMARY KEY,
    record BLOB NOT NULL,  -- what made it, and when
    body BLOB NOT NULL
);
CREATE TABLE log (
    id TEXT PRIMARY KEY,
    body BLOB NOT NULL
);
CREATE TABLE audio (
    number INTEGER PRIMARY KEY,  -- chunk n starts at sample 32000 n; a missing chunk is silence
    samples INTEGER NOT NULL,
    body BLOB NOT NULL           -- Ogg Opus with a stream for each track, sealed with the audio key
);
