package dev.trueup.input;

import static dev.trueup.input.Field.optional;
import static dev.trueup.input.Type.Simple.INTEGER;
import static dev.trueup.input.Type.Simple.TEXT;

import dev.trueup.input.Type.Group;
import dev.trueup.spec.EndpointSpec;

/** The fields of the API's endpoint. */
final class EndpointSchema {
    static final Group ENDPOINT = Group.of(
            optional("address", TEXT, "`HOST[:PORT]` of your own balancer or DNS name; the port is 6443 if left out."),
            optional("virtualIp", TEXT, "A free address that keepalived keeps on a ready control plane."),
            optional("interface", TEXT, "The device for `virtualIp`, if not the one whose network holds it."),
            optional("routerId", INTEGER, "VRRP's router ID, 1 to 255; by default it follows from `name`."));

    private EndpointSchema() {}

    static EndpointSpec endpoint(Values endpoint) {
        return new EndpointSpec(
                endpoint.find("address", String.class),
                endpoint.find("virtualIp", String.class),
                endpoint.find("interface", String.class),
                endpoint.find("routerId", Integer.class));
    }
}
