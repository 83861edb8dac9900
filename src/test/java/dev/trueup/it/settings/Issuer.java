package dev.trueup.it.settings;

import dev.trueup.it.support.Cluster;
import dev.trueup.lab.LabHost;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Base64;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An OpenID Connect provider on the control plane's loopback: two files behind openssl, which also signs its tokens. */
record Issuer(String name, int port) {
    String url() {
        return "https://127.0.0.1:" + port;
    }

    /** Also writes NAME.crt and the AuthenticationConfiguration NAME.yaml beside the cluster file. */
    void start(Cluster cluster) {
        LabHost host = cluster.lab().host("cp1");
        String certificate = host.run("""
                mkdir -p /srv/%1$s/.well-known && cd /srv/%1$s
                openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=%1$s -addext subjectAltName=IP:127.0.0.1 -keyout key -out crt 2>/dev/null
                modulus=$(openssl rsa -in key -noout -modulus | cut -d = -f 2 | basenc --base16 -d | basenc --base64url -w 0 | tr -d =)
                printf '{"keys": [{"kty": "RSA", "alg": "RS256", "e": "AQAB", "n": "%%s"}]}' "$modulus" >keys
                echo '{"issuer": "%2$s", "jwks_uri": "%2$s/keys"}' >.well-known/openid-configuration
                systemd-run --quiet --same-dir openssl s_server -quiet -WWW -accept 127.0.0.1:%3$d -key key -cert crt
                cat crt""".formatted(name, url(), port));
        String config = """
                jwt:
                  - issuer: {url: '%s', audiences: [%s], certificateAuthority: %s}
                    claimMappings: {username: {claim: sub, prefix: 'jwt:'}, groups: {claim: teams, prefix: ''}}
                """.formatted(url(), name, JsonMapper.shared().writeValueAsString(certificate));
        try {
            Files.writeString(cluster.lab().file().resolveSibling(name + ".crt"), certificate);
            Files.writeString(cluster.lab().file().resolveSibling(name + ".yaml"), config);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whom the API server takes a token's bearer for, with the first group; or its refusal. */
    String user(Cluster cluster) {
        String claims = """
                {"iss": "%s", "aud": "%s", "exp": 4000000000, "sub": "subject", "nick": "nickname", "teams": ["blue"], "roles": ["reader"]}""".formatted(url(), name);
        String signed = encode("{\"alg\": \"RS256\"}") + "." + encode(claims);
        JsonNode review = JsonMapper.shared().readTree(cluster.lab().host("cp1").run("""
                signature=$(printf %1$s | openssl dgst -sha256 -sign /srv/%2$s/key | basenc --base64url -w 0 | tr -d =)
                curl -sk -H "Authorization: Bearer %1$s.$signature" --json '{}' https://127.0.0.1:6443/apis/authentication.k8s.io/v1/selfsubjectreviews
                """.formatted(signed, name)));
        JsonNode user = review.at("/status/userInfo");
        return user.isMissingNode()
                ? review.path("reason").asString()
                : user.path("username").asString() + " " + user.at("/groups/0").asString();
    }

    private static String encode(String json) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(json.getBytes(StandardCharsets.UTF_8));
    }
}
