package dev.trueup.spec;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The rules for what only the API server has. */
final class ApiServerRules {
    private ApiServerRules() {}

    static void check(ApiServerSpec server, List<Finding> findings) {
        server.sans().stream()
                .filter(name -> !Names.isAddress(name)
                        && (name.matches("[\\d.]+") || !Names.isDnsName(name.replaceFirst("^\\*\\.", ""))))
                .forEach(name -> findings.add(
                        Finding.error("apiServer.sans", Wording.quote(name) + " is not a DNS name or an IP address")));
        checkAudit(server.audit(), findings);
        checkLogins(server, findings);
        checkAdmission(server.admission(), findings);
        ApiServerSpec.Encryption encryption = server.encryption();
        if (!encryption.keyName().matches("[A-Za-z0-9][\\w.-]{0,31}")) {
            findings.add(Finding.error("apiServer.encryption.keyName", "must be at most 32 letters, digits and . _ -"));
        }
        if (encryption.resources().isEmpty()) {
            findings.add(Finding.error(
                    "apiServer.encryption.resources", "is empty; to encrypt nothing, set provider: none"));
        } else if (!encryption.isOn()
                && (!encryption.keyName().equals(ApiServerSpec.Encryption.FIRST_KEY)
                        || !encryption.resources().equals(List.of("secrets")))) {
            findings.add(Finding.warning("apiServer.encryption", "encrypts nothing, because its provider is none"));
        }
    }

    private static void checkAudit(ApiServerSpec.Audit audit, List<Finding> findings) {
        if (audit.policy().isEmpty() && !audit.equals(ApiServerSpec.Audit.OFF)) {
            findings.add(Finding.error(
                    "apiServer.audit.log", "needs apiServer.audit.policy; without one nothing is logged"));
        }
        if (!audit.logPath().equals("-")) {
            ControlPlaneRules.checkPath(audit.logPath(), "apiServer.audit.log.path", findings);
            if (audit.logPath().matches("/[^/]*(/[^/]*)?|.*/")) {
                findings.add(Finding.error(
                        "apiServer.audit.log.path",
                        "must be a file in a folder of its own, which the API server may write to"));
            }
        }
        if (audit.maxAge() < 0 || audit.maxBackups() < 0 || audit.maxSize() < 0) {
            findings.add(Finding.error("apiServer.audit.log", "a limit cannot be negative"));
        }
    }

    private static void checkLogins(ApiServerSpec server, List<Finding> findings) {
        Map<String, String> oidc = server.oidc().flags();
        if (server.oidc().isSet()) {
            if (!oidc.getOrDefault("oidc-issuer-url", "").matches("https://[^\\s?#@]+")) {
                findings.add(Finding.error(
                        "apiServer.oidc.issuerUrl",
                        "is required, and must be an https URL without credentials or a query"));
            }
            if (!oidc.containsKey("oidc-client-id")) {
                findings.add(Finding.error("apiServer.oidc.clientId", "is required"));
            }
            if (server.authentication().isPresent()) {
                findings.add(Finding.error(
                        "apiServer.oidc",
                        "the API server refuses it beside apiServer.authentication; list the provider there"));
            }
        }
        if (server.component().args().getOrDefault("anonymous-auth", List.of()).stream()
                .anyMatch(value -> value.matches("(?i)f|false|0"))) {
            findings.add(
                    Finding.error(
                            "apiServer.args.anonymous-auth",
                            "would fail the API server's own health probes; in apiServer.authentication, limit anonymous to /livez and /readyz"));
        }
    }

    private static void checkAdmission(ApiServerSpec.Admission admission, List<Finding> findings) {
        Stream.concat(admission.enable().stream(), admission.disable().stream())
                .filter(plugin -> !plugin.matches("[A-Za-z]+"))
                .forEach(plugin -> findings.add(
                        Finding.error("apiServer.admission", Wording.quote(plugin) + " is not a plugin's name")));
        admission.enable().stream()
                .filter(admission.disable()::contains)
                .forEach(plugin ->
                        findings.add(Finding.error("apiServer.admission.disable", plugin + " is enabled too")));
    }
}
