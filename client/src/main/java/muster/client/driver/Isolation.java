package muster.client.driver;

/** Which files a driver's tasks see. */
public enum Isolation {
    /** The host's, so the task's folders have the paths that the agent knows them by. */
    NONE,
    /** A root of their own, with programs of the host, and with {@code /alloc}, {@code /local} and {@code /secrets}. */
    CHROOT,
    /** Those of an image, and the same three folders. The agent's environment would mean nothing there. */
    IMAGE;

    public boolean seesHostPaths() {
        return this == NONE;
    }

    public boolean inheritsEnvironment() {
        return this != IMAGE;
    }
}
