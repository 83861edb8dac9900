package dev.trueup.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.spec.Secret;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaskerTest {
    private final Masker masker = new Masker();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "kubeadm join --token abcdef.hunter2hunter2hu",
                "joined with abcdef.hunter2hunter2hu.",
                "-----BEGIN RSA PRIVATE KEY-----\nhunter2\n-----END RSA PRIVATE KEY-----",
                "-----BEGIN PRIVATE KEY-----\nhunter2 and the output stops",
                "    client-key-data: hunter2==",
                "tls.key: LS0tLS1CRUdJTiBSU0EgUFJJVkFURShunter2",
                "HTTPS_PROXY=http://me:p@hunter2@proxy.example:3128/",
                "password = \"a \\\" hunter2\"",
                "+  auth = 'hunter2'",
                "password: two words hunter2",
                "{\"identitytoken\":\"hunter2\"}",
                "\"{\\\"password\\\":\\\"hunter2\\\"}\"",
                "Authorization: Bearer hunter2",
                "authorization = [\"Basic hunter2\"]",
                "AWS_SECRET_ACCESS_KEY=hunter2",
                "--certificate-key hunter2"
            })
    void hidesWhatLooksLikeASecret(String text) {
        assertThat(masker.maskPatterns(text)).doesNotContain("hunter2").contains("********");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--enable-bootstrap-token-auth=true",
                "automountServiceAccountToken: false",
                "authorization:\n  mode: Webhook",
                "system:bootstrappers:kubeadm:default-node-token:x",
                "https://registry.example/v2/pause@sha256:00ff",
                "worker.internalnetworks.example",
                "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----"
            })
    void leavesOtherTextAlone(String text) {
        assertThat(masker.mask(text)).isEqualTo(text);
    }

    @Test
    void aProxyWithoutASchemeIsMasked() {
        String text = "HTTPS_PROXY=bob:hunter2@proxy:3128\n- name: http_proxy\n  value: bob:hunter2@proxy\n";
        assertThat(new Masker().maskPatterns(text)).doesNotContain("hunter").contains("@proxy:3128");
    }

    @Test
    void aSecretVariableOfAContainerIsMaskedInADiff() {
        String diff =
                "   - name: AWS_SECRET_ACCESS_KEY\n-    value: hunter1\n+    value: hunter2\n   - name: GOGC\n     value: 90\n";
        assertThat(new Masker().maskPatterns(diff)).doesNotContain("hunter").contains("value: 90");
    }

    @Test
    void aShortPasswordIsHiddenInLogsButDoesNotGarblePlans() {
        masker.add(new Secret("lab"));
        masker.add(new Secret(""));

        assertThat(masker.mask("user lab")).isEqualTo("user ********");
        assertThat(masker.maskPatterns("add a label")).isEqualTo("add a label");
    }

    @Test
    void secretsThatOverlapLeaveNothingBehind() {
        masker.add(new Secret("abcd"));
        masker.add(new Secret("cdef"));
        masker.add(new Secret("word"));

        assertThat(masker.mask("<abcdef>")).isEqualTo("<********>");
        assertThat(masker.mask("password: hunter2")).doesNotContain("hunter2");
    }

    @Test
    void aHugeValueIsHidden() {
        assertThat(masker.mask("token = \"" + "a\\\"".repeat(300_000) + "\"")).isEqualTo("token = \"********\"");
    }
}
