package dev.trueup.workflow.backup;

import java.io.IOException;
import java.io.OutputStream;
import java.security.MessageDigest;
import org.apache.commons.codec.digest.DigestUtils;

/** Passes a snapshot on, and checks it against the SHA-256 that etcd puts at its end. */
final class SnapshotCheck extends OutputStream {
    static final int TRAILER = 32;

    private final OutputStream next;
    private final long size;
    private final MessageDigest database = DigestUtils.getSha256Digest();
    private final byte[] trailer = new byte[TRAILER];
    private long passed;

    SnapshotCheck(OutputStream next, long size) {
        this.next = next;
        this.size = size;
    }

    @Override
    public void write(int one) throws IOException {
        write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (size <= TRAILER || passed + length > size) {
            throw new IOException("etcd's snapshot is not as long as it says");
        }
        int ofDatabase = Math.clamp(size - TRAILER - passed, 0, length);
        database.update(bytes, offset, ofDatabase);
        passed += length;
        int ofTrailer = length - ofDatabase;
        if (ofTrailer > 0) {
            System.arraycopy(
                    bytes, offset + ofDatabase, trailer, (int) (TRAILER - (size - passed) - ofTrailer), ofTrailer);
        }
        next.write(bytes, offset, length);
    }

    /** Returns the SHA-256 of the whole snapshot, if it is sound. */
    byte[] finish() throws IOException {
        if (passed < size) {
            throw new IOException("etcd's snapshot ends after " + passed + " of " + size + " bytes");
        }
        if (!MessageDigest.isEqual(copy(database).digest(), trailer)) {
            throw new IOException("etcd's snapshot does not match its own checksum");
        }
        return database.digest(trailer);
    }

    private static MessageDigest copy(MessageDigest digest) {
        try {
            return (MessageDigest) digest.clone();
        } catch (CloneNotSupportedException e) {
            throw new IllegalStateException(e);
        }
    }
}
