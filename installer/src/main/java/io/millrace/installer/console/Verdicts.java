package io.millrace.installer.console;

import io.millrace.proto.UserException;
import io.millrace.v1.TableVerdict;
import java.util.Iterator;

/** Prints what a verification finds, a table at a time. */
public final class Verdicts {
    private Verdicts() {}

    /** Returns whether every table agrees with its source. */
    public static boolean print(Iterator<TableVerdict> verdicts, Console console) {
        int tables = 0;
        int wrong = 0;
        long rows = 0;
        while (verdicts.hasNext()) {
            TableVerdict verdict = verdicts.next();
            tables++;
            rows += verdict.getSourceRows();
            wrong += print(verdict, console) ? 0 : 1;
        }
        if (tables == 0) {
            throw new UserException(
                    "Cannot verify: the warehouse holds no table yet.", "Run `millrace sync`, or start an agent.");
        }
        console.say(
                wrong == 0
                        ? "Source and warehouse agree: " + Wording.count(tables, "table") + ", "
                                + Wording.count(rows, "row") + "."
                        : "Verification failed for " + wrong + " of " + Wording.count(tables, "table") + ".");
        return wrong == 0;
    }

    private static boolean print(TableVerdict verdict, Console console) {
        String table = Wording.oneLine(verdict.getTable());
        if (!verdict.getProblem().isEmpty()) {
            console.say("FAILED   " + table + ": " + verdict.getProblem().replace("\n", " "));
            return false;
        }
        String rows = Wording.count(verdict.getSourceRows(), "row");
        if (verdict.getMissing() + verdict.getExtra() + verdict.getDifferent() == 0) {
            console.say("ok       " + table + ": " + rows);
            return true;
        }
        console.say("DIFFERS  " + table + ": " + rows + "; " + Wording.number(verdict.getMissing()) + " missing, "
                + Wording.number(verdict.getExtra()) + " extra, " + Wording.number(verdict.getDifferent())
                + " different");
        verdict.getExamplesList().forEach(example -> console.say("           " + Wording.oneLine(example)));
        return false;
    }
}
