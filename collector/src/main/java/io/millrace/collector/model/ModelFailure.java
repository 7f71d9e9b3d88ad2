package io.millrace.collector.model;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.jdbc.DatabaseException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One model cannot go on. The transaction is spoiled, but everything else can be loaded without that model. */
final class ModelFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What is at fault. */
    enum Cause {
        /** The model as written does not fit its tables. */
        MODEL,
        /** An expression failed on some row's values. */
        VALUE,
        OTHER
    }

    private final String model;
    private final Cause fault;

    ModelFailure(ModelConfig config, Cause fault, String problem, String fix, @Nullable Throwable cause) {
        super(problem + " (" + config.origin() + ").\n" + fix, cause);
        this.model = config.name();
        this.fault = fault;
    }

    String model() {
        return model;
    }

    Cause fault() {
        return fault;
    }

    /** Checks a model against its tables. */
    static <T> T binding(ModelConfig config, Work work, Supplier<T> part) {
        try {
            return part.get();
        } catch (DatabaseException e) {
            throw blame(
                    config,
                    work,
                    e,
                    Cause.MODEL,
                    "Mend the expression, which is in the warehouse's SQL and uses the mirror's lower-case names.");
        }
    }

    /** Runs a model's statements. */
    static void running(ModelConfig config, Work work, Runnable part) {
        try {
            part.run();
        } catch (DatabaseException e) {
            throw blame(
                    config,
                    work,
                    e,
                    work.session().isBadValue(e) ? Cause.VALUE : Cause.OTHER,
                    "Mend the model or the data, and it catches up by itself.");
        }
    }

    private static RuntimeException blame(
            ModelConfig config, Work work, DatabaseException failure, Cause fault, String fix) {
        String problem = String.valueOf(failure.getMessage()).replaceFirst("[.!]$", "");
        return work.session().isRefusal(failure) ? new ModelFailure(config, fault, problem, fix, failure) : failure;
    }
}
