package io.millrace.collector.ingest;

import com.codahale.metrics.MetricRegistry;
import io.millrace.collector.model.Models;
import io.millrace.collector.sort.Sorter;
import io.millrace.collector.warehouse.Warehouse;

/**
 * What all of a collector's loaders share.
 *
 * @param loadBytes about how much payload, as sent, one load takes
 */
public record Loading(Warehouse warehouse, Models models, Sorter.Space space, long loadBytes, MetricRegistry metrics) {}
