--
-- PostgreSQL database dump
--



SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: millrace_shop; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA millrace_shop;


--
-- Name: record_binary(); Type: FUNCTION; Schema: millrace_shop; Owner: -
--

CREATE FUNCTION millrace_shop.record_binary() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET client_encoding TO 'UTF8'
    AS $$
DECLARE
    old_image bytea;
    new_image bytea;
    ordinal pg_lsn := pg_current_wal_insert_lsn();
    has_room bool;
    room int8;
BEGIN
    BEGIN
        old_image := record_send(OLD);
        new_image := record_send(NEW);
        has_room := ordinal < nullif(current_setting('millrace_shop.room_until', true), '')::pg_lsn;
    EXCEPTION WHEN OTHERS THEN
        old_image := NULL;
        new_image := NULL;
    END;
    -- The log grows by less than twice what the WAL does, so a session measures it only when that says it may be full.
    -- Past max_backlog the change is left out, and the sequence tells the agent so. setval leaves lastval() alone.
    IF has_room IS NOT TRUE THEN
        room := coalesce((SELECT min(max_backlog) FROM millrace_shop.position), 10737418240)
            - pg_table_size('millrace_shop.changes');
        IF room <= 0 THEN
            PERFORM setval('millrace_shop.overflow', pg_current_xact_id()::text::int8);
            -- Only a session that had room can have recorded part of this transaction. A row for no relation voids that.
            IF current_setting('millrace_shop.room_until', true) <> '' THEN
                PERFORM set_config('millrace_shop.room_until', '', false);
                INSERT INTO millrace_shop.changes VALUES (pg_current_xact_id(), ordinal, clock_timestamp(), 0, false);
            END IF;
            RETURN NULL;
        END IF;
        PERFORM set_config('millrace_shop.room_until', (ordinal + least(room / 2, 67108864))::text, false);
    END IF;
    IF greatest(octet_length(old_image), octet_length(new_image)) > 268435456 THEN
        old_image := NULL;
        new_image := NULL;
    END IF;
    INSERT INTO millrace_shop.changes VALUES (
        pg_current_xact_id(), ordinal, clock_timestamp(), TG_RELID, TG_NARGS > 0,
        OLD.ctid, NEW.ctid, old_image, new_image);
    RETURN NULL;
END
$$;


--
-- Name: record_text(); Type: FUNCTION; Schema: millrace_shop; Owner: -
--

CREATE FUNCTION millrace_shop.record_text() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET "DateStyle" TO 'ISO, MDY'
    SET "IntervalStyle" TO 'postgres'
    SET "TimeZone" TO 'UTC'
    SET extra_float_digits TO '3'
    SET bytea_output TO 'hex'
    SET lc_monetary TO 'C'
    SET quote_all_identifiers TO 'off'
    AS $$
DECLARE
    old_image bytea;
    new_image bytea;
    ordinal pg_lsn := pg_current_wal_insert_lsn();
    has_room bool;
    room int8;
BEGIN
    BEGIN
        old_image := convert_to(textin(record_out(OLD)), 'UTF8');
        new_image := convert_to(textin(record_out(NEW)), 'UTF8');
        has_room := ordinal < nullif(current_setting('millrace_shop.room_until', true), '')::pg_lsn;
    EXCEPTION WHEN OTHERS THEN
        old_image := NULL;
        new_image := NULL;
    END;
    -- The log grows by less than twice what the WAL does, so a session measures it only when that says it may be full.
    -- Past max_backlog the change is left out, and the sequence tells the agent so. setval leaves lastval() alone.
    IF has_room IS NOT TRUE THEN
        room := coalesce((SELECT min(max_backlog) FROM millrace_shop.position), 10737418240)
            - pg_table_size('millrace_shop.changes');
        IF room <= 0 THEN
            PERFORM setval('millrace_shop.overflow', pg_current_xact_id()::text::int8);
            -- Only a session that had room can have recorded part of this transaction. A row for no relation voids that.
            IF current_setting('millrace_shop.room_until', true) <> '' THEN
                PERFORM set_config('millrace_shop.room_until', '', false);
                INSERT INTO millrace_shop.changes VALUES (pg_current_xact_id(), ordinal, clock_timestamp(), 0, false);
            END IF;
            RETURN NULL;
        END IF;
        PERFORM set_config('millrace_shop.room_until', (ordinal + least(room / 2, 67108864))::text, false);
    END IF;
    IF greatest(octet_length(old_image), octet_length(new_image)) > 268435456 THEN
        old_image := NULL;
        new_image := NULL;
    END IF;
    INSERT INTO millrace_shop.changes VALUES (
        pg_current_xact_id(), ordinal, clock_timestamp(), TG_RELID, TG_NARGS > 0,
        OLD.ctid, NEW.ctid, old_image, new_image);
    RETURN NULL;
