    -- The log grows by less than twice what the WAL does, so a session measures it only when that says it may be full.
    -- Past max_backlog the change is left out, and the sequence tells the agent so. setval leaves lastval() alone.
    IF has_room IS NOT TRUE THEN
        room := coalesce((SELECT min(max_backlog) FROM ${schema}.position), 0) - pg_table_size('${schema}.changes');
        IF room <= 0 THEN
            PERFORM setval('${schema}.overflow', pg_current_xact_id()::text::int8);
            RETURN NULL;
        END IF;
        PERFORM set_config('${schema}.room_until', (ordinal + least(room / 2, 67108864))::text, false);
    END IF;
    INSERT INTO ${schema}.changes VALUES (
        pg_current_xact_id(), ordinal, clock_timestamp(), TG_RELID, TG_NARGS > 0,
        OLD.ctid, NEW.ctid, old_image, new_image);
    RETURN NULL;
