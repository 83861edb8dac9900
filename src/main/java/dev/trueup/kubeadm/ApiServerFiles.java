package dev.trueup.kubeadm;

import dev.trueup.spec.ApiServerSpec;
import dev.trueup.spec.Document;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.json.JsonMapper;

/** The files that trueup gives the API server. */
public final class ApiServerFiles {
    static final String FOLDER = Layout.CONFIG + "/trueup/kube-apiserver";
    static final String AUDIT_POLICY = FOLDER + "/audit-policy.yaml";
    static final String AUTHENTICATION = FOLDER + "/authentication.yaml";
    static final String ADMISSION = FOLDER + "/admission.yaml";
    static final String OIDC_CA = FOLDER + "/oidc-ca.crt";

    /** Made on the host, and never read from it. */
    public static final String ENCRYPTION = FOLDER + "/encryption.yaml";

    /** Those whose text comes from the cluster file. */
    public static final List<String> FROM_FILE = List.of(AUDIT_POLICY, AUTHENTICATION, ADMISSION, OIDC_CA);

    private ApiServerFiles() {}

    public static boolean holds(String path) {
        return path.equals(ENCRYPTION) || FROM_FILE.contains(path);
    }

    /** The texts by path. */
    public static Map<String, String> wanted(ApiServerSpec server) {
        Map<String, String> files = new TreeMap<>();
        server.audit().policy().ifPresent(policy -> files.put(AUDIT_POLICY, text(policy)));
        server.authentication().ifPresent(config -> files.put(AUTHENTICATION, text(config)));
        server.admission().config().ifPresent(config -> files.put(ADMISSION, text(config)));
        server.oidc().ca().ifPresent(pem -> files.put(OIDC_CA, pem));
        return files;
    }

    private static String text(Document document) {
        return Yaml.write(JsonMapper.shared().readTree(document.json()));
    }
}
