-- Created after the triggers. A trigger that comes later in sqlite_master was dropped and put back, so it may have
-- missed writes. VACUUM keeps views and triggers in their order.
CREATE VIEW ${seal} AS SELECT ${number} AS capture;

DELETE FROM ${captures} WHERE number = ${number};

INSERT INTO ${captures} VALUES (${number}, random(), ${lineage}, ${width}, ${bag});
