-- Set on each of the agent's connections. First, what the login's own settings mean, before they are replaced.
SELECT pg_catalog.set_config('millrace.search_path', pg_catalog.current_schemas(false)::pg_catalog.text, false),
    pg_catalog.set_config('millrace.money_scale',
        pg_catalog.scale('0'::pg_catalog.money::pg_catalog.numeric)::pg_catalog.text, false);

-- As record_text.sql pins them, so that a value is spelled alike in a range and in the log.
SET search_path = pg_catalog, pg_temp;
SET DateStyle = 'ISO, MDY';
SET IntervalStyle = 'postgres';
SET TimeZone = 'UTC';
SET extra_float_digits = 3;
SET bytea_output = 'hex';
SET lc_monetary = 'C';
SET quote_all_identifiers = off;

-- An error, where a policy would hide rows.
SET row_security = off;
SET default_transaction_isolation = 'read committed';
SET statement_timeout = 0;
SET idle_session_timeout = 0;
SET lock_timeout = '3s';
SET jit = off;
SET max_parallel_workers_per_gather = 0;
SET plan_cache_mode = force_generic_plan;

-- An agent that freezes, or whose machine vanishes, lets go of its locks and snapshot within two minutes.
SET idle_in_transaction_session_timeout = '1min';
SET tcp_keepalives_idle = 30;
SET tcp_keepalives_interval = 10;
SET tcp_keepalives_count = 3;
SET tcp_user_timeout = '2min';

-- A position must outlive a crash. Any stronger setting is the DBA's choice, and stays.
SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') IN ('off', 'local');
SELECT set_config(name, '0', false) FROM pg_settings WHERE name = 'transaction_timeout';
