package dev.trueup.release;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which changes of version an etcd member's data survive. */
public final class EtcdVersions {
    private static final Pattern TAG = Pattern.compile("v?3\\.(\\d{1,3})\\.(\\d{1,4}).*");

    /** Earlier patches of 3.5 may hold removed members, which 3.6 brings back to life. */
    private static final int FIRST_PATCH_FIT_FOR_3_6 = 26;

    private EtcdVersions() {}

    /** Whether two image tags name versions, and of different minors. */
    public static boolean differInMinor(String from, String to) {
        Matcher before = TAG.matcher(from);
        Matcher after = TAG.matcher(to);
        return before.matches() && after.matches() && !before.group(1).equals(after.group(1));
    }

    /** Why a member cannot go from one image tag to the other, with the remedy. */
    public static Optional<String> obstacle(String from, String to) {
        Matcher before = TAG.matcher(from);
        Matcher after = TAG.matcher(to);
        if (!before.matches() || !after.matches()) {
            return Optional.empty();
        }
        int minor = Integer.parseInt(before.group(1));
        int step = Integer.parseInt(after.group(1)) - minor;
        String change = "etcd would go from " + from + " to " + to;
        if (step < 0 || step > 1) {
            return Optional.of(change + ", but moves only to its next minor; set etcd.imageTag: " + from);
        }
        if (step == 1 && minor == 5 && Integer.parseInt(before.group(2)) < FIRST_PATCH_FIT_FOR_3_6) {
            return Optional.of(change + ", which is safe only from 3.5.26 on; set etcd.imageTag: " + from
                    + " to stay, or set it to 3.5.26-0 and remove it once Kubernetes is upgraded");
        }
        return Optional.empty();
    }
}
