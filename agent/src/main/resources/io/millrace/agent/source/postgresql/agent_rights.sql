-- What the agent's login needs to capture without owning anything.
GRANT USAGE ON SCHEMA ${schema} TO ${agent};
GRANT SELECT, DELETE ON ${schema}.changes TO ${agent};
GRANT SELECT, INSERT, UPDATE, DELETE ON ${schema}.position TO ${agent};
GRANT SELECT ON ${schema}.overflow TO ${agent};
