package dev.trueup.artifacts;

import java.net.ConnectException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.util.Objects;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Words for the JDK's I/O exceptions, several of which have no message. */
final class Causes {
    private Causes() {}

    static String describe(Throwable failure) {
        return switch (failure) {
            case AccessDeniedException denied -> denied.getFile() + ": permission denied";
            case FileAlreadyExistsException inTheWay -> inTheWay.getFile() + " is not a directory";
            case HttpTimeoutException _ -> "no answer in time";
            case ConnectException _ -> isUnresolved(failure) ? "unknown host name" : "cannot connect";
            case SSLException tls -> "TLS failed: " + tls.getMessage();
            default -> Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        };
    }

    private static boolean isUnresolved(@Nullable Throwable failure) {
        return failure != null && (failure instanceof UnresolvedAddressException || isUnresolved(failure.getCause()));
    }
}
