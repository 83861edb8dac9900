package dev.trueup.artifacts;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** HTTP downloads. Every failure is an IOException whose message names the URL. */
final class Downloader {
    private static final int OK = 200;
    private static final int NOT_FOUND = 404;
    private static final int PROXY_LOGIN_REQUIRED = 407;

    private final Proxies proxies;
    private final Duration patience;
    private @Nullable HttpClient client;

    /** The server answered, but not with the file. */
    static final class Refusal extends IOException {
        Refusal(String url, int status) {
            super(url + " answered HTTP " + status + (status == NOT_FOUND ? " (not found)" : ""));
        }
    }

    /** The patience is the longest silence, whether in connecting, before the answer or within it. */
    Downloader(Proxies proxies, Duration patience) {
        this.proxies = proxies;
        this.patience = patience;
    }

    InputStream open(String url) throws IOException {
        HttpResponse<InputStream> response = send("GET", url);
        if (response.statusCode() != OK) {
            response.body().close();
            throw new Refusal(url, response.statusCode());
        }
        return new WatchedBody(response.body(), url, patience);
    }

    /** Fails unless the URL can be downloaded. */
    void probe(String url) throws IOException {
        HttpResponse<InputStream> head = send("HEAD", url);
        head.body().close();
        if (head.statusCode() != OK) {
            // Some servers, and signed redirects, allow only GET.
            open(url).close();
        }
    }

    private HttpResponse<InputStream> send(String method, String url) throws IOException {
        String route = "";
        try {
            URI uri = URI.create(url);
            route = proxies.describeRoute(uri);
            HttpRequest request = HttpRequest.newBuilder(uri)
                    .method(method, HttpRequest.BodyPublishers.noBody())
                    .timeout(patience)
                    .build();
            HttpResponse<InputStream> response = client().send(request, HttpResponse.BodyHandlers.ofInputStream());
            // Such a response to a tunnel request has no body at all.
            if (response.statusCode() == PROXY_LOGIN_REQUIRED) {
                throw new IOException("the proxy wants a user and password in its URL (HTTP 407)");
            }
            return response;
        } catch (IOException | IllegalArgumentException e) {
            throw new IOException(url + route + ": " + Causes.describe(e), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException(url + ": interrupted");
        }
    }

    /** Made on first use: loading TLS takes longer than a whole run from the cache. */
    private synchronized HttpClient client() {
        if (client == null) {
            HttpClient.Builder builder = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .followRedirects(HttpClient.Redirect.NORMAL)
                    .connectTimeout(patience)
                    .proxy(proxies);
            proxies.authenticator().ifPresent(builder::authenticator);
            client = builder.build();
        }
        return client;
    }
}
