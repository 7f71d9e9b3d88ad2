package io.millrace.installer.console;

import io.millrace.v1.AgentStatus;
import io.millrace.v1.CollectorStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a folder's services say about themselves. */
public record StatusReport(Optional<CollectorStatus> collector, Optional<AgentStatus> agent) {
    /** What is wrong, each with its fix. */
    public List<String> problems() {
        Set<String> problems = new LinkedHashSet<>();
        agent.filter(status -> !status.getProblem().isEmpty())
                .ifPresent(status -> problems.add(status.getSource() + ": " + status.getProblem()));
        sources().stream()
                .filter(source -> !source.getProblem().isEmpty())
                .forEach(source -> problems.add(source.getName() + ": " + source.getProblem()));
        sources().stream()
                .flatMap(source -> source.getTablesList().stream())
                .filter(table -> table.getState() == CollectorStatus.Table.State.STATE_STOPPED)
                .forEach(table -> problems.add(table.getName() + " is stopped: " + table.getDetail()));
        agent.filter(status -> collector.isEmpty()).stream()
                .flatMap(status -> status.getTablesList().stream())
                .filter(table -> !table.getProblem().isEmpty())
                .forEach(table -> problems.add(table.getName() + " is stopped: " + table.getProblem()));
        models().stream()
                .filter(StatusReport::hasProblem)
                .forEach(model -> problems.add(model.getName() + " is "
                        + StatusText.state(model.getState().name()) + ": " + model.getDetail()));
        return List.copyOf(problems);
    }

    /** What a user should know after a load, though nothing is wrong. */
    public List<String> remarks() {
        List<String> remarks = new ArrayList<>();
        for (CollectorStatus.Table table : sources().stream()
                .flatMap(source -> source.getTablesList().stream())
                .toList()) {
            if (table.getMisfits() > 0) {
                remarks.add(table.getName() + " has " + Wording.count(table.getMisfits(), "value")
                        + " that the warehouse cannot hold: see millrace.misfits.");
            }
            if (table.getState() == CollectorStatus.Table.State.STATE_DEPARTED) {
                remarks.add(table.getName() + " is no longer captured: " + table.getDetail());
            }
        }
        models().stream()
                .filter(model -> model.getState() == CollectorStatus.Model.State.STATE_WAITING)
                .forEach(model -> remarks.add(model.getName() + " is waiting: " + model.getDetail()));
        models().forEach(model -> setAside(model).forEach(rows -> remarks.add(model.getName() + ": " + rows + ".")));
        return remarks;
    }

    /** The sources that are further behind than {@code limit}. One whose lag is unknown counts as behind. */
    public List<String> lagging(Duration limit) {
        Map<String, Optional<Long>> lags = new LinkedHashMap<>();
        // Alone, an agent knows only how far its capture is behind.
        agent.ifPresent(status -> lags.put(
                status.getSource(),
                Optional.of(status.getSourceLagMillis())
                        .filter(lag -> collector.isEmpty() && status.hasSourceLagMillis() && status.getConnected())));
        sources()
                .forEach(source -> lags.put(
                        source.getName(), Optional.of(source.getLagMillis()).filter(lag -> source.hasLagMillis())));
        if (lags.isEmpty()) {
            return List.of("The lag is unknown: no source has connected yet.");
        }
        List<String> late = new ArrayList<>();
        lags.forEach((source, lag) -> {
            if (lag.isEmpty()) {
                late.add(source + ": the lag is unknown.");
            } else if (lag.get() > limit.toMillis()) {
                late.add(source + ": the lag is " + Wording.time(Duration.ofMillis(lag.get())) + ", over the limit of "
                        + Wording.time(limit) + ".");
            }
        });
        return late;
    }

    static boolean hasProblem(CollectorStatus.Model model) {
        return model.getState() == CollectorStatus.Model.State.STATE_STOPPED
                || model.getState() == CollectorStatus.Model.State.STATE_INVALID;
    }

    static List<String> setAside(CollectorStatus.Model model) {
        List<String> rows = new ArrayList<>();
        if (model.getQuarantined() > 0) {
            rows.add(Wording.count(model.getQuarantined(), "row") + " quarantined in millrace.rejects");
        }
        if (model.getWarnings() > 0) {
            rows.add(Wording.count(model.getWarnings(), "row") + " warned of in millrace.warnings");
        }
        return rows;
    }

    List<CollectorStatus.Source> sources() {
        return collector.map(CollectorStatus::getSourcesList).orElse(List.of());
    }

    List<CollectorStatus.Model> models() {
        return collector.map(CollectorStatus::getModelsList).orElse(List.of());
    }
}
