package io.millrace.collector.model;

import io.millrace.collector.model.Definition.Part;
import io.millrace.collector.model.Definition.Sort;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * How a model's table differs from the model as it now is.
 *
 * @param existing the table's columns and types; empty if there is no table
 * @param wanted those of the model's template
 */
record Edit(Definition before, Definition after, Map<String, String> existing, Map<String, String> wanted) {
    /** The edits that would lose something, in words. They wait for a rebuild. */
    List<String> losses() {
        if (existing.isEmpty() || after.isDisposable()) {
            return List.of();
        }
        return differing(Sort.GRAIN, Sort.FIXED, Sort.ADDABLE, Sort.COLUMN)
                .filter(part ->
                        before.parts().containsKey(part) || part.sort() == Sort.GRAIN || part.sort() == Sort.FIXED)
                .map(part -> part + (after.parts().containsKey(part) ? " is changed" : " is removed"))
                .toList();
    }

    /** The edits that lose nothing, in words. */
    List<String> gains() {
        List<String> gains = new ArrayList<>();
        added().forEach(name -> gains.add("column " + name + " is added"));
        retyped().forEach(name -> gains.add("column " + name + " becomes " + wanted.get(name)));
        differing(Sort.SETTING).forEach(part -> gains.add("it is recomputed for the changed " + part));
        differing(Sort.READER)
                .forEach(part -> gains.add(
                        part + (after.parts().containsKey(part) ? " may read it" : " may no longer read it")));
        return gains;
    }

    boolean isNone() {
        return before.parts().equals(after.parts())
                && added().isEmpty()
                && retyped().isEmpty();
    }

    /** Whether no stored row can be kept. */
    boolean changesGrain() {
        return differing(Sort.GRAIN).findAny().isPresent();
    }

    boolean changesSettings() {
        return differing(Sort.SETTING).findAny().isPresent();
    }

    /** Columns that the table lacks, or has only as the leftover of a column once removed. */
    List<String> added() {
        List<String> known = before.names(Sort.COLUMN);
        return wanted.keySet().stream()
                .filter(name -> !existing.containsKey(name) || (!known.contains(name) && !after.isDisposable()))
                .toList();
    }

    List<String> retyped() {
        return wanted.keySet().stream()
                .filter(name ->
                        existing.containsKey(name) && !existing.get(name).equals(wanted.get(name)))
                .toList();
    }

    /** The names of a sort that the model had and no longer has. */
    List<String> removed(Sort sort) {
        return before.names(sort).stream()
                .filter(name -> !after.names(sort).contains(name))
                .toList();
    }

    private Stream<Part> differing(Sort... sorts) {
        return Stream.concat(after.parts().keySet().stream(), before.parts().keySet().stream())
                .distinct()
                .filter(part -> List.of(sorts).contains(part.sort()))
                .filter(part ->
                        !Objects.equals(before.parts().get(part), after.parts().get(part)));
    }
}
