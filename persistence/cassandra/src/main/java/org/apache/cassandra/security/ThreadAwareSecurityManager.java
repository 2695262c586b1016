package org.apache.cassandra.security;

/**
 * Shadows Cassandra's class of this name, whose security manager JDK 24 and later refuse to install. It only sandboxes
 * user-defined functions, which a journal node has turned off.
 */
public final class ThreadAwareSecurityManager {
    private ThreadAwareSecurityManager() {}

    public static void install() {}

    public static boolean isSecuredThread() {
        return false;
    }
}
