package io.millrace.collector.admin;

import io.millrace.collector.ingest.IngestService;
import io.millrace.collector.ingest.Pauses;
import io.millrace.collector.ingest.Progress;
import io.millrace.collector.ingest.TableStops;
import io.millrace.collector.mirror.Mirror;
import io.millrace.collector.mirror.Mirrors;
import io.millrace.collector.model.ModelReport;
import io.millrace.collector.model.Models;
import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.Micros;
import io.millrace.v1.CollectorStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Gathers what the warehouse and the live streams say about each source and model. */
final class StatusReport {
    private StatusReport() {}

    static CollectorStatus.Builder of(Work work, IngestService ingest, Models models) {
        CollectorStatus.Builder status = CollectorStatus.newBuilder();
        boolean inUse = Bookkeeping.exists(work);
        status.addAllModels(ModelReport.of(work, models.graph()));
        if (!inUse) {
            return status;
        }
        Map<Table, Long> misfits = new HashMap<>();
        work.session()
                .query(
                        "SELECT source, mirror, count(*) FROM " + work.name(Bookkeeping.MISFITS)
                                + " WHERE is_current GROUP BY source, mirror",
                        row -> Map.entry(new Table(row.getString(1), row.getString(2)), row.getLong(3)))
                .forEach(count -> misfits.put(count.getKey(), count.getValue()));
        Map<String, List<Mirror>> mirrors = Mirrors.read(work, null).stream()
                .collect(Collectors.groupingBy(mirror -> mirror.table().schema()));
        for (Progress progress : Progress.readAll(work)) {
            CollectorStatus.Source.Builder source = status.addSourcesBuilder();
            describe(progress, ingest, source);
            if (Pauses.isPaused(work, progress.source())) {
                source.setProblem(Pauses.problem(progress.source()));
            }
            Map<String, String> stops = TableStops.problems(work, progress.source());
            for (Mirror mirror : mirrors.getOrDefault(progress.source(), List.of())) {
                String stop = stops.remove(mirror.shape().name().toString());
                source.addTablesBuilder()
                        .setName(mirror.table().toString())
                        .setState(
                                stop == null
                                        ? CollectorStatus.Table.State.valueOf("STATE_" + mirror.state())
                                        : CollectorStatus.Table.State.STATE_STOPPED)
                        .setDetail(stop == null ? mirror.detail() : stop)
                        .setMisfits(misfits.getOrDefault(mirror.table(), 0L));
            }
            stops.forEach((name, problem) -> source.addTablesBuilder()
                    .setName(progress.source() + "." + name)
                    .setState(CollectorStatus.Table.State.STATE_STOPPED)
                    .setDetail(problem));
        }
        return status;
    }

    private static void describe(Progress progress, IngestService ingest, CollectorStatus.Source.Builder source) {
        source.setName(progress.source()).setProblem(ingest.problem(progress.source()));
        if (progress.sourceTime() != 0) {
            source.setCurrentAsOf(progress.sourceTime())
                    .setLagMillis(Math.max(0, Micros.now() - progress.sourceTime()) / 1000);
        }
        ingest.connected(progress.source()).ifPresent(link -> {
            link.describeLag(source.setConnected(true));
            if (source.getProblem().isEmpty()) {
                source.setProblem(link.agentProblem());
            }
        });
    }
}
