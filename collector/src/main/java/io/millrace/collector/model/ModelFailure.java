package io.millrace.collector.model;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.jdbc.DatabaseException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One model cannot go on. The transaction is spoiled, but everything else can be loaded without that model. */
public final class ModelFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String model;

    ModelFailure(ModelConfig config, String problem, String fix, @Nullable Throwable cause) {
        super(problem + " (" + config.origin() + ")\n" + fix, cause);
        this.model = config.name();
    }

    ModelFailure(ModelConfig config, String problem, String fix) {
        this(config, problem, fix, null);
    }

    String model() {
        return model;
    }

    /** Runs part of a model's work, and blames the model if the warehouse refuses its SQL or its values. */
    static <T> T blame(ModelConfig config, Work work, Supplier<T> part) {
        try {
            return part.get();
        } catch (DatabaseException e) {
            if (!work.session().isRefusal(e)) {
                throw e;
            }
            throw new ModelFailure(
                    config, e.getMessage(), "Mend the model or the data; it then catches up by itself.", e);
        }
    }
}
