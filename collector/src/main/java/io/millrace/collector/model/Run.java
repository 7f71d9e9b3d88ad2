package io.millrace.collector.model;

import io.millrace.collector.mirror.MirrorLoad;
import io.millrace.collector.sequence.SequenceMaster;
import io.millrace.collector.warehouse.Stage;
import io.millrace.collector.warehouse.Work;
import java.util.HashMap;
import java.util.Map;

/**
 * One pass over the models, within one transaction.
 *
 * @param moves for each dimension that gained or lost versions: surrogate keys ({@code _m_key}) that facts timed at or
 *     after {@code _m_at} may no longer be right to name
 */
record Run(Work work, SequenceMaster sequences, MirrorLoad.Outcome load, Map<String, Stage> moves) {
    Run(Work work, SequenceMaster sequences, MirrorLoad.Outcome load) {
        this(work, sequences, load, new HashMap<>());
    }
}
