package dev.trueup.it.support;

/** A package for hosts that have no mirror to install from. */
public final class CurlPackage {
    /** Packs the host's own curl as version 99, into a flat repository in /var/repo, and stays there. */
    public static final String BUILD = """
            mkdir -p /var/repo/curl/DEBIAN /var/repo/curl/usr/bin && cd /var/repo
            cp /usr/bin/curl curl/usr/bin/
            printf 'Package: curl\\nVersion: 99\\nArchitecture: all\\nMaintainer: none\\nDescription: curl\\n' >curl/DEBIAN/control
            dpkg-deb -b curl curl.deb
            { cat curl/DEBIAN/control; echo "Filename: ./curl.deb"; echo "Size: $(stat -c %s curl.deb)"
              echo "SHA256: $(sha256sum curl.deb | cut -d ' ' -f 1)"; } >Packages
            """;

    private CurlPackage() {}
}
