package dev.trueup.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.remote.RemoteException.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SshErrorsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ssh: connect to host h port 22: Connection refused                  | UNREACHABLE    | Connection refused
            ssh: connect to host h port 22: Permission denied                   | UNREACHABLE    | cannot connect
            kex_exchange_identification: read: Connection reset by peer         | UNREACHABLE    | closed
            u@h: Permission denied (publickey,password).                        | AUTHENTICATION | TRUEUP_SSH_PASSWORD
            Received disconnect from h port 22:2: Too many authentication failures | AUTHENTICATION | Name the right key
            Host key verification failed.                                       | HOST_KEY       | known hosts
            Unable to negotiate with h port 22: no matching cipher found.       | CONFIGURATION  | no matching cipher
            """)
    void classifiesFailedLogins(String stderr, Kind kind, String says) {
        RemoteException error = SshErrors.ofLogin("bastion gate", stderr);

        assertThat(error.kind()).isEqualTo(kind);
        assertThat(error).hasMessageStartingWith("bastion gate: ").hasMessageContaining(says);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sudo: not found                                      | not installed
            sudo: a password is required                         | --ask-become-pass or TRUEUP_BECOME_PASSWORD
            Sorry, try again. sudo: 1 incorrect password attempt | refused the password
            u is not in the sudoers file.                        | Allow it in sudoers
            sudo: sorry, you must have a tty to run sudo         | requiretty
            """)
    void explainsSudo(String answer, String says) {
        assertThat(SshErrors.ofSudo("w1", answer)).hasMessageContaining(says);
    }

    @Test
    void aBastionsRefusalIsPermanentOnlyWhenItIsSurelyThisHosts() {
        String forbidden = "channel 2: open failed: administratively prohibited: open failed\n";
        String down = "channel 3: open failed: connect failed: No route to host\n";

        assertThat(SshErrors.ofForwarding("w1", "gate", forbidden).kind()).isEqualTo(Kind.CONFIGURATION);
        assertThat(SshErrors.ofForwarding("w1", "gate", forbidden + down).kind())
                .isEqualTo(Kind.UNREACHABLE);
    }
}
