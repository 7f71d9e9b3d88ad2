-- Rows without a key are counted, so each must be logged exactly once as it comes and once as it goes.
CREATE TRIGGER ${prefix}insert_${number} AFTER INSERT ON ${table} BEGIN
  ${convictAfterInsert}
  ${insertNew}
END;

CREATE TRIGGER ${prefix}update_${number} AFTER UPDATE ON ${table} BEGIN
  ${convictAfterUpdate}
  UPDATE ${suspects} SET ${suspectBecomesNew} WHERE ${suspectIsOld};
  ${deleteOld}
  ${replaceWithNew}
END;

-- Under recursive_triggers, REPLACE does fire this trigger. Its row must not be logged again as a suspect.
CREATE TRIGGER ${prefix}delete_${number} AFTER DELETE ON ${table} BEGIN
  DELETE FROM ${suspects} WHERE ${suspectIsOld};
  ${deleteOld}
END;
