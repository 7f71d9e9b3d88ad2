-- These log what the table holds now, not NEW. The application's own triggers may have changed the row again already,
-- and whatever the order, the last entry for a key is true.
CREATE TRIGGER ${prefix}insert_${number} AFTER INSERT ON ${table} BEGIN
  ${convictAfterInsert}
  ${putStored}
END;

CREATE TRIGGER ${prefix}update_${number} AFTER UPDATE ON ${table} BEGIN
  ${convictAfterUpdate}
  ${removeOldIfMoved}
  ${putStored}
END;

-- If what UPDATE OR REPLACE deleted cascades to the row being updated, this is the only trigger that follows.
CREATE TRIGGER ${prefix}delete_${number} AFTER DELETE ON ${table} BEGIN
  ${convictMissing}
  ${removeOld}
END;
