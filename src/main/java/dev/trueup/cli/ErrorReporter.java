package dev.trueup.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever ended a command into a message and exit code 1. */
record ErrorReporter(PrintWriter out, PrintWriter err, boolean json, boolean debug) {
    int usage(ParameterException mistake) {
        report(String.valueOf(mistake.getMessage()), Map.of());
        if (mistake.getCommandLine().getSubcommands().isEmpty() || mistake instanceof UnmatchedArgumentException) {
            UnmatchedArgumentException.printSuggestions(mistake, err);
            err.println("See '" + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        } else {
            mistake.getCommandLine().usage(err);
        }
        return ExitCode.ERROR;
    }

    int failure(Throwable failure) {
        report(describe(failure), failure instanceof CommandException known ? known.details() : Map.of());
        if (debug) {
            failure.printStackTrace(err);
        }
        return ExitCode.ERROR;
    }

    private void report(String message, Map<String, ?> details) {
        err.println("error: " + message);
        if (json) {
            Map<String, Object> error = new LinkedHashMap<>();
            error.put("error", message);
            error.putAll(new TreeMap<>(details));
            out.println(OutputOption.toJson(error));
        }
    }

    /** trueup's own exceptions carry a message that was written for the user; any other, bar I/O, is a bug. */
    private static String describe(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause.getClass().getName().startsWith("dev.trueup.")) {
                return String.valueOf(cause.getMessage());
            }
            if (cause instanceof IOException io) {
                return switch (io) {
                    case NoSuchFileException missing -> missing.getFile() + ": no such file or directory";
                    case AccessDeniedException denied -> denied.getFile() + ": permission denied";
                    default -> Objects.requireNonNullElse(io.getMessage(), io.toString());
                };
            }
        }
        return "unexpected " + failure + " (a bug in trueup; TRUEUP_DEBUG=1 shows where)";
    }
}
