-- Rows without a key are counted, so each must be logged exactly once as it comes and once as it goes.
-- OLD is not always the row that goes: a BEFORE trigger or a foreign key may update it first. So each write notes its
-- row as pending, and a write nested in it keeps that note true.
CREATE TABLE ${pending} (at, ${slots});

CREATE INDEX ${prefix}pendingindex_${number} ON ${pending} (at, ${locatorSlots});

CREATE TRIGGER ${prefix}pendupdate_${number} BEFORE UPDATE ON ${table} BEGIN
  DELETE FROM ${pending} WHERE at < julianday('now');
  INSERT INTO ${pending} VALUES (julianday('now'), ${old});
END;

CREATE TRIGGER ${prefix}penddelete_${number} BEFORE DELETE ON ${table} BEGIN
  DELETE FROM ${pending} WHERE at < julianday('now');
  INSERT INTO ${pending} VALUES (julianday('now'), ${old});
END;

CREATE TRIGGER ${prefix}insert_${number} AFTER INSERT ON ${table} BEGIN
  ${convictAfterInsert}
  ${insertNew}
END;

-- If the row's unique values are no longer as noted, the outer write is done and this one is its cascade.
CREATE TRIGGER ${prefix}update_${number} AFTER UPDATE ON ${table} BEGIN
  ${convictAfterUpdate}
  UPDATE ${suspects} SET ${slotsBecomeNew} WHERE ${suspectIsOld};
  ${deletePending}
  ${replaceWithNew}
  DELETE FROM ${pending} WHERE ${isOwnNote};
  UPDATE ${pending} SET ${slotsBecomeNew} WHERE ${isNoteOfOld} AND ${hasUniqueValuesOfOld};
END;

-- Under recursive_triggers, REPLACE does fire this trigger. Its row must not be logged again as a suspect.
CREATE TRIGGER ${prefix}delete_${number} AFTER DELETE ON ${table} BEGIN
  DELETE FROM ${suspects} WHERE ${suspectIsOld};
  ${convictMissing}
  ${deletePending}
  DELETE FROM ${pending} WHERE ${isOwnNote};
END;
