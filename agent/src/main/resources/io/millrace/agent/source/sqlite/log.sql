-- SQLite has one writer, so ids are in commit order. The nonce tells this file from a copy that went on without it.
-- The v columns have no type, so each value keeps its storage class. A row of more values goes on in the next entries.
-- Nothing of Millrace's has a constraint, because a statement's OR IGNORE or OR FAIL also rules inside its triggers.
CREATE TABLE IF NOT EXISTS ${log} (
  id INTEGER PRIMARY KEY, nonce, at, capture, op,
  v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16
);

-- A row for each set of triggers. Their names end in its number.
CREATE TABLE IF NOT EXISTS ${captures} (number, nonce, lineage, width, bag);

-- How many bytes the log had been given, up to some of its entries.
CREATE TABLE IF NOT EXISTS ${sizes} (total INTEGER PRIMARY KEY, id);
