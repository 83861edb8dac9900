package dev.trueup.cli;

import java.io.PrintWriter;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.databind.json.JsonMapper;

/** The mixin for {@code -o text|json}, and a command's two streams. */
final class OutputOption {
    private static final Pattern JSON_ARGUMENT = Pattern.compile("(?i)(-o=?|--output=)json");

    private enum Format {
        TEXT,
        JSON
    }

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "text|json",
            defaultValue = "text",
            description = "The form of the result (default: text).")
    private Format format;

    /** Looks at the raw arguments, so that a command line that does not parse still gets its error as JSON. */
    static boolean asksForJson(String... args) {
        String previous = "";
        for (String arg : args) {
            if (arg.equals("--")) {
                return false;
            }
            if (JSON_ARGUMENT.matcher(arg).matches()
                    || JSON_ARGUMENT.matcher(previous + "=" + arg).matches()) {
                return true;
            }
            previous = arg;
        }
        return false;
    }

    /** Maps, lists, records and scalars as indented JSON. */
    static String toJson(Object value) {
        return JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsString(value);
    }

    boolean isJson() {
        return format == Format.JSON;
    }

    void printJson(Object value) {
        out().println(toJson(value));
    }

    /** For results. */
    PrintWriter out() {
        return command.commandLine().getOut();
    }

    /** For progress, questions and warnings. */
    PrintWriter err() {
        return command.commandLine().getErr();
    }
}
