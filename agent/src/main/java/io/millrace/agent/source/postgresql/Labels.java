package io.millrace.agent.source.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;

/**
 * An enum's labels. Renaming one locks no table, so a transaction can record the old label and commit after the reload
 * that the rename caused. Only the label itself shows that.
 */
final class Labels {
    private final byte[][] sorted;

    Labels(List<String> labels) {
        sorted = labels.stream()
                .map(label -> label.getBytes(UTF_8))
                .sorted(Arrays::compare)
                .toArray(byte[][]::new);
    }

    void require(byte[] bytes, int from, int to) {
        int low = 0;
        int high = sorted.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int order = Arrays.compare(sorted[middle], 0, sorted[middle].length, bytes, from, to);
            if (order == 0) {
                return;
            } else if (order < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        throw new UndecodableException("a change holds an enum label that has since been renamed");
    }
}
