package io.millrace.collector.mirror;

/**
 * What the config asks of a mirror.
 *
 * @param insertTime whether a fact is timed by when its rows were inserted
 * @param watched whether models need to know which of its keys each load changes
 */
public record Needs(boolean history, boolean insertTime, boolean watched) {}
