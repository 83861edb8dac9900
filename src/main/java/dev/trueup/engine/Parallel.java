package dev.trueup.engine;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;

/** Fans work out over virtual threads. */
public final class Parallel {
    private Parallel() {}

    public static <T> CompletableFuture<T> start(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, Thread::startVirtualThread);
    }

    /** The result, or the work's own exception. */
    public static <T> T await(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Applies a function to all items at once; results keep the items' order. */
    public static <T, R> List<R> map(Collection<T> items, Function<T, R> function) {
        List<CompletableFuture<R>> futures =
                items.stream().map(item -> start(() -> function.apply(item))).toList();
        return futures.stream().map(Parallel::await).toList();
    }

    public static <T, R> List<R> flatMap(Collection<T> items, Function<T, List<R>> function) {
        return map(items, function).stream().flatMap(List::stream).toList();
    }
}
