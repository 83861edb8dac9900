package dev.trueup.input;

import dev.trueup.input.Type.Group;
import dev.trueup.spec.EndpointSpec;
import java.util.Optional;

/** The fields of the API's endpoint. */
final class EndpointSchema {
    static final Group ENDPOINT = Group.of();

    private EndpointSchema() {}

    static EndpointSpec endpoint(Values endpoint) {
        return new EndpointSpec(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());
    }
}
