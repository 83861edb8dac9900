package dev.trueup.cli;

import java.util.Optional;

/** The way in which a command gets its go-ahead. */
interface Confirmation {
    /** Whether the flags have settled it, so that nobody needs to read the plan first. */
    boolean isGiven();

    /** Asks, and returns why the run must not go on, if it must not. */
    Optional<String> objection();

    /** Yes or no, from a person at a terminal. */
    record YesOrNo(boolean isGiven, Prompter prompter) implements Confirmation {
        @Override
        public Optional<String> objection() {
            if (!prompter.isInteractive()) {
                return Optional.of("cannot ask for approval, because standard input is not a terminal; pass --yes");
            }
            Optional<String> answer = prompter.ask("Apply these changes? [y/N] ");
            if (answer.isEmpty()) {
                return Optional.of("the input ended before an answer; pass --yes to apply without the question");
            }
            return answer.get().matches("(?i)y|yes") ? Optional.empty() : Optional.of("the plan was not approved");
        }
    }

    /** The cluster's name, which nobody types by habit. */
    record TypedName(String kind, boolean isGiven, boolean yes, String name, Prompter prompter)
            implements Confirmation {
        private String remedy() {
            return "type the cluster's name when asked, or pass --allow " + kind;
        }

        @Override
        public Optional<String> objection() {
            if (yes) {
                if (!prompter.isInteractive()) {
                    return Optional.of("--yes is not enough for a " + kind + ": " + remedy());
                }
                prompter.err().println("--yes is not enough for a " + kind + "; --allow " + kind + " is.");
            }
            Optional<String> answer = prompter.ask("This cannot be undone. Type the cluster's name (" + name + "): ");
            if (answer.isEmpty()) {
                return Optional.of("the input ended before an answer: " + remedy());
            }
            return answer.get().equals(name)
                    ? Optional.empty()
                    : Optional.of("the answer was not the cluster's name, " + name);
        }
    }
}
