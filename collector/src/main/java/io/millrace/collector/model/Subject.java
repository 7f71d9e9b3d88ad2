package io.millrace.collector.model;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.mirror.Added;
import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Table;

/** Which model a plan is for, and where its rows go. */
record Subject(ModelConfig config, Table table, Dialect dialect) {
    String sql() {
        return dialect.name(table);
    }

    /** The name of its surrogate key: {@code dim_customer} has {@code customer_key}. */
    String surrogate() {
        return config.name().replaceFirst("^dim_", "") + "_key";
    }

    /** A table that only this model uses. */
    Table own(String purpose) {
        return new Table(Bookkeeping.SCHEMA, Index.uniqueName(purpose + "_" + table.name(), table.toString()));
    }

    ModelFailure invalid(String problem, String fix) {
        return new ModelFailure(config, ModelFailure.Cause.MODEL, problem, fix, null);
    }

    /** A user's expression, as SQL that can stand anywhere, even if it ends in a comment. */
    String expression(String written) {
        if (new Tokens(written).readsOtherRows()) {
            throw invalid(
                    written.strip() + " reads other rows, whose changes it could not follow",
                    "Use a join, a summary or a balance, or put it in a view.");
        }
        return "(" + written + "\n)";
    }

    String beginning() {
        return dialect.timestamp(Added.BEGINNING);
    }

    String notBeforeBeginning(String time) {
        return "CASE WHEN %1$s < %2$s THEN %2$s ELSE %1$s END".formatted(time, beginning());
    }

    String end() {
        return dialect.timestamp(Added.END);
    }
}
