package dev.trueup.cli;

/** Colours text, or leaves it alone. */
record Style(boolean coloured) {
    static final Style PLAIN = new Style(false);

    String bold(String text) {
        return paint(1, text);
    }

    String dim(String text) {
        return paint(2, text);
    }

    String red(String text) {
        return paint(31, text);
    }

    String green(String text) {
        return paint(32, text);
    }

    String yellow(String text) {
        return paint(33, text);
    }

    String cyan(String text) {
        return paint(36, text);
    }

    private String paint(int code, String text) {
        return coloured && !text.isEmpty() ? "\033[" + code + "m" + text + "\033[0m" : text;
    }
}
