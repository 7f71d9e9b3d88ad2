package io.millrace.installer.console;

import io.millrace.proto.UserException;
import io.millrace.v1.TableVerdict;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Prints what a verification finds, a table at a time. */
public final class Verdicts {
    private Verdicts() {}

    /** Returns whether every table was reloaded. */
    public static boolean printReloads(Iterator<TableVerdict> verdicts, Console console) {
        boolean all = true;
        while (verdicts.hasNext()) {
            TableVerdict verdict = verdicts.next();
            if (verdict.getProblem().isEmpty()) {
                console.say("Reloaded " + Wording.oneLine(verdict.getTable()) + ".");
            } else {
                all &= print(verdict, console);
            }
        }
        return all;
    }

    /** Returns the verdicts of the tables that do not agree with their source. */
    public static List<TableVerdict> print(Iterator<TableVerdict> verdicts, Console console) {
        int tables = 0;
        List<TableVerdict> wrong = new ArrayList<>();
        long rows = 0;
        while (verdicts.hasNext()) {
            TableVerdict verdict = verdicts.next();
            tables++;
            rows += verdict.getSourceRows();
            if (!print(verdict, console)) {
                wrong.add(verdict);
            }
        }
        if (tables == 0) {
            throw new UserException(
                    "Cannot verify: the warehouse holds no table yet.", "Run `millrace sync`, or start an agent.");
        }
        console.say(
                wrong.isEmpty()
                        ? "Source and warehouse agree: " + Wording.count(tables, "table") + ", "
                                + Wording.count(rows, "row") + "."
                        : "Verification failed for " + wrong.size() + " of " + Wording.count(tables, "table") + ".");
        return wrong;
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
