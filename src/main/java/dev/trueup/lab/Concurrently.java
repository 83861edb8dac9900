package dev.trueup.lab;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Does one thing to several hosts at once. */
public final class Concurrently {
    private Concurrently() {}

    /** Returns when all have ended, and then throws the first failure. */
    public static <T> void forEach(Collection<T> items, Consumer<T> action) {
        List<Future<?>> outcomes = new ArrayList<>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            items.forEach(item -> outcomes.add(threads.submit(() -> action.accept(item))));
        }
        for (Future<?> outcome : outcomes) {
            if (outcome.state() == Future.State.FAILED) {
                Throwable failure = outcome.exceptionNow();
                throw failure instanceof RuntimeException known ? known : new LabException(failure.toString(), failure);
            }
        }
    }
}
