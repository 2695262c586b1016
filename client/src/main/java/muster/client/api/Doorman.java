package muster.client.api;

import java.io.IOException;
import java.util.function.Predicate;
import muster.client.access.Gate;
import muster.protocol.acl.Permissions;
import muster.protocol.rpc.RecordExec;

/** Turns what the {@link Gate} finds into the refusals of an agent's routes. */
record Doorman(Gate gate) {
    /** Returns all that the secret's bearer may do, if that includes the right. */
    Permissions require(String secret, Predicate<Permissions> right) {
        Permissions may;
        try {
            may = gate.permissions(secret);
        } catch (IOException e) {
            throw unverifiable(e);
        }
        require(right.test(may));
        return may;
    }

    /** For a task's socket, which is never open to those without a token. */
    void requireValid(String secret) {
        if (secret.isEmpty()) {
            throw new Refusal(401, "Unauthorized: the task API needs a token, such as the task's identity");
        }
        try {
            require(gate.isValid(secret));
        } catch (IOException e) {
            throw unverifiable(e);
        }
    }

    void record(RecordExec session) {
        try {
            require(gate.record(session));
        } catch (IOException e) {
            throw new Refusal(503, "no server can record this session: " + e.getMessage());
        }
    }

    static void require(boolean permitted) {
        if (!permitted) {
            throw new Refusal(403, "Permission denied");
        }
    }

    private static Refusal unverifiable(IOException cause) {
        return new Refusal(503, "no server can check the token: " + cause.getMessage());
    }
}
