    -- The log grows by less than twice what the WAL does, so a session measures it only when that says it may be full.
    -- Past max_backlog the change is left out, and the sequence tells the agent so. setval leaves lastval() alone.
    IF has_room IS NOT TRUE THEN
        room := coalesce((SELECT min(max_backlog) FROM ${schema}.position), 10737418240)
            - pg_table_size('${schema}.changes');
        IF room <= 0 THEN
            PERFORM setval('${schema}.overflow', pg_current_xact_id()::text::int8);
            -- Only a session that had room can have recorded part of this transaction. A row for no relation voids that.
            IF current_setting('${schema}.room_until', true) <> '' THEN
                PERFORM set_config('${schema}.room_until', '', false);
                INSERT INTO ${schema}.changes VALUES (pg_current_xact_id(), ordinal, clock_timestamp(), 0, false);
            END IF;
            RETURN NULL;
        END IF;
        PERFORM set_config('${schema}.room_until', (ordinal + least(room / 2, 67108864))::text, false);
    END IF;
    IF greatest(octet_length(old_image), octet_length(new_image)) > ${max_row_bytes} THEN
        old_image := NULL;
        new_image := NULL;
    END IF;
    INSERT INTO ${schema}.changes VALUES (
        pg_current_xact_id(), ordinal, clock_timestamp(), TG_RELID, TG_NARGS > 0,
        OLD.ctid, NEW.ctid, old_image, new_image);
    RETURN NULL;
