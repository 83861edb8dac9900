package dev.trueup.it.settings;

import dev.trueup.it.support.Cluster;
import dev.trueup.lab.Await;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** OIDC and structured authentication, with real tokens of two providers. */
final class LoginCases implements SettingCases {
    private static final Issuer FIRST = new Issuer("first", 9441);
    private static final Issuer SECOND = new Issuer("second", 9442);
    private static final String REFUSED = "Unauthorized";

    @Override
    public void prepare(Cluster cluster) {
        FIRST.start(cluster);
        SECOND.start(cluster);
    }

    @Override
    public List<Setting> settings() {
        String oidc = """
                apiServer:
                  oidc: {issuerUrl: '%s', clientId: %s, ca: {file: %2$s.crt}, usernameClaim: %s, usernamePrefix: '%2$s:', groupsClaim: %s, groupsPrefix: '%2$s-'}
                """;
        return List.of(
                Setting.named("oidc")
                        .set(
                                oidc.formatted(FIRST.url(), "first", "sub", "teams"),
                                cluster -> awaitUsers(cluster, "first:subject first-blue", REFUSED))
                        .change(
                                oidc.formatted(SECOND.url(), "second", "nick", "roles"),
                                cluster -> awaitUsers(cluster, REFUSED, "second:nickname second-reader"))
                        .remove(cluster -> awaitUsers(cluster, REFUSED, REFUSED)),
                Setting.named("authentication")
                        .inBatch(2)
                        .set(
                                "apiServer: {authentication: {file: first.yaml}}",
                                cluster -> awaitUsers(cluster, "jwt:subject blue", REFUSED))
                        .change(
                                "apiServer: {authentication: {file: second.yaml}}",
                                cluster -> awaitUsers(cluster, REFUSED, "jwt:subject blue"))
                        .remove(cluster -> awaitUsers(cluster, REFUSED, REFUSED)));
    }

    /** The API server fetches a provider's keys some seconds after it has started. */
    private static void awaitUsers(Cluster cluster, String ofFirst, String ofSecond) {
        Supplier<List<String>> users = () -> List.of(FIRST.user(cluster), SECOND.user(cluster));
        Await.until(
                "the logins",
                Duration.ofSeconds(40),
                () -> users.get().equals(List.of(ofFirst, ofSecond)),
                () -> users.get().toString());
    }
}
