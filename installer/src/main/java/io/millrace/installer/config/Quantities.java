package io.millrace.installer.config;

import com.google.common.net.HostAndPort;
import io.millrace.proto.Nearest;
import io.millrace.proto.endpoint.Address;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads sizes, durations, addresses and zones. Each IllegalArgumentException says how to write one. */
public final class Quantities {
    private static final Pattern AMOUNT = Pattern.compile("(\\d+(?:\\.\\d+)?) *([a-z]+)");
    private static final Map<String, Long> BYTES =
            Map.of("b", 1L, "kb", 1L << 10, "mb", 1L << 20, "gb", 1L << 30, "tb", 1L << 40);
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final int DEFAULT_PORT = 7441;

    public static final Address DEFAULT_COLLECTOR = new Address("localhost", DEFAULT_PORT);

    private Quantities() {}

    public static long bytes(String text) {
        String fix = "Write a size above zero with its unit, such as 500MB or 20GB.";
        long bytes = amount(text.replace("iB", "B"), BYTES, fix);
        if (bytes == 0) {
            throw new IllegalArgumentException(fix);
        }
        return bytes;
    }

    public static Duration duration(String text) {
        return Duration.ofMillis(
                amount(text, MILLIS, "Write a time with its unit, such as 500ms, 30s, 10m, 1h or 2d."));
    }

    /** Where to listen. Port 0 is any free one. */
    public static Address listener(String text) {
        String fix = "Write host:port, such as localhost:7441, with an IPv6 address in brackets.";
        if (!text.matches("(?!\\d+$)([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d+)?")) {
            throw new IllegalArgumentException(fix);
        }
        try {
            HostAndPort parsed = HostAndPort.fromString(text);
            return new Address(parsed.getHost(), parsed.getPortOrDefault(DEFAULT_PORT));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(fix + " Ports go up to 65535.", e);
        }
    }

    /** Where to connect. */
    public static Address server(String text) {
        Address address = listener(text);
        if (address.port() == 0) {
            throw new IllegalArgumentException("Write the port that the collector listens on, which is never 0.");
        }
        return address;
    }

    public static ZoneId zone(String text) {
        try {
            return ZoneId.of(text);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    Nearest.hint(text, ZoneId.getAvailableZoneIds()) + "Write a zone such as UTC or Europe/Berlin.", e);
        }
    }

    private static long amount(String text, Map<String, Long> units, String fix) {
        Matcher amount = AMOUNT.matcher(text.toLowerCase(Locale.ROOT));
        Long unit = amount.matches() ? units.get(amount.group(2)) : null;
        if (unit == null) {
            throw new IllegalArgumentException(fix);
        }
        return (long) (Double.parseDouble(amount.group(1)) * unit);
    }
}
