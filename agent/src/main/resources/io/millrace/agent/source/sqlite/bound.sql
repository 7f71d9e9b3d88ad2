-- Keeps the log within max_backlog, with no agent. Every 32nd entry adds the bytes since the last to a running total, and
-- drops the oldest entries that are over. An agent that finds its place gone reloads every table.
CREATE TRIGGER ${bound} AFTER INSERT ON ${log} WHEN NEW.id % 32 = 0 BEGIN
  INSERT INTO ${sizes} SELECT (SELECT coalesce(max(total), 0) FROM ${sizes}) + sum(40 + ${bytes}), NEW.id
    FROM ${log} WHERE id > NEW.id - 32;
  DELETE FROM ${log} WHERE id <= (
    SELECT id FROM ${sizes} WHERE total < (SELECT max(total) FROM ${sizes}) - ${max_backlog} ORDER BY total DESC LIMIT 1);
  DELETE FROM ${sizes} WHERE total < (SELECT max(total) FROM ${sizes}) - ${max_backlog};
END;
