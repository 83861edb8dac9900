package dev.trueup.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trueup.kubeadm.Endpoint;
import dev.trueup.workflow.Seen;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndpointSpecTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                                  | api.demo.trueup.internal:6443
            {address: API.example.com}                          | api.example.com:6443
            {address: 'api.example.com:443'}                    | api.example.com:443
            {address: '2001:db8:0::9'}                          | [2001:db8::9]:6443
            {address: '[2001:DB8::9]:8443'}                     | [2001:db8::9]:8443
            {virtualIp: 192.0.2.9, interface: eth0.7}           | 192.0.2.9:6443
            {virtualIp: 192.0.2.9, address: api.example.com}    | api.example.com:6443
            """)
    void theFileGivesOneSpellingOfItsEndpoint(String fields, String endpoint) {
        assertThat(Endpoint.ofFile(Seen.spec("endpoint: " + fields))).isEqualTo(endpoint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {address: 'https://api.example.com'}           | is not HOST or HOST:PORT
            {address: 'api.example.com:70000'}             | is not HOST or HOST:PORT
            {address: 'api.example.com:0'}                 | is not HOST or HOST:PORT
            {address: 'a#b;c'}                             | is not HOST or HOST:PORT
            {address: 192.0.2.300}                         | is not HOST or HOST:PORT
            {address: '[api.example.com]:1'}               | is not HOST or HOST:PORT
            {address: 'localhost:6443'}                    | other hosts can be reached
            {address: '::1'}                               | other hosts can be reached
            {address: api.demo.trueup.internal}            | leave the field out
            {virtualIp: 192.0.2.9/24}                      | without a prefix length
            {virtualIp: 192.0.2.2}                         | is the address of w1
            {virtualIp: 10.96.0.50}                        | the cluster's own range
            {virtualIp: '2001:db8::9'}                     | family of network.services
            {virtualIp: 224.0.0.18}                        | other hosts can be reached
            {virtualIp: 192.0.2.9, interface: 'eth0 }'}    | a network device's name
            {virtualIp: 192.0.2.9, routerId: 256}          | from 1 to 255
            {interface: eth0}                              | needs endpoint.virtualIp
            {routerId: 7}                                  | needs endpoint.virtualIp
            """)
    void aMistakeIsNamed(String fields, String message) {
        assertThatThrownBy(() -> Seen.spec("endpoint: " + fields)).hasMessageContaining(message);
    }
}
