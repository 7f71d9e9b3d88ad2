package io.millrace.bench;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** What one trial measured. */
final class Figures {
    private final Map<Figure, Double> values = new EnumMap<>(Figure.class);

    Figures with(Figure figure, double value) {
        values.put(figure, value);
        return this;
    }

    Figures minus(Figures earlier) {
        earlier.values.forEach((figure, value) -> values.merge(figure, -value, Double::sum));
        return this;
    }

    Optional<Double> find(Figure figure) {
        return Optional.ofNullable(values.get(figure));
    }

    double rate() {
        return find(Figure.RATE).orElseThrow();
    }
}