END
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: changes; Type: TABLE; Schema: millrace_shop; Owner: -
--

CREATE TABLE millrace_shop.changes (
    transaction_id xid8 NOT NULL,
    ordinal pg_lsn NOT NULL,
    changed_at timestamp with time zone NOT NULL,
    relation oid NOT NULL,
    by_parent boolean NOT NULL,
    old_place tid,
    new_place tid,
    old_row bytea,
    new_row bytea
)
WITH (toast_tuple_target='8160', autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='0', autovacuum_vacuum_insert_threshold='-1', autovacuum_analyze_threshold='2000000000');
ALTER TABLE ONLY millrace_shop.changes ALTER COLUMN old_row SET STORAGE EXTERNAL;
ALTER TABLE ONLY millrace_shop.changes ALTER COLUMN new_row SET STORAGE EXTERNAL;

ALTER TABLE ONLY millrace_shop.changes REPLICA IDENTITY FULL;


--
-- Name: overflow; Type: SEQUENCE; Schema: millrace_shop; Owner: -
--

CREATE SEQUENCE millrace_shop.overflow
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: position; Type: TABLE; Schema: millrace_shop; Owner: -
--

CREATE TABLE millrace_shop."position" (
    token uuid NOT NULL,
    origin text NOT NULL,
    settled pg_snapshot NOT NULL,
    sweep pg_snapshot,
    first_page bigint NOT NULL,
    next_page bigint NOT NULL,
    max_backlog bigint NOT NULL
);

ALTER TABLE ONLY millrace_shop."position" REPLICA IDENTITY FULL;


--
-- Name: item; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.item (
    id integer NOT NULL,
    name text
);


--
-- Name: note; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.note (
    words text
);


--
-- Name: sale; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sale (
    id integer NOT NULL,
    item_id integer,
    amount integer
);


--
-- Data for Name: changes; Type: TABLE DATA; Schema: millrace_shop; Owner: -
--

COPY millrace_shop.changes (transaction_id, ordinal, changed_at, relation, by_parent, old_place, new_place, old_row, new_row) FROM stdin;
754	0/1E7BF48	2027-01-04 16:00:01.299705+00	16726	f	(0,1)	(0,2)	\\x0000000200000017000000040000000100000019000000066c6f61646564	\\x0000000200000017000000040000000100000019000000066c6f67676564
\.


--
-- Data for Name: position; Type: TABLE DATA; Schema: millrace_shop; Owner: -
--

COPY millrace_shop."position" (token, origin, settled, sweep, first_page, next_page, max_backlog) FROM stdin;
c4c3db8b-e6cf-480e-b15f-5dc08845ff22		1:1:	\N	0	0	4294967296
\.


--
-- Data for Name: item; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.item (id, name) FROM stdin;
1	logged
\.


--
-- Data for Name: note; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.note (words) FROM stdin;
twice
twice
\.


--
-- Data for Name: sale; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sale (id, item_id, amount) FROM stdin;
\.


--
-- Name: overflow; Type: SEQUENCE SET; Schema: millrace_shop; Owner: -
--

SELECT pg_catalog.setval('millrace_shop.overflow', 1, false);


--
-- Name: item item_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.item
    ADD CONSTRAINT item_pkey PRIMARY KEY (id);


--
-- Name: sale sale_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sale
    ADD CONSTRAINT sale_pkey PRIMARY KEY (id);


--
-- Name: item millrace_shop; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER millrace_shop AFTER INSERT OR DELETE OR UPDATE ON public.item FOR EACH ROW EXECUTE FUNCTION millrace_shop.record_binary();

ALTER TABLE public.item ENABLE ALWAYS TRIGGER millrace_shop;


--
-- Name: note millrace_shop; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER millrace_shop AFTER INSERT OR DELETE OR UPDATE ON public.note FOR EACH ROW EXECUTE FUNCTION millrace_shop.record_binary();

ALTER TABLE public.note ENABLE ALWAYS TRIGGER millrace_shop;


--
-- Name: sale millrace_shop; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER millrace_shop AFTER INSERT OR DELETE OR UPDATE ON public.sale FOR EACH ROW EXECUTE FUNCTION millrace_shop.record_binary();

ALTER TABLE public.sale ENABLE ALWAYS TRIGGER millrace_shop;


--
-- Name: FUNCTION record_binary(); Type: ACL; Schema: millrace_shop; Owner: -
--

REVOKE ALL ON FUNCTION millrace_shop.record_binary() FROM PUBLIC;


--
-- Name: FUNCTION record_text(); Type: ACL; Schema: millrace_shop; Owner: -
--

REVOKE ALL ON FUNCTION millrace_shop.record_text() FROM PUBLIC;


--
-- PostgreSQL database dump complete
--


