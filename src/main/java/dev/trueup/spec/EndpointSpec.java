package dev.trueup.spec;

import java.util.List;
import java.util.Optional;

/**
 * Where nodes find the API. With nothing set, each finds it through a balancer of its own.
 *
 * @param address HOST or HOST:PORT of the user's balancer
 */
public record EndpointSpec(
        Optional<String> address, Optional<String> virtualIp, Optional<String> device, Optional<Integer> routerId) {

    void check(ClusterSpec spec, List<Finding> findings) {}
}
