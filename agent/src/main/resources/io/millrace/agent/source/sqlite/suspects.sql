-- REPLACE deletes the rows in its way and fires no trigger for them. No trigger can see whether its statement will
-- replace, ignore or fail, so those rows are noted before the write, and convicted after it if they are gone.
-- 'now' stands still during a statement, which tells its suspects from those that an earlier one left.
CREATE TABLE ${suspects} (at, gone, ${slots});

CREATE TRIGGER ${prefix}convict_${number} AFTER UPDATE OF gone ON ${suspects} BEGIN
  ${logConvicted}
  ${forgetPending}
  DELETE FROM ${suspects} WHERE rowid = NEW.rowid;
END;

-- The latest few suspects are kept, because this write may be nested in another whose REPLACE is still to come.
CREATE TRIGGER ${prefix}preinsert_${number} BEFORE INSERT ON ${table}
WHEN ${insertConflicts} BEGIN
  ${convictMissing}
  DELETE FROM ${suspects} WHERE at <> julianday('now') OR rowid <= (SELECT max(rowid) FROM ${suspects}) - ${kept};
  ${suspectBeforeInsert}
END;

CREATE TRIGGER ${prefix}preupdate_${number} BEFORE UPDATE ON ${table}
WHEN ${updateConflicts} BEGIN
  ${convictMissing}
  DELETE FROM ${suspects} WHERE at <> julianday('now') OR rowid <= (SELECT max(rowid) FROM ${suspects}) - ${kept};
  ${suspectBeforeUpdate}
  ${loadNew}
END;
