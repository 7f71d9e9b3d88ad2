SELECT current_user AS login, current_database() AS database,
    pg_is_in_recovery() AS standby,
    (SELECT oid FROM pg_database WHERE datname = current_database()) AS database_id,
    has_function_privilege('pg_control_system()', 'EXECUTE') AS shows_identifier
