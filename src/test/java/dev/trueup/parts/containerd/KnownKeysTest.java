package dev.trueup.parts.containerd;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class KnownKeysTest {
    private static final JsonNode SETTINGS = ContainerdConfig.read("""
            version = 2
            debug.levl = "info"
            debug.format = ""
            plugins.old.Kept = true
            """);

    @Test
    void aKeyThatTheDumpLacksIsUnknown() {
        JsonNode dump = ContainerdConfig.read("version = 2\ndebug.level = ''\nplugins.old.kept = true");

        assertThat(KnownKeys.unknown(SETTINGS, dump, "")).containsExactly("debug.levl");
    }

    @Test
    void afterAMigrationOnlyAKeyThatIsNowhereAndWarnedOfIs() {
        JsonNode dump = ContainerdConfig.read("version = 3\nplugins.new.kept = true");

        assertThat(KnownKeys.unknown(SETTINGS, dump, "key=\"debug levl\" row=2\nkey=Kept plugin=other"))
                .containsExactly("debug.levl");
        assertThat(KnownKeys.unknown(SETTINGS, dump, "")).isEmpty();
    }

    @Test
    void withoutADumpNothingIsJudged() {
        assertThat(KnownKeys.unknown(SETTINGS, ContainerdConfig.read(""), "not found"))
                .isEmpty();
    }
}
