package muster.cli.alloc;

import java.io.ByteArrayOutputStream;

/**
 * Finds the keys that hang up, as in ssh: the escape character and a dot, at the start of a line. The character typed
 * twice there stands for itself.
 */
final class Escape {
    /** For input that is passed on whole. */
    static final int NONE = -1;

    private final int character;
    private boolean atLineStart = true;
    private boolean holding;
    private boolean hungUp;

    Escape(int character) {
        this.character = character;
    }

    /** What is to be passed on of these keys. */
    byte[] filter(byte[] keys, int count) {
        ByteArrayOutputStream passed = new ByteArrayOutputStream(count + 1);
        for (int index = 0; index < count && !hungUp; index++) {
            int key = Byte.toUnsignedInt(keys[index]);
            if (holding) {
                holding = false;
                hungUp = key == '.';
                if (!hungUp) {
                    passed.write(character);
                }
                if (!hungUp && key != character) {
                    passed.write(key);
                }
            } else if (atLineStart && key == character) {
                holding = true;
            } else {
                passed.write(key);
            }
            atLineStart = key == '\r' || key == '\n';
        }
        return passed.toByteArray();
    }

    boolean hungUp() {
        return hungUp;
    }
}
