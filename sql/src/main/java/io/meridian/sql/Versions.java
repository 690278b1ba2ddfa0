package io.meridian.sql;

import java.io.IOException;

/** Each stored value begins with its version, since Flink SQL passes on its bytes without migrating them. */
final class Versions {
    private Versions() {}

    static void require(int stored, int known) throws IOException {
        if (stored != known) {
            throw new IOException("the query's state has version " + stored + ", and this jar reads " + known
                    + "; use the meridian-sql.jar that wrote it, or a later one");
        }
    }
}
