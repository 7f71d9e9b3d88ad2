package io.millrace.agent.source.sqlite;

import java.math.BigDecimal;
import java.math.MathContext;

/** Decimals for SQLite's reals. {@link Double#toString} will not do: its digits differ between releases of Java. */
final class Reals {
    /** No two decimals of this many digits are the same double. */
    private static final int SAFE_DIGITS = 15;

    private Reals() {}

    /** The decimal of the fewest digits that reads back as this finite number. */
    static BigDecimal decimal(double real) {
        double power = 1;
        for (int scale = 0; scale <= 6; scale++, power *= 10) {
            double unscaled = Math.rint(real * power);
            if (Math.abs(unscaled) < 1e15 && unscaled / power == real) {
                return BigDecimal.valueOf((long) unscaled, scale);
            }
        }
        BigDecimal exact = new BigDecimal(real);
        for (int digits = SAFE_DIGITS; ; digits++) {
            BigDecimal rounded = exact.round(new MathContext(digits));
            if (Double.parseDouble(rounded.toString()) == real) {
                return rounded.stripTrailingZeros();
            }
        }
    }

    /** Never looks like an integer. */
    static String text(double real) {
        if (Double.isInfinite(real) || real == 0) {
            return Double.toString(real);
        }
        BigDecimal decimal = decimal(real);
        return (decimal.scale() == 0 ? decimal.setScale(1) : decimal).toString();
    }
}
