package io.millrace.installer.console;

import io.millrace.v1.PlanStep;
import java.util.List;

/** A plan for people. */
public final class PlanText {
    private PlanText() {}

    public static void print(List<PlanStep> steps, Console console) {
        for (PlanStep step : steps) {
            console.say(Wording.oneLine(step.getName()) + ": " + heading(step));
            step.getDetailsList().stream()
                    .flatMap(String::lines)
                    .forEach(detail -> console.say("    " + Wording.oneLine(detail)));
        }
        if (steps.stream().allMatch(step -> step.getAction() == PlanStep.Action.ACTION_NONE)) {
            console.say("Nothing would change.");
        } else if (steps.stream().noneMatch(step -> step.getAction() == PlanStep.Action.ACTION_INVALID)) {
            console.say("\nNothing has changed yet. The next sync, rebuild or start of the collector takes this up.");
        }
    }

    private static String heading(PlanStep step) {
        return switch (step.getAction()) {
            case ACTION_NONE -> "unchanged";
            case ACTION_CREATE -> "will be created";
            case ACTION_ALTER -> "will be altered, and loses nothing";
            case ACTION_REBUILD -> "will stop until `millrace rebuild " + Wording.oneLine(step.getName()) + "`";
            case ACTION_RETIRE -> "is no longer in the config";
            case ACTION_WAIT -> "cannot be planned yet";
            case ACTION_INVALID, UNRECOGNIZED -> "is invalid";
        };
    }
}
