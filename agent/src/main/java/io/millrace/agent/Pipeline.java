package io.millrace.agent;

import io.millrace.agent.buffer.CutBuffer;
import io.millrace.agent.capture.Capture;
import io.millrace.agent.capture.CaptureThread;
import io.millrace.agent.uplink.Uplink;

/** A started agent: its buffer, and the threads that fill and drain it. */
public record Pipeline(CutBuffer buffer, Capture capture, CaptureThread thread, Uplink uplink) {}
