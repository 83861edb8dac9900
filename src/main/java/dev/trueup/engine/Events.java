package dev.trueup.engine;

import java.time.Duration;
import java.util.List;

/** A run's progress. Calls come from many threads. */
public interface Events {
    /** What the run as a whole is doing now, such as observing or waiting; replaces the previous activity. */
    void activity(String text);

    /** A round of changes begins; the first is number 1. */
    void roundStarted(int number, List<Change> changes);

    void started(Change change);

    void finished(Change change, Duration took);

    /** The message may have several lines of evidence. */
    void failed(Change change, String message);

    /** A change was not tried, because of a failure before it. */
    void skipped(Change change);
}
