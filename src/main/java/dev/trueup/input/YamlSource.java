package dev.trueup.input;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** YAML text as a stream of events, with positions in the text as the user sees it. */
final class YamlSource {
    private static final Pattern INDENT = Pattern.compile("(?m)^[ \\t]*(?:-[ \\t]+)?");
    private static final int NO_BREAK_SPACE = 0xa0;
    private static final String QUOTE_IT = "unexpected character; put a value with special characters in single quotes";

    // The parser's own messages quote the file, passwords included, so they are only ever matched.
    private static final Map<String, String> EXPLANATIONS = Map.of(
            "mapping values are not", "unexpected ':'; check the indentation, or quote a value that contains ': '",
            "could not find expected ':'", "expected 'key: value', with a space after the colon",
            "expected <block end>", "unexpected text; check the indentation and the quotes",
            "sequence entries are not", "a list starts on a line of its own",
            "expected ',' or ']'", "expected ',' or ']'",
            "expected ',' or '}'", "expected ',' or '}'",
            "found unexpected end of stream", "a quote is never closed",
            "found unknown escape", "unknown escape after a backslash; use single quotes",
            "found character '\\t", "a tab cannot indent YAML; use spaces",
            "expected '<document start>'", "unexpected text; check the indentation of the lines above");

    private final List<String> lines;
    private final String text;
    private final int tabWidth;
    private final Iterator<Event> events;

    /** With a tab width above 0, tabs in indentation are read as that many spaces. */
    YamlSource(String original, int tabWidth) {
        this.lines = original.lines().toList();
        this.tabWidth = tabWidth;
        this.text = tabWidth == 0
                ? original
                : INDENT.matcher(original).replaceAll(indent -> indent.group().replace("\t", " ".repeat(tabWidth)));
        // With a small buffer the parser takes quadratic time over a long line.
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(Integer.MAX_VALUE)
                .setBufferSize(text.length() + 1)
                .build();
        this.events = new Parse(settings).parseString(text).iterator();
    }

    Event next() {
        try {
            return events.next();
        } catch (MarkedYamlEngineException e) {
            throw syntaxError(e);
        } catch (ReaderException e) {
            throw new BadInput(positionOf(e.getCodePoint()), "holds a control character; is it a UTF-8 text file?");
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw new BadInput(Position.WHOLE_FILE, "is not valid YAML");
        }
    }

    Position position(Event event) {
        return position(event.getStartMark());
    }

    /** Where the text of the literal block begins whose header is at the position. */
    Position blockStart(Position header, String content) {
        List<String> block = content.lines().toList();
        for (int i = 0; i < block.size() && header.line() + i < lines.size(); i++) {
            if (!block.get(i).isBlank()) {
                int indent =
                        lines.get(header.line() + i).length() - block.get(i).length();
                return new Position(header.line() + 1, Math.max(0, indent) + 1);
            }
        }
        return header;
    }

    private BadInput syntaxError(MarkedYamlEngineException e) {
        String explanation = EXPLANATIONS.entrySet().stream()
                .filter(known -> e.getProblem().startsWith(known.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(QUOTE_IT);
        Position found = position(e.getProblemMark());
        Position began = position(e.getContextMark());
        Position noBreakSpace = positionOf(NO_BREAK_SPACE);
        if (noBreakSpace.line() > 0 && noBreakSpace.line() <= found.line()) {
            explanation += "; line " + noBreakSpace.line() + " has a no-break space, which is no space to YAML";
        }
        // The parser notices a missing colon or quote only further on.
        if (e.getProblem().startsWith("could not find") || e.getProblem().startsWith("found unexpected end")) {
            return new BadInput(began, "invalid YAML: " + explanation);
        }
        boolean openedEarlier = e.getProblem().startsWith("expected ','") && began.line() < found.line();
        return new BadInput(
                found,
                "invalid YAML: " + explanation + (openedEarlier ? " for the bracket on line " + began.line() : ""));
    }

    private Position position(Optional<Mark> mark) {
        if (mark.isEmpty()) {
            return Position.WHOLE_FILE;
        }
        int line = mark.get().getLine();
        int column = mark.get().getColumn();
        if (tabWidth > 0 && line < lines.size()) {
            Matcher indent = INDENT.matcher(lines.get(line));
            long tabs = indent.lookingAt()
                    ? indent.group().chars().filter(c -> c == '\t').count()
                    : 0;
            column = Math.max(0, column - (int) tabs * (tabWidth - 1));
        }
        return new Position(line + 1, column + 1);
    }

    private Position positionOf(int codePoint) {
        for (int i = 0; i < lines.size(); i++) {
            int column = lines.get(i).indexOf(codePoint);
            if (column >= 0) {
                return new Position(i + 1, column + 1);
            }
        }
        return Position.WHOLE_FILE;
    }
}
