package dev.trueup.artifacts;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** A response body that fails when it stalls. The HTTP client's own time-out ends with the headers. */
final class WatchedBody extends InputStream {
    private final InputStream body;
    private final String url;
    private final Duration patience;
    private volatile boolean stalled;

    WatchedBody(InputStream body, String url, Duration patience) {
        this.body = body;
        this.url = url;
        this.patience = patience;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        Future<?> alarm = ForkJoinPool.commonPool().schedule(this::giveUp, patience.toMillis(), TimeUnit.MILLISECONDS);
        try {
            int count = body.read(buffer, offset, length);
            if (stalled) {
                throw new IOException("closed by the alarm");
            }
            return count;
        } catch (IOException e) {
            throw new IOException(url + ": the download " + (stalled ? "stalled" : "was cut off"), e);
        } finally {
            alarm.cancel(false);
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public void close() throws IOException {
        body.close();
    }

    private void giveUp() {
        stalled = true;
        try {
            body.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
